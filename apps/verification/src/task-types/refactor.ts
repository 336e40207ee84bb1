import picomatch from 'picomatch';
import type { TreeAudit } from '#contracts';
import type { Dossier } from '../dossier/dossier';

/**
 * Elsewhere consensus may approve changed behaviour. In a refactoring it rejects, unless the user
 * has said that those tests will change, as they must when a module moves.
 */
export function refactorGuards(
  { run, seed }: Dossier,
  { behaviour_changed, tests_changed }: Pick<TreeAudit, 'behaviour_changed' | 'tests_changed'>,
): string[] {
  if (run.task_type !== 'refactor' || behaviour_changed === undefined) return [];
  const globs = seed.criteria.flatMap(({ mayChange }) => mayChange);
  const isPermitted = (path: string): boolean =>
    globs.some((glob) => picomatch.isMatch(path, glob, { dot: true }));
  return tests_changed.length > 0 && tests_changed.every(isPermitted)
    ? []
    : [`A refactoring must keep behaviour. ${behaviour_changed}`];
}
