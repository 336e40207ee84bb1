import { mkdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { formatOf, isFolder, isSafeName, objectId, type TreeId } from '#git';
import type { Folders } from '#sandbox';
import { writableOf } from '../area';
import type { Source } from '../checkouts';
import { at, child, clearWay, inspect, layFile, namesIn, unlock, walk } from '../files';
import { EXCLUDE_FILE, excludeRules, isCache, isPackages } from '../generated';
import { isManifest, LOCK_FILE } from './manifests';
import type { Plan } from './plan';
import type { Mentions } from './relocate';
import type { Tools } from './tools';

/** What one run of setup left, as two layers. */
export interface Dependencies {
  id: string;
  files: string;
  home: string;
  tools: Tools;
  /** The tree that setup ran on. */
  tree: TreeId;
  /** Whether it holds third-party packages only, and so serves other trees too. */
  shareable: boolean;
  /** The outermost files and folders that the layer adds to the tree. */
  roots: string[];
  /** Folders of packages, and each other file. */
  produced: string[];
  mentions: Mentions;
}

type Harvest = Pick<Dependencies, 'files' | 'home' | 'shareable' | 'roots' | 'produced'>;

/** Where package managers keep downloads and their own state. Programs they build go elsewhere. */
const HOME_PACKAGES =
  /^(\.(npm|cache|config|yarn|rustup|node-gyp|bun|gem|bundle|composer|pnpm-store)\/|\.cargo\/(?!bin\/)|go\/pkg\/|\.local\/|Library\/)/;
const MAX_COMPARED_BYTES = 1024 * 1024;

/** Moves what setup added into `dir`. What it did to the tree's own files is left behind. */
export async function harvest(
  source: Source,
  plan: Plan,
  folders: Folders,
  dir: string,
): Promise<Harvest> {
  const [files, home] = [join(dir, 'files'), join(dir, 'home')];
  const from = writableOf(folders.workspace);
  mkdirSync(files);
  for (const folder of [from, writableOf(folders.home)]) unlock(at(folder, ''));
  renameSync(writableOf(folders.home), home);

  const roots = await untracked(source, from, '', source.tree);
  for (const path of roots) renameSync(at(from, path), clearWay(files, path));
  const packages: string[] = [];
  const others: string[] = [];
  for (const path of roots) sort(files, path, packages, others);

  // A command that installed nothing has nothing to share, and may do more on another tree.
  const isIdle = !plan.detected && packages.length === 0 && namesIn(home, '').length === 0;
  const shareable =
    !plan.builds &&
    !isIdle &&
    others.every((path) => LOCK_FILE.test(path)) &&
    !(await holdsOwnCode(source, plan, { files, home }, packages));
  layFile(files, EXCLUDE_FILE, excludeRules(roots));
  return { files, home, shareable, roots, produced: [...packages, ...others] };
}

async function untracked(
  source: Source,
  root: string,
  folder: string,
  tree: TreeId,
): Promise<string[]> {
  const tracked = await source.repository.children(tree);
  const found: string[][] = [];
  for (const name of namesIn(root, folder).filter(isSafeName)) {
    const path = child(folder, name);
    const entry = tracked.get(name);
    const stats = unlock(at(root, path));
    if (!entry && !isCache(path)) found.push([path]);
    else if (entry && isFolder(entry) && stats?.isDirectory()) {
      found.push(await untracked(source, root, path, entry.oid));
    }
  }
  return found.flat();
}

function sort(root: string, path: string, packages: string[], others: string[]): void {
  const isDirectory = unlock(at(root, path))?.isDirectory();
  if (isPackages(path) || (isDirectory && inspect(at(root, `${path}/pyvenv.cfg`))))
    packages.push(path);
  else if (!isDirectory) others.push(path);
  else for (const name of namesIn(root, path)) sort(root, child(path, name), packages, others);
}

/** Looks for the project's code among the packages: installed from a path, or plainly copied. */
async function holdsOwnCode(
  { repository, tree }: Source,
  plan: Plan,
  { files, home }: Pick<Dependencies, 'files' | 'home'>,
  packages: string[],
): Promise<boolean> {
  const sources = (await repository.list(tree)).filter(
    ({ path }) => !isManifest(path) && !/(^|\/)(licen[sc]e|copying|notice|\.)[^/]*$/i.test(path),
  );
  const oids = new Set(sources.map(({ oid }) => oid));
  const places = [...packages.map((path) => ({ root: files, path })), { root: home, path: '' }];
  for (const { root, path: start } of places) {
    for await (const { path, stats } of walk(root, start)) {
      if (root === home && !plan.detected && !HOME_PACKAGES.test(path)) return true;
      if (!stats.isFile() || stats.size > MAX_COMPARED_BYTES) continue;
      if (path.endsWith('.dist-info/direct_url.json')) {
        const origin = readFileSync(at(root, path), 'utf8');
        if (origin.includes('"dir_info"') && !/"editable": ?true/.test(origin)) return true;
      } else if (!plan.detected && stats.size > 1) {
        if (oids.has(objectId(formatOf(tree), 'blob', readFileSync(at(root, path))))) return true;
      }
    }
  }
  return false;
}
