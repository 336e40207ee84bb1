import type { Content } from '#git';
import type { Workspace } from '#workspace';

/** A workspace that shows `tree` with its content, and whose snapshots hold the pointers again. */
export function withPointers(workspace: Workspace, content: Content, tree: string): Workspace {
  const snapshot = workspace.snapshot.bind(workspace);
  return Object.assign(workspace, {
    snapshot: async () => content.restore(tree, await snapshot()),
  });
}
