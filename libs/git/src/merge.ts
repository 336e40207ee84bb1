import { unique } from '#common';
import { standInCommit } from './commits';
import type { Objects } from './objects';
import { parentsOf, splitFields } from './paths';
import type { Change, MergeResult, TreeId } from './repository';

/** Whether both sides touch one path, or one puts a file where the other needs a folder. */
export function overlap(ours: Change[], theirs: Change[]): boolean {
  const files = new Set(ours.map(({ path }) => path));
  const folders = new Set(ours.flatMap(({ path }) => parentsOf(path)));
  return theirs.some(
    ({ path }) => folders.has(path) || [path, ...parentsOf(path)].some((each) => files.has(each)),
  );
}

/** Git 2.39 takes no merge base, so it is given commits whose history leads to the right one. */
export async function mergeContents(
  objects: Objects,
  base: TreeId,
  sides: TreeId[],
): Promise<MergeResult> {
  const root = await objects.write('commit', standInCommit(base));
  const commits = await Promise.all(
    sides.map((tree) => objects.write('commit', standInCommit(tree, root))),
  );
  const args = ['merge-tree', '--write-tree', '--name-only', '--no-messages', '-z', ...commits];
  const { status, output } = await objects.git.answer(args, { accept: [1] });
  const [tree, ...paths] = splitFields(output);
  if (!tree) throw new Error('git merge-tree gave no tree.');
  if (status === 0) return { tree };
  // A file that is in a folder's way is reported under a name with its side's commit added.
  const side = new RegExp(`~(${commits.join('|')})$`);
  return { conflicts: unique(paths.map((path) => path.replace(side, ''))) };
}
