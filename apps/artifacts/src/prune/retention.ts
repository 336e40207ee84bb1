import { groupBy } from '#common';
import type { PruneRequest, RunReport } from '#contracts';
import type { Settings } from '#settings';

const DAY_SECONDS = 86_400;

export type RunFacts = Pick<RunReport, 'run_id' | 'outcome' | 'ended_at' | 'repository'> & {
  lineage: Pick<RunReport['lineage'], 'id' | 'next_run'>;
};

export type Standing = 'live' | 'resumable' | 'recent' | 'expired';

/** A generation builds on the hints and trees of those before it, so they stay or go together. */
export interface Lineage {
  id: string;
  repository: string;
  runs: string[];
  standing: Standing;
}

/** What ended before this is old enough to go. */
export function cutoffOf(request: PruneRequest, settings: Settings['artifacts'], now: Date): Date {
  const kept = request.ttl_seconds ?? settings.retention_days * DAY_SECONDS;
  const replay = request.allow_replay_tombstone ? 0 : settings.replay_retention_days * DAY_SECONDS;
  return new Date(now.getTime() - Math.max(kept, replay) * 1000);
}

function standingOf(runs: RunFacts[], cutoff: Date): Standing {
  const ids = runs.map(({ run_id }) => run_id);
  // A generation that is named and not listed began while the list was being read.
  const goesOn = ({ outcome, lineage: { next_run } }: RunFacts): boolean =>
    outcome === null || (next_run !== null && !ids.includes(next_run));
  if (runs.some(goesOn)) return 'live';
  if (runs.some(({ outcome }) => outcome === 'blocked' || outcome === 'error')) return 'resumable';
  const isOld = ({ ended_at }: RunFacts): boolean => Date.parse(ended_at ?? '') <= cutoff.getTime();
  return runs.every(isOld) ? 'expired' : 'recent';
}

export function lineagesOf(runs: RunFacts[], cutoff: Date): Lineage[] {
  return [...groupBy(runs, (run) => run.lineage.id)].map(([id, members]) => ({
    id,
    repository: members[0]?.repository ?? '',
    runs: members.map(({ run_id }) => run_id),
    standing: standingOf(members, cutoff),
  }));
}

export interface Pack {
  tree: string;
  parent?: string;
}

/** Each comes before the pack that it builds on, so stopping partway leaves every chain whole. */
export function unneededPacks<P extends Pack>(packs: P[], wanted: ReadonlySet<string>): P[] {
  const byTree = new Map(packs.map((pack) => [pack.tree, pack]));
  const claimed = new Set<string>();
  const claimChain = (from: string): P[] => {
    const chain: P[] = [];
    for (let pack = byTree.get(from); pack && !claimed.has(pack.tree);) {
      claimed.add(pack.tree);
      chain.push(pack);
      pack = byTree.get(pack.parent ?? '');
    }
    return chain;
  };
  for (const tree of wanted) claimChain(tree);
  return packs
    .map(({ tree }) => claimChain(tree))
    .reverse()
    .flat();
}
