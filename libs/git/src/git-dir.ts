import { copyFileSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PLATFORM_AUTHOR, standInCommit } from './commits';
import type { ObjectFormat } from './ids';
import { lines, Objects } from './objects';
import type { CheckedOut, TreeId } from './repository';
import type { Trees } from './trees';

const LOOSE_OBJECTS = 100;

const STORE_CONFIG = ['[core]', 'bare = true', 'protectNTFS = false'];
const WORK_TREE_CONFIG = [
  '[core]',
  'bare = false',
  'protectNTFS = false',
  // Inodes and change times differ in each copy and overlay of one checkout.
  'checkStat = minimal',
  'trustctime = false',
  '[gc]',
  'auto = 0',
  '[maintenance]',
  'auto = false',
  '[user]',
  `name = ${PLATFORM_AUTHOR.name}`,
  `email = ${PLATFORM_AUTHOR.email}`,
];

function put(dir: string, path: string, content: string): void {
  mkdirSync(dirname(join(dir, path)), { recursive: true });
  writeFileSync(join(dir, path), content);
}

function initialize(dir: string, format: ObjectFormat, config: string[]): void {
  for (const folder of ['objects/pack', 'refs']) mkdirSync(join(dir, folder), { recursive: true });
  const version =
    format === 'sha1'
      ? ['repositoryformatversion = 0']
      : ['repositoryformatversion = 1', '[extensions]', 'objectformat = sha256'];
  put(dir, 'config', lines(['[core]', ...version, ...config]));
  put(dir, 'HEAD', 'ref: refs/heads/main\n');
  // This file outranks every .gitattributes, so files hold the very bytes of their blobs.
  put(dir, 'info/attributes', '* -text -ident -filter -working-tree-encoding\n');
}

export function initializeStore(dir: string, format: ObjectFormat): void {
  initialize(dir, format, [...STORE_CONFIG, '[merge]', 'directoryRenames = false']);
  mkdirSync(join(dir, 'whole'));
}

/** Gives `dir/.git` the commit and the objects of a tree, but for those that `below` has. */
async function writeHead(
  objects: Objects,
  trees: Trees,
  { tree, dir }: CheckedOut,
  below: TreeId,
): Promise<void> {
  const target = new Objects(join(dir, '.git'), objects.format);
  const added = await trees.added(below, tree);
  if (added.size > LOOSE_OBJECTS) {
    mkdirSync(join(target.dir, 'objects/pack'), { recursive: true });
    const args = ['pack-objects', '-q', '--window=0', join(target.dir, 'objects/pack/pack')];
    await objects.git.run(args, { input: lines(added.keys()) });
  } else {
    await Promise.all(
      Array.from(added, async ([oid, type]) => target.write(type, await objects.read(type, oid))),
    );
  }
  put(target.dir, 'refs/heads/main', `${await target.write('commit', standInCommit(tree))}\n`);
}

export async function checkOut(objects: Objects, trees: Trees, target: CheckedOut): Promise<void> {
  const gitDir = join(target.dir, '.git');
  initialize(gitDir, objects.format, WORK_TREE_CONFIG);
  await writeHead(objects, trees, target, trees.empty);
  await objects.git.run(['read-tree', '--reset', '-u', target.tree], {
    env: { GIT_WORK_TREE: target.dir, GIT_INDEX_FILE: join(gitDir, 'index') },
  });
}

export async function advance(
  objects: Objects,
  trees: Trees,
  from: CheckedOut,
  to: CheckedOut,
): Promise<void> {
  const index = join(to.dir, '.git/index');
  const oldIndex = join(from.dir, '.git/index');
  await writeHead(objects, trees, to, from.tree);
  // Unchanged entries keep their file times, so `git status` need not read those files.
  if (from.dir !== to.dir && existsSync(oldIndex)) copyFileSync(oldIndex, index);
  await objects.git.run(['read-tree', '--reset', '-i', to.tree], {
    env: { GIT_INDEX_FILE: index },
  });
}
