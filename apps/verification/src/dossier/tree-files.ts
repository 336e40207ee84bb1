import { posix } from 'node:path';
import { LRUCache } from 'lru-cache';
import { MODES, type Repository, type TreeEntry } from '#git';
import type { Files } from '#judge';
import type { LaidFile } from '#workspace';

// An object's id is the hash of its content, so one cache serves every repository.
const texts = new LRUCache<string, string>({
  maxSize: 32 * 1024 * 1024,
  sizeCalculation: (text) => text.length + 64,
});

export function isRegular({ mode }: TreeEntry): boolean {
  return mode === MODES.file || mode === MODES.executable;
}

/** A tree as the judging rules read it, with files laid over it. */
export async function filesOf(
  repository: Repository,
  tree: string,
  laid: LaidFile[] = [],
): Promise<Files> {
  const entries = new Map((await repository.list(tree)).map((entry) => [entry.path, entry]));
  const over = new Map(laid.map(({ path, content }) => [path, content]));
  return {
    paths: [...entries.keys(), ...[...over.keys()].filter((path) => !entries.has(path))],
    async read(path) {
      const entry = entries.get(path);
      if (over.has(path) || !entry || entry.mode === MODES.submodule)
        return over.get(path)?.toString();
      const text = texts.get(entry.oid) ?? String((await repository.read([entry.oid]))[0]);
      texts.set(entry.oid, text);
      return text;
    },
  };
}

export async function readEntries(
  repository: Repository,
  entries: TreeEntry[],
): Promise<{ path: string; content: Buffer }[]> {
  const contents = entries.length > 0 ? await repository.read(entries.map(({ oid }) => oid)) : [];
  return entries.map(({ path }, i) => ({ path, content: contents[i] ?? Buffer.alloc(0) }));
}

/** Those of the paths that are neither a file nor a folder in the tree. */
export async function absentFrom(
  repository: Repository,
  tree: string,
  paths: string[],
): Promise<string[]> {
  if (paths.length === 0) return [];
  const entries = await repository.list(tree);
  return paths.filter((wanted) => {
    const name = posix.normalize(wanted).replace(/\/$/, '');
    return !entries.some(({ path }) => path === name || path.startsWith(`${name}/`));
  });
}

export async function linksIn(repository: Repository, tree: string): Promise<string[]> {
  const entries = await repository.list(tree);
  return entries.filter(({ mode }) => mode === MODES.link).map(({ path }) => path);
}
