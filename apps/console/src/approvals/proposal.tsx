import type { ReactNode } from 'react';
import type { RunReport } from '#contracts';
import { Change } from '../lineages/change';
import { Seed } from '../lineages/seed';

/** What a run asks a person to approve: a change to its Seed, or the Seed itself. */
export function Proposal({ run: { lineage, seed_id } }: { run: RunReport }): ReactNode {
  if (lineage.change?.waiting) return <Change change={lineage.change} from={seed_id} />;
  return seed_id && <Seed id={seed_id} />;
}
