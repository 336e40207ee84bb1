import { mkdirSync } from 'node:fs';
import { parentsOf, type TreeId } from '#git';
import { runCommand, type Sandbox } from '#sandbox';
import type { SandboxSettings } from '#settings';
import { writableOf } from '../area';
import type { Source } from '../checkouts';
import { at, clearWay, copyInto, digest, inspect } from '../files';
import { LayerPool, type Lease } from '../layer-pool';
import type { Site } from '../site';
import { descend } from '../tree-paths';
import { SetupFailure } from '../workspace';
import { type Dependencies, harvest } from './harvest';
import { type Plan, planSetup } from './plan';
import { findMentions } from './relocate';
import { withTools } from './tools';

export interface Order {
  source: Source;
  setup?: string;
  sandbox: Sandbox;
  newSite: () => Site;
  signal: AbortSignal;
}

const KEPT_LAYERS = 12;
/** These hold downloads by their address or hash, and nothing that was built from a tree. */
const DOWNLOADS = [
  '.npm/_cacache',
  '.cache/pip/http',
  '.cache/pip/http-v2',
  '.cargo/registry',
  'go/pkg/mod/cache/download',
];

/** Runs setup, and shares its result among the trees for which it is right. */
export class Installer {
  private readonly pool: LayerPool<Dependencies>;
  private readonly failedOn = new WeakMap<SetupFailure, TreeId>();

  constructor(
    dir: string,
    private readonly settings: SandboxSettings,
  ) {
    this.pool = new LayerPool(dir, KEPT_LAYERS);
  }

  async provide(order: Order): Promise<Lease<Dependencies> | undefined> {
    const { source, sandbox, signal } = order;
    const plan = await planSetup(source.repository, source.tree, order.setup);
    if (!plan) return undefined;
    const acquire = (key: string, earlier?: Dependencies): Promise<Lease<Dependencies>> =>
      this.pool.acquire({
        key,
        signal,
        build: (dir) => this.install(order, plan, { key, dir, earlier }),
        // Another tree's failure may be the fault of its own code.
        sharesFailure: (error) =>
          error instanceof SetupFailure && this.failedOn.get(error) === source.tree,
      });

    const key = digest(
      source.scope.tenant,
      plan.script,
      plan.inputs,
      sandbox.toolchainId,
      sandbox.isolated,
    );
    const first = await acquire(key);
    let suitable = false;
    try {
      suitable = await suits(first.value, source);
      return suitable ? first : await acquire(digest(key, source.tree), first.value);
    } finally {
      if (!suitable) first.release();
    }
  }

  settle(): Promise<void> {
    return this.pool.settle();
  }

  private async install(
    { source, sandbox, newSite, signal }: Order,
    plan: Plan,
    { key, dir, earlier }: { key: string; dir: string; earlier?: Dependencies },
  ): Promise<Dependencies> {
    const site = newSite();
    try {
      const folders = await site.build(source);
      if (earlier) await copyDownloads(earlier.home, writableOf(folders.home));
      const places = sandbox.places(folders);
      const command = {
        argv: ['bash', '--norc', '-c', plan.script],
        network: { registries: true },
        timeoutMs: (sandbox.setupSeconds ?? this.settings.setup_timeout_seconds) * 1000,
        signal,
      };
      const result = await runCommand(sandbox, folders, withTools(command, places));
      if (result.code !== 0 || result.stopped) {
        const failure = new SetupFailure(plan.command, result);
        this.failedOn.set(failure, source.tree);
        throw failure;
      }
      const layers = await harvest(source, plan, folders, dir);
      const moves = places.workspace.includes(site.id);
      return {
        ...layers,
        id: key,
        tools: plan.tools,
        tree: source.tree,
        mentions: moves ? await findMentions(dir, site.id) : { id: site.id, files: [] },
      };
    } finally {
      await site.remove();
    }
  }
}

/** A layer suits another tree if it has none of the project's code and is in no file's way. */
async function suits(layer: Dependencies, { repository, tree }: Source): Promise<boolean> {
  if (layer.tree === tree) return true;
  if (!layer.shareable) return false;
  for (const root of layer.roots) {
    const end = await descend(repository, tree, root);
    if (end.entry || end.path !== root) return false;
  }
  return true;
}

async function copyDownloads(from: string, to: string): Promise<void> {
  for (const path of DOWNLOADS) {
    if (![...parentsOf(path), path].every((each) => inspect(at(from, each))?.isDirectory()))
      continue;
    mkdirSync(clearWay(to, path));
    await copyInto(`${from}/${path}`, `${to}/${path}`);
  }
}
