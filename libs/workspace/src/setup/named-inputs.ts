import { posix } from 'node:path';
import { unique } from '#common';
import { isFolder, MODES, type Repository, type TreeEntry, type TreeId } from '#git';
import { descend } from '../tree-paths';
import { isManifest, readTexts, REQUIREMENTS } from './manifests';

const SCRIPT = /\.(sh|bash|txt|in|[cm]?js|py)$|(^|\/)[^./]+$/;

function wordsOf(text: string): string[] {
  const quoted = Array.from(
    text.matchAll(/"([^"\n]+)"|'([^'\n]+)'/g),
    (match) => match[1] ?? match[2] ?? '',
  );
  // What is in brackets names extras, as in `.[tests]`.
  const bare = text.replace(/\[[\w,-]*\]/g, '').split(/[^\p{L}\p{N}_./@+-]+/u);
  return unique([...quoted, ...bare]).filter(Boolean);
}

/** What the command names, what the scripts that it names do, and local packages in manifests. */
export async function namedInputs(
  repository: Repository,
  tree: TreeId,
  entries: TreeEntry[],
  setup: string,
  manifests: Map<string, string>,
): Promise<{ entries: TreeEntry[]; scripts: string[] }> {
  const named = new Map<string, TreeEntry>();
  const add = async (folder: string, word: string, wholeProject = false): Promise<void> => {
    const path = posix.join(folder, word).replace(/\/$/, '');
    const end =
      path === '.'
        ? { path, entry: { path, mode: MODES.folder, oid: tree } }
        : await descend(repository, tree, path);
    if (!end.entry || end.path !== path) return;
    // `cd web` names a project, whose manifests count already. A copy of one is found afterwards.
    const isProject =
      isFolder(end.entry) &&
      (path === '.' || [...(await repository.children(end.entry.oid)).keys()].some(isManifest));
    if (wholeProject || !isProject) named.set(path, { ...end.entry, path });
  };

  const words = wordsOf(setup);
  for (const word of words) await add('.', word);
  // After a `cd`, a file is named by the end of its path.
  const endings = /\bcd\s/.test(setup) ? words.map((word) => `/${posix.normalize(word)}`) : [];
  for (const entry of entries) {
    if (endings.some((ending) => entry.path.endsWith(ending))) named.set(entry.path, entry);
  }
  const scripts = await readTexts(
    repository,
    [...named.values()].filter(({ path }) => SCRIPT.test(path)),
  );
  const requirements = [...manifests].filter(([path]) => REQUIREMENTS.test(path));
  for (const [path, text] of [...scripts, ...requirements]) {
    for (const word of wordsOf(text.replace(/^\s*#.*/gm, ''))) {
      for (const folder of unique(['.', posix.dirname(path)])) await add(folder, word);
    }
  }
  for (const [path, text] of manifests) {
    if (!path.endsWith('package.json')) continue;
    for (const [, target = ''] of text.matchAll(/"file:([^"]+)"/g))
      await add(posix.dirname(path), target, true);
  }
  const programs = [...scripts].filter(([path]) => !/\.(txt|in)$/.test(path));
  return { entries: [...named.values()], scripts: [setup, ...programs.map(([, text]) => text)] };
}
