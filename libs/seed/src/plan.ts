import { clip, oneLine } from '#common';
import type { SeedPlan } from '#contracts';
import type { PublicSeed } from './seed';
import { taskTypeOf } from './task-type';

const TITLE_LENGTH = 200;
const MOST_WARNINGS = 50;

export function titleOf(text: string): string {
  return clip(oneLine(text), TITLE_LENGTH);
}

export function planOf(seed_id: string, { goal, criteria, warnings, extra }: PublicSeed): SeedPlan {
  return {
    seed_id,
    goal: titleOf(goal),
    task_type: taskTypeOf({ extra }),
    criteria: criteria.map((criterion) => ({
      id: criterion.id,
      title: titleOf(criterion.description),
      depends_on: criterion.dependsOn,
      writes: criterion.writes,
      group: criterion.concurrencyGroup,
      invariant: criterion.invariant,
      check_id: criterion.checkId,
    })),
    warnings: warnings.slice(0, MOST_WARNINGS),
  };
}
