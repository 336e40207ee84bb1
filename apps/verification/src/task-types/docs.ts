import { MODES } from '#git';
import { isDocument } from '#judge';
import { named } from '../checks/trial';
import type { Dossier } from '../dossier/dossier';

export interface DocsScope {
  /** The run is of the type docs, and kept to it. */
  onlyDocuments: boolean;
  warnings: string[];
}

/** The diff decides whether the tests may be left out, and the type alone never does. */
export async function docsScope({ run, repository }: Dossier, tree: string): Promise<DocsScope> {
  if (run.task_type !== 'docs') return { onlyDocuments: false, warnings: [] };
  const code = (await repository.changes(run.base.tree, tree))
    .filter(({ path, after }) => !isDocument(path) || (after && after.mode !== MODES.file))
    .map(({ path }) => path);
  const warning =
    code.length === 0
      ? "This docs task changed only documents, so the project's tests were not run."
      : `This docs task changed more than documents, so the mechanical stage ran whole: ${named(code)}.`;
  return { onlyDocuments: code.length === 0, warnings: [warning] };
}
