import type { Edit } from '#git';
import { planProof, type ProofPlan } from '#judge';
import type { Dossier } from '../dossier/dossier';
import { filesOf } from '../dossier/tree-files';

export interface Proof extends ProofPlan {
  /** The candidate's source with the base's judge files. */
  tree: string;
  /** The candidate without its forbidden changes, where it touched other judge files as well. */
  permittedTree?: string;
}

/** A label is a path, a part of a file as `path#part`, or a folder that ends in a slash. */
function isNamedBy(path: string, label: string): boolean {
  return (
    label === path ||
    label.startsWith(`${path}#`) ||
    (label.endsWith('/') && path.startsWith(label))
  );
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
  const undone = edits.filter(({ path }) => plan.forbidden.some((label) => isNamedBy(path, label)));
  const isMixed = undone.length > 0 && undone.length < edits.length;
  return {
    ...plan,
    tree: await repository.edit(candidate, edits),
    permittedTree: isMixed ? await repository.edit(candidate, undone) : undefined,
  };
}
