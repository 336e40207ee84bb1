import { useQueryClient } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { CriterionReport, RunReport } from '#contracts';
import { api } from '../api';
import { useMayAct } from '../session/me';
import { Field, fieldOf } from '../ui/controls';
import { Action } from '../ui/dialog';
import { Bullets } from '../ui/layout';
import { needsOf } from './standing';

function numberOf(form: FormData, name: string): number | undefined {
  const text = fieldOf(form, name);
  return text === undefined ? undefined : Number(text);
}

function limitsOf(form: FormData): {
  budget: { usd?: number; tokens?: number };
  deadline?: string;
} {
  const hours = numberOf(form, 'hours');
  return {
    budget: { usd: numberOf(form, 'usd'), tokens: numberOf(form, 'tokens') },
    deadline: hours ? new Date(Date.now() + hours * 3_600_000).toISOString() : undefined,
  };
}

function messageIn(form: FormData): { text: string; criterion?: string } {
  return { text: fieldOf(form, 'text') ?? '', criterion: fieldOf(form, 'criterion') };
}

function Message({ label, criteria }: { label: string; criteria: CriterionReport[] }): ReactNode {
  return (
    <>
      <Field label={label}>
        <textarea name="text" rows={4} required dir="auto" />
      </Field>
      {criteria.length > 1 && (
        <Field label="For">
          <select name="criterion">
            <option value="">All of them</option>
            {criteria.map(({ id }) => (
              <option key={id} value={id}>
                {id}
              </option>
            ))}
          </select>
        </Field>
      )}
    </>
  );
}

/** What a person can do to a run as it stands. */
export function RunActions({ run }: { run: RunReport }): ReactNode {
  const cache = useQueryClient();
  const mayAct = useMayAct();
  const { run_id, outcome, needs, lineage, criteria } = run;
  if (!mayAct || lineage.next_run || lineage.discarded) return null;
  const params = { id: run_id };
  const sent = async (command: Promise<RunReport>): Promise<void> => {
    await command;
    // Not waited for: the new report may take this very form off the page.
    void cache.invalidateQueries({ predicate: ({ queryKey: [kind] }) => kind !== 'artifact' });
  };
  const isOpen = !outcome || outcome === 'blocked';
  const asking = criteria.filter(({ phase }) => phase === 'blocked');
  const subject = lineage.change?.waiting ? 'change' : 'Seed';
  return (
    <>
      {isOpen && (
        <Action
          label="Cancel run"
          title="Cancel this run?"
          confirm="Cancel the run"
          kind="danger"
          act={() => sent(api.post('/runs/{id}/cancel', { params }))}
        >
          <p className="muted">Its agents stop, and it makes no branch. It cannot be resumed.</p>
        </Action>
      )}
      {(isOpen || outcome === 'error') && run.mode === 'run' && (
        <Action
          label="Add note"
          icon="chat"
          title="Send a note to the agents"
          confirm="Send note"
          act={(form) => sent(api.post('/runs/{id}/note', { params, body: messageIn(form) }))}
        >
          <p className="muted">
            It reaches attempts that start from now on, and not one under way.
          </p>
          <Message label="Note" criteria={criteria} />
        </Action>
      )}
      {(needs === 'answer' || (!outcome && asking.length > 0)) && (
        <Action
          label="Answer"
          title="Answer, and let it go on"
          confirm="Send answer"
          kind="primary"
          act={(form) => sent(api.post('/runs/{id}/answer', { params, body: messageIn(form) }))}
        >
          <Bullets title="What it needs" items={needsOf(run)} />
          <Message label="Your answer" criteria={asking} />
        </Action>
      )}
      {(needs === 'resume' || outcome === 'error' || run.paused_until) && (
        <Action
          label="Resume"
          title="Resume this run"
          confirm="Resume the run"
          kind="primary"
          act={(form) => sent(api.post('/runs/{id}/resume', { params, body: limitsOf(form) }))}
        >
          <p className="muted">
            A limit left empty stays as it is. A budget counts what is spent already.
          </p>
          <Field label="Budget in dollars">
            <input
              name="usd"
              type="number"
              min="0.01"
              step="any"
              placeholder={run.budget?.usd?.toString()}
            />
          </Field>
          <Field label="Budget in tokens">
            <input
              name="tokens"
              type="number"
              min="1"
              placeholder={run.budget?.tokens?.toString()}
            />
          </Field>
          <Field label="Deadline, in hours from now">
            <input name="hours" type="number" min="0.01" max="10000" step="any" />
          </Field>
        </Action>
      )}
      {needs === 'approval' && (
        <>
          <Action
            label="Refuse"
            title={`Refuse this ${subject}?`}
            confirm={`Refuse the ${subject}`}
            kind="danger"
            act={(form) =>
              sent(
                api.post('/runs/{id}/refuse', {
                  params,
                  body: { reason: fieldOf(form, 'reason') },
                }),
              )
            }
          >
            <p className="muted">
              {subject === 'Seed'
                ? 'The run is cancelled.'
                : 'The run goes on with the Seed as it was.'}
            </p>
            <Field label="Reason (optional)">
              <textarea name="reason" rows={3} dir="auto" />
            </Field>
          </Action>
          <Action
            label="Approve"
            title={`Approve this ${subject}?`}
            confirm={`Approve the ${subject}`}
            kind="primary"
            act={() => sent(api.post('/runs/{id}/approve', { params }))}
          >
            <p className="muted">
              The run goes on, and its work is judged by{' '}
              {subject === 'Seed' ? 'this Seed' : 'the changed Seed'}.
            </p>
            <Bullets title="It asks for less" items={lineage.change?.weakenings ?? []} />
          </Action>
        </>
      )}
    </>
  );
}
