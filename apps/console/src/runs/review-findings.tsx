import type { ReactNode } from 'react';
import type { ReviewFinding, Severity } from '#contracts';
import { Badge, Tag, type Tone } from '../ui/badge';
import { words } from '../ui/format';
import { Card } from '../ui/layout';
import { Ago } from '../ui/time';

const SEVERITIES: Record<Severity, Tone> = { high: 'bad', medium: 'warn', low: 'idle' };

function Finding({ finding }: { finding: ReviewFinding }): ReactNode {
  const { id, rule, severity, file, line, symbol, raised_by_both, notes, hints = [] } = finding;
  return (
    <li className="stack tight">
      <div className="row">
        <Badge label={words(severity)} tone={SEVERITIES[severity]} icon="alert" />
        <strong>{words(rule)}</strong>
        <code className="muted">
          {file}
          {line !== undefined && `:${line}`}
          {symbol && ` in ${symbol}`}
        </code>
        {raised_by_both && <Tag>Raised by both</Tag>}
        <span className="grow" />
        <code className="muted">{id}</code>
      </div>
      {notes.map(({ reviewer, message }, i) => (
        <p key={i} className="prose">
          <span className="muted">{words(reviewer)} reviewer:</span> {message}
        </p>
      ))}
      {hints.map(({ ruling, reason, by, at, fresh_look }, i) => (
        <p key={i} className="small muted">
          Ruled {ruling} <Ago at={at} />
          {by && ` by ${by}`}
          {reason ? `: ${reason}` : '.'} {fresh_look && <Tag tone="warn">Worth a fresh look</Tag>}
        </p>
      ))}
    </li>
  );
}

export function ReviewFindings({ findings }: { findings: ReviewFinding[] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <Card title="Raised by reviewers" flush>
      <ul className="divided">
        {findings.map((finding) => (
          <Finding key={finding.id} finding={finding} />
        ))}
      </ul>
    </Card>
  );
}
