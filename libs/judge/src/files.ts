import { posix } from 'node:path';
import picomatch from 'picomatch';

/** A view of one tree. Listing is free; each read may cost a process. */
export interface Files {
  paths: string[];
  read(path: string): Promise<string | undefined>;
}

export interface Tree extends Files {
  has(path: string): boolean;
}

/** Reads each file at most once, and none that the tree does not list. */
export function cached(files: Files): Tree {
  const listed = new Set(files.paths);
  const reads = new Map<string, Promise<string | undefined>>();
  return {
    paths: files.paths,
    has: (path) => listed.has(path),
    read(path) {
      if (!listed.has(path)) return Promise.resolve(undefined);
      const read = reads.get(path) ?? files.read(path).then((text) => text?.replace(/^\uFEFF/, ''));
      reads.set(path, read);
      return read;
    },
  };
}

/** The repository path that a word names from `cwd`, unless it leads outside or holds a variable. */
export function repoPath(cwd: string, word: string): string | undefined {
  const path = posix.join(cwd, word).replace(/\/$/, '');
  return /^[/~]/.test(word) || /^\.\.(\/|$)|^\/|\$/.test(path) ? undefined : path;
}

/** Matches globs as users write them: a folder covers all that it holds. */
export function globMatcher(globs: string[]): (path: string) => boolean {
  const plain = globs.map((glob) => glob.replace(/^\.?\/|\/$/g, '')).filter(Boolean);
  const patterns = plain.flatMap((glob) => (glob.startsWith('!') ? [] : [glob, `${glob}/**`]));
  const ignore = plain.flatMap((glob) => (/^!./.test(glob) ? [glob.slice(1)] : []));
  const matches = picomatch(patterns, { dot: true, ignore });
  return (path) => plain.includes(path) || matches(path);
}

export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}
