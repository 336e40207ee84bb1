import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { PLATFORM_AUTHOR, standInCommit } from './commits';
import { type ObjectFormat, objectId } from './ids';
import { changeIndex } from './index-format';
import { lines, type Objects } from './objects';
import { formatPack } from './pack-format';
import type { CheckedOut, TreeId } from './repository';
import type { Trees } from './trees';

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
  const gitDir = join(dir, '.git');
  const packs = join(gitDir, 'objects/pack');
  mkdirSync(packs, { recursive: true });
  const added = await trees.added(below, tree);
  const few = await objects.readFew(added);
  if (!few) {
    const args = ['pack-objects', '-q', '--window=0', join(packs, 'pack')];
    await objects.git.run(args, { input: lines(added.keys()) });
  }
  const body = standInCommit(tree);
  const commit = objectId(objects.format, 'commit', body);
  const { pack, index } = formatPack([...(few ?? []), { type: 'commit', body }], objects.format);
  // Named by its content, as a pack of the same name in a layer above would hide it.
  const name = join(packs, `pack-${objectId(objects.format, 'blob', pack)}`);
  writeFileSync(`${name}.pack`, pack);
  writeFileSync(`${name}.idx`, index());
  put(gitDir, 'refs/heads/main', `${commit}\n`);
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
  await writeHead(objects, trees, to, from.tree);
  const before = readFileSync(join(from.dir, '.git/index'));
  const changes = await trees.changes(from.tree, to.tree);
  writeFileSync(join(to.dir, '.git/index'), changeIndex(before, changes, objects.format));
}
