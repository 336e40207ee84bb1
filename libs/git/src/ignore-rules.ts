import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import type { Objects } from './objects';
import { checkPath, encodePath, splitFields } from './paths';

/** Asks git itself, in a work tree that holds nothing but the rules. */
export async function ignoredPaths(
  objects: Objects,
  rules: Map<string, Buffer>,
  paths: string[],
): Promise<string[]> {
  if (rules.size === 0 || paths.length === 0) return [];
  const dir = mkdtempSync(join(objects.dir, 'rules-'));
  try {
    for (const [path, content] of rules) {
      checkPath(path);
      mkdirSync(encodePath(dirname(join(dir, path))), { recursive: true });
      writeFileSync(encodePath(join(dir, path)), content);
    }
    // The leading dot keeps a name that begins with a colon from being read as an instruction.
    const input = Readable.from([encodePath(paths.map((path) => `./${path}\0`).join(''))]);
    const args = ['-C', dir, 'check-ignore', '--no-index', '-z', '--stdin'];
    const output = await objects.git.run(args, { input, env: { GIT_WORK_TREE: dir }, accept: [1] });
    return splitFields(output).map((path) => path.slice(2));
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}
