import type { ReactNode } from 'react';
import type { LineageReport } from '#contracts';
import { MAX_DRIFT } from '#review';
import { BallotView } from '../runs/ballot';
import { Bullets, Notice } from '../ui/layout';
import { Meter } from '../ui/meter';
import { SeedChanges } from './seed-changes';

/** What Reflect proposed for the Seed `from`, and how it was weighed. */
export function Change({
  change,
  from,
}: {
  change: NonNullable<LineageReport['change']>;
  from?: string | null;
}): ReactNode {
  const { seed_id, summary, weakenings, drift, ontology_similarity, ballot, refusal } = change;
  return (
    <>
      {refusal && <p className="muted">Not adopted: {refusal}</p>}
      {from && seed_id ? (
        <SeedChanges from={from} to={seed_id} />
      ) : (
        <Bullets title="Proposed" items={summary} />
      )}
      {weakenings.length > 0 && (
        <Notice tone="warn">
          <Bullets title="It asks for less" items={weakenings} />
        </Notice>
      )}
      <div className="halves roomy">
        <div className="stack">
          <Meter label="Drift from the first Seed" value={drift.value} atMost={MAX_DRIFT} />
          <Meter label="Ontology similarity" value={ontology_similarity} />
        </div>
        <Bullets title="On drift" items={drift.reasons} />
      </div>
      {ballot && <BallotView ballot={ballot} />}
    </>
  );
}
