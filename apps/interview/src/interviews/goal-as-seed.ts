import type { TaskType } from '#contracts';
import { plainCriterion, writeSeed } from '#seed';

/** A bug is pinned down by reproducing it, and an audit by reading, so neither needs questions. */
const CRITERIA: Partial<Record<TaskType, string>> = {
  'bug-fix': 'This bug no longer happens',
  'security-audit': 'An audit with this aim finds no grave fault',
};

/** The Seed of a goal whose type takes no interview. */
export function goalAsSeed(goal: string, task_type: TaskType = 'feature'): string | undefined {
  const opening = CRITERIA[task_type];
  if (opening === undefined) return undefined;
  return writeSeed({
    goal,
    criteria: [plainCriterion('ac-1', `${opening}: ${goal}`, [])],
    extra: { task_type },
    ...{ constraints: [], protectedPaths: [], commands: [] },
  });
}
