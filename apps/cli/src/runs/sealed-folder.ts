import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { messageOf, Refusal } from '#common';

export interface FolderFile {
  path: string;
  content: Buffer;
  executable: boolean;
  /** Its path in the repository, if that holds the folder. */
  origin?: string;
}

const MAX_BYTES = 32 * 1024 * 1024;
const MAX_FILES = 10_000;
const NEVER_SEALED = /(^|\/)(\.git|__pycache__|\.DS_Store)(\/|$)/;

export async function readSealedFolder(dir: string): Promise<FolderFile[]> {
  const refusal = (cause: string): Refusal => new Refusal('invalid', `--sealed ${dir}: ${cause}.`);
  const files: FolderFile[] = [];
  let bytes = 0;
  try {
    for (const path of (await readdir(dir, { recursive: true })).sort()) {
      const info = NEVER_SEALED.test(path) ? undefined : await stat(join(dir, path));
      if (!info?.isFile()) continue;
      bytes += info.size;
      if (bytes > MAX_BYTES || files.length >= MAX_FILES) {
        throw refusal(`it is over the limit of 32 MiB and ${MAX_FILES} files`);
      }
      files.push({
        path,
        content: await readFile(join(dir, path)),
        executable: (info.mode & 0o100) !== 0,
      });
    }
  } catch (error) {
    throw error instanceof Refusal ? error : refusal(messageOf(error));
  }
  if (files.length === 0) throw refusal('the folder holds no files');
  return files;
}

/** The base may hold an older version of a sealed file, which its content alone would not give away. */
export async function withOrigins(
  files: FolderFile[],
  dir: string,
  root: string,
): Promise<FolderFile[]> {
  const inside = relative(await realpath(root), await realpath(dir));
  if (/^(\.\.(\/|$)|\.git(\/|$)|$)/.test(inside)) return files;
  return files.map((file) => ({ ...file, origin: join(inside, file.path) }));
}
