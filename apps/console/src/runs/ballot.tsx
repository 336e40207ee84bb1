import type { ReactNode } from 'react';
import type { Ballot, Decision, Vote } from '#contracts';
import { Badge, type Standing, Tag } from '../ui/badge';
import { words } from '../ui/format';
import { Bullets } from '../ui/layout';

export const DECISIONS: Record<Decision, Standing> = {
  approved: { label: 'Approved', tone: 'good' },
  rejected: { label: 'Rejected', tone: 'bad' },
  conditional: { label: 'Conditional', tone: 'warn' },
};

const VOTES: Record<Vote['vote'], Standing> = {
  yes: { label: 'Yes', tone: 'good' },
  no: { label: 'No', tone: 'bad' },
  conditional: DECISIONS.conditional,
  error: { label: 'No answer', tone: 'idle' },
};

export function BallotView({ ballot }: { ballot: Ballot }): ReactNode {
  const { mode, decision, votes, dissent, conditions, independence } = ballot;
  const dissents = (seat: Vote): boolean =>
    dissent.some(
      ({ role, model, vote }) => role === seat.role && model === seat.model && vote === seat.vote,
    );
  return (
    <div className="stack tight">
      <div className="row">
        <h3>The models' {mode}</h3>
        <Badge {...DECISIONS[decision]} />
        <span className="small muted">{independence}</span>
      </div>
      <ul className="seats" aria-label="Votes">
        {votes.map((seat, i) => (
          <li key={i} className={dissents(seat) ? 'inset tinted warn' : 'inset'}>
            <div className="row">
              <strong className="grow clipped" title={seat.model}>
                {seat.model}
              </strong>
              {dissents(seat) && <Tag tone="warn">Dissent</Tag>}
              <Badge {...VOTES[seat.vote]} />
            </div>
            <span className="small muted">
              {seat.role === 'devils-advocate' ? "Devil's advocate" : words(seat.role)} ·{' '}
              {seat.vendor}
            </span>
            <p className="prose">{seat.reason}</p>
          </li>
        ))}
      </ul>
      <Bullets title="Conditions" items={conditions} />
    </div>
  );
}
