import type { Proof } from '../checks/proof-tree';

/**
 * The tree on which a refactoring's tests must pass: its source with the base's tests, but for those
 * that the user lets change, as they must when a module moves. None, where no other was touched.
 */
export function heldTree({ altered, forbidden, permittedTree, tree }: Proof): string | undefined {
  if (forbidden.length === 0) return undefined;
  return forbidden.length < altered.length ? (permittedTree ?? tree) : tree;
}
