import { execFile } from 'node:child_process';
import { linkSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { type CheckedOut, MODES, type Repository, type Scope, type TreeId } from '#git';
import { clearWay, copyInto, digest, layFile } from './files';
import { EXCLUDE_FILE, excludeRules } from './generated';
import { LayerPool, type Lease } from './layer-pool';
import { descend } from './tree-paths';

/** A tree to show and the base to build it on, both without their hidden paths. */
export interface Source {
  scope: Scope;
  repository: Repository;
  base: TreeId;
  tree: TreeId;
}

interface Base extends CheckedOut {
  /** The trees of its latest steps, newest first. */
  steps: TreeId[];
}

/** A run's head drifts from its base. Past this many files, the difference is shared as a step. */
const OWN_CHANGES = 24;
const KEPT_BASES = 8;
const KEPT_STEPS = 8;

/** Puts trees on disk, as a shared checkout of the base and what differs from it. */
export class Checkouts {
  private readonly bases: LayerPool<Base>;
  private readonly steps: LayerPool<CheckedOut>;
  /** What a tree adds to its step. Checks and their repeats all ask for the same tree. */
  private readonly tips: LayerPool<CheckedOut>;
  private readonly whiteout: string;
  private whiteoutMade?: Promise<boolean>;

  constructor(dir: string) {
    this.bases = new LayerPool(join(dir, 'bases'), KEPT_BASES);
    this.steps = new LayerPool(join(dir, 'steps'), KEPT_STEPS);
    this.tips = new LayerPool(join(dir, 'tips'), KEPT_STEPS);
    this.whiteout = join(dir, 'whiteout');
  }

  /** A layer deletes a file with a device numbered 0:0. Node cannot make one, so one is linked. */
  canLayer(): Promise<boolean> {
    return (this.whiteoutMade ??= promisify(execFile)('mknod', [this.whiteout, 'c', '0', '0']).then(
      () => true,
      () => false,
    ));
  }

  /** Layers that show the tree, bottom first. */
  async layers(source: Source, hold: Hold): Promise<string[]> {
    const base = hold(await this.base(source));
    const step = await chooseStep(source, base);
    const dirs = [base.dir];
    let top: CheckedOut = base;
    for (const [pool, tree] of [
      [this.steps, step],
      [this.tips, source.tree],
    ] as const) {
      if (tree === top.tree) continue;
      const below = top;
      const build = (dir: string): Promise<CheckedOut> =>
        applyChanges(source.repository, below, { tree, dir }, this.whiteout);
      top = hold(await pool.acquire({ key: digest(below.dir, tree), build }));
      dirs.push(top.dir);
    }
    return dirs;
  }

  async copy(source: Source, dir: string): Promise<void> {
    const base = await this.base(source);
    await copyInto(base.value.dir, dir).finally(base.release);
    if (source.base === source.tree) return;
    await applyChanges(source.repository, { tree: source.base, dir }, { tree: source.tree, dir });
  }

  async settle(): Promise<void> {
    await Promise.all([this.bases.settle(), this.steps.settle(), this.tips.settle()]);
  }

  private base({ scope, repository, base: tree }: Source): Promise<Lease<Base>> {
    return this.bases.acquire({
      key: digest(scope.tenant, scope.repository, tree),
      build: async (dir) => {
        await repository.checkOut({ tree, dir });
        layFile(dir, EXCLUDE_FILE, excludeRules());
        return { tree, dir, steps: [] };
      },
    });
  }
}

/** Takes over a lease, to release it when the workspace is gone. */
export type Hold = <T>(lease: Lease<T>) => T;

async function chooseStep({ repository, tree }: Source, base: Base): Promise<TreeId> {
  for (const near of [...base.steps, base.tree]) {
    if ((await repository.changes(near, tree)).length <= OWN_CHANGES) return near;
  }
  base.steps = [tree, ...base.steps.slice(0, 2)];
  return tree;
}

/** Changes a copy in place or, given a whiteout, writes a layer to go over `from`. */
async function applyChanges(
  repository: Repository,
  from: CheckedOut,
  to: CheckedOut,
  whiteout?: string,
): Promise<CheckedOut> {
  const changes = await repository.changes(from.tree, to.tree);
  const gone = new Set<string>();
  for (const { path } of changes.filter(({ after }) => !after)) {
    const end = await descend(repository, to.tree, path);
    // A folder goes with its last file. A submodule is an empty folder, and hides nothing below.
    if (!end.entry) gone.add(end.path);
    else if (end.entry.mode === MODES.submodule && whiteout) {
      gone.add(path.split('/', end.path.split('/').length + 1).join('/'));
    }
  }
  for (const path of gone) {
    const file = clearWay(to.dir, path);
    if (whiteout) linkSync(whiteout, file);
  }
  const written = changes.flatMap(({ after }) => after ?? []);
  const files = written.filter(({ mode }) => mode !== MODES.submodule);
  const contents = await repository.read(files.map(({ oid }) => oid));
  for (const [index, { path, mode }] of files.entries()) {
    const content = contents[index] ?? '';
    if (mode === MODES.link) symlinkSync(content, clearWay(to.dir, path));
    else layFile(to.dir, path, content, mode === MODES.executable);
  }
  for (const { path } of written.filter(({ mode }) => mode === MODES.submodule)) {
    if (![...gone].some((each) => each.startsWith(`${path}/`))) mkdirSync(clearWay(to.dir, path));
  }
  await repository.advance(from, to);
  return to;
}
