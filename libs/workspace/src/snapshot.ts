import { readFileSync, readlinkSync, type Stats } from 'node:fs';
import { setImmediate as breathe } from 'node:timers/promises';
import { Refusal } from '#common';
import {
  type Children,
  type Edit,
  formatOf,
  isFolder,
  isSafeName,
  MODES,
  objectId,
  parentsOf,
  type Repository,
  type TreeEntry,
  type TreeId,
} from '#git';
import type { Folder } from '#sandbox';
import { type Probe, writableOf } from './area';
import { at, child, inspect, namesIn, unlock } from './files';
import { isCache, isPackages } from './generated';

export interface Scene {
  repository: Repository;
  /** The tree that the workspace showed at first. */
  tree: TreeId;
  folder: Folder;
  probe: Probe;
  /** Paths that are left out with all that is under them: the hidden, and what setup produced. */
  skipped: ReadonlySet<string>;
}

const MAX_FILE_BYTES = 512 * 1024 * 1024;
const RULES = '.gitignore';

/** The edits that turn a workspace's first tree into what its files are now. */
export function findEdits(scene: Scene): Promise<Edit[]> {
  return new Scan(scene).run();
}

class Scan {
  private readonly root: string;
  private readonly edits: Edit[] = [];
  private readonly untracked = new Map<string, Stats>();
  private readonly rules = new Map<string, Stats | TreeEntry>();
  /** For each folder, the tracked paths that the writable folder does not mention. */
  private readonly unmentioned: string[][] = [];

  constructor(private readonly scene: Scene) {
    this.root = writableOf(scene.folder);
  }

  async run(): Promise<Edit[]> {
    unlock(at(this.root, ''));
    await this.visit('', await this.scene.repository.children(this.scene.tree), false);
    const removed = await this.vanished();
    for (const path of removed) this.rules.delete(path);
    const ignored = new Set(await this.ignored());
    for (const [path, stats] of this.untracked) {
      if (!ignored.has(path)) this.edits.push(this.load(path, stats));
    }
    return [...removed.map((path): Edit => ({ path, remove: true })), ...this.edits];
  }

  /** In a folder of packages or caches, `trackedOnly` is set. */
  private async visit(folder: string, tracked: Children, trackedOnly: boolean): Promise<void> {
    await breathe();
    const names = new Set(namesIn(this.root, folder).filter(isSafeName));
    const absent = [...tracked.keys()].filter((name) => !names.has(name));
    const isOverlayRoot = folder === '' && this.scene.folder.kind === 'overlay';
    if (absent.length > 0 && !isOverlayRoot) {
      this.unmentioned.push(absent.map((name) => child(folder, name)));
    }
    const oldRules = tracked.get(RULES);
    if (oldRules?.mode.startsWith('100') && !names.has(RULES)) {
      this.rules.set(child(folder, RULES), oldRules);
    }
    const isCrate = names.has('Cargo.toml') || tracked.has('Cargo.toml');

    for (const name of names) {
      const path = child(folder, name);
      const entry = tracked.get(name);
      const stats = unlock(at(this.root, path));
      const generated = trackedOnly || isPackages(path) || isCache(path);
      if (!stats || (!entry && (generated || this.scene.skipped.has(path)))) continue;
      if (stats.isDirectory()) {
        if (!entry && this.isBuilt(path, isCrate && name === 'target')) continue;
        await this.enter(path, entry, generated);
      } else if (stats.isFile() || stats.isSymbolicLink()) {
        if (name === RULES && stats.isFile()) this.rules.set(path, stats);
        this.takeFile(path, stats, entry);
      } else if (entry) {
        // A whiteout, or something that git cannot hold, such as a FIFO.
        this.edits.push({ path, remove: true });
      }
    }
  }

  private async enter(
    path: string,
    entry: TreeEntry | undefined,
    generated: boolean,
  ): Promise<void> {
    if (entry?.mode === MODES.submodule) return;
    if (entry && isFolder(entry)) {
      return this.visit(path, await this.scene.repository.children(entry.oid), generated);
    }
    if (entry) this.edits.push({ path, remove: true });
    return this.visit(path, new Map(), generated);
  }

  private takeFile(path: string, stats: Stats, entry: TreeEntry | undefined): void {
    if (entry && !isFolder(entry)) {
      const now = this.load(path, stats);
      const same = objectId(formatOf(entry.oid), 'blob', now.content) === entry.oid;
      if (!same || now.mode !== entry.mode) this.edits.push(now);
      return;
    }
    if (entry) this.edits.push({ path, remove: true });
    this.untracked.set(path, stats);
  }

  /** A virtualenv by any name, or a folder that its maker tagged as a cache, as cargo does. */
  private isBuilt(path: string, isCargoTarget: boolean): boolean {
    const marks = ['pyvenv.cfg', 'CACHEDIR.TAG'];
    return isCargoTarget || marks.some((mark) => inspect(at(this.root, child(path, mark))));
  }

  /** An overlay's folder either shows all that it does not mention or none, so one path tells. */
  private async vanished(): Promise<string[]> {
    if (this.scene.folder.kind === 'plain') return this.unmentioned.flat();
    const shown = await this.scene.probe(this.unmentioned.map(([first = '']) => first));
    return this.unmentioned.filter((_, index) => !shown[index]).flat();
  }

  private async ignored(): Promise<string[]> {
    const { repository } = this.scene;
    const paths = [...this.untracked.keys()];
    const wanted = new Set(
      paths.flatMap((path) => ['', ...parentsOf(path)].map((folder) => child(folder, RULES))),
    );
    const rules = new Map<string, Buffer>();
    for (const [path, source] of this.rules) {
      if (!wanted.has(path)) continue;
      const contents =
        'oid' in source ? await repository.read([source.oid]) : [this.load(path, source).content];
      rules.set(path, Buffer.concat(contents));
    }
    return repository.ignored(rules, paths);
  }

  private load(path: string, stats: Stats): { path: string; content: Buffer; mode: string } {
    const file = at(this.root, path);
    if (stats.isSymbolicLink()) {
      if (/(^|\/)\.gitmodules(\/|$)/i.test(path))
        throw new Refusal('invalid', `${path} is a link, which git refuses to check out.`);
      return { path, content: readlinkSync(file, 'buffer'), mode: MODES.link };
    }
    if (stats.size > MAX_FILE_BYTES) {
      throw new Refusal('too-large', `${path} is over 512 MiB. Remove it or add it to .gitignore.`);
    }
    const mode = stats.mode & 0o100 ? MODES.executable : MODES.file;
    return { path, content: readFileSync(file), mode };
  }
}
