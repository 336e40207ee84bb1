import type { Edit } from '#git';
import { planProof, type ProofPlan } from '#judge';
import type { Dossier } from '../dossier/dossier';
import { filesOf } from '../dossier/tree-files';

export interface Proof extends ProofPlan {
  /** The candidate's source with the base's judge files. */
  tree: string;
}

export async function proofOf(
  { run, seed, repository }: Dossier,
  candidate: string,
  commands: string[],
  sealedPaths: string[],
): Promise<Proof> {
  const base = run.base.tree;
  const changes = await repository.changes(base, candidate);
  const plan = await planProof({
    base: await filesOf(repository, base),
    candidate: await filesOf(repository, candidate),
    changed: changes.map(({ path }) => path),
    commands,
    setup: seed.setup,
    protectedPaths: seed.protectedPaths,
    // The tree holds other criteria's work too, and their leave must not count against this one.
    mayChange: seed.criteria.flatMap(({ mayChange }) => mayChange),
    sealedPaths,
  });
  if (plan.edits.length === 0) return { ...plan, tree: candidate };
  const onBase = new Map((await repository.list(base)).map((entry) => [entry.path, entry]));
  const edits = plan.edits.map((edit): Edit => {
    const original = onBase.get(edit.path);
    if ('content' in edit) return { path: edit.path, content: Buffer.from(edit.content) };
    return 'restore' in edit && original ? original : { path: edit.path, remove: true };
  });
  return { ...plan, tree: await repository.edit(candidate, edits) };
}
