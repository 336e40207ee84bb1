import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { BlobStore } from '#blobs';
import type { RunContext, Sponsor } from '#contracts';
import { emptyTree, type Repository, type Scope } from '#git';
import { openSandbox, openUnsandboxed, type Sandbox } from '#sandbox';
import { BLOBS, Context } from '#service';
import { requiredVariable } from '#settings';
import { Workbench, type Workspace, type WorkspaceSpec } from '#workspace';

export type Place = Omit<WorkspaceSpec, 'scope' | 'base' | 'isolated'>;

type Source = Scope & { base: { tree: string } };

function scopeOf({ tenant, repository }: Scope): Scope {
  return { tenant, repository };
}

/** A worker's own disk: its git objects, layers and sandboxes. No other service reads it. */
@Injectable()
export class Bench implements OnApplicationShutdown {
  private readonly dir: string;
  private readonly workbench: Workbench;
  private readonly sandboxes = new Map<boolean, Promise<Sandbox>>();

  constructor(
    private readonly context: Context,
    @Inject(BLOBS) blobs: BlobStore,
  ) {
    const { name, settings } = context;
    this.dir = join(requiredVariable(settings, 'PROOFLOOP_WORK_DIR'), name);
    this.workbench = new Workbench({
      dir: this.dir,
      blobs,
      settings: settings.sandbox,
      sandbox: (isolated) => this.sandbox(isolated),
    });
  }

  /** One that failed to start is tried again, since the operator may have applied the fix. */
  sandbox(isolated: boolean): Promise<Sandbox> {
    let sandbox = this.sandboxes.get(isolated);
    if (!sandbox) {
      sandbox = this.startSandbox(isolated);
      this.sandboxes.set(isolated, sandbox);
      sandbox.catch(() => this.sandboxes.delete(isolated));
    }
    return sandbox;
  }

  /** The run's repository, with its base and these trees fetched. */
  async repository(run: Source, ...trees: string[]): Promise<Repository> {
    const repository = await this.workbench.repository(scopeOf(run), run.base.tree);
    for (const tree of trees) await repository.ensure(tree);
    return repository;
  }

  open(run: RunContext, place: Place): Promise<Workspace> {
    const isolated = run.policy.sandbox;
    return this.workbench.open({ ...place, base: run.base.tree, scope: scopeOf(run), isolated });
  }

  /** For an agent that only has to answer a question. */
  openEmpty({ tenant, policy }: Sponsor, signal?: AbortSignal): Promise<Workspace> {
    const tree = emptyTree('sha1');
    const scope = { tenant, repository: tree };
    return this.workbench.open({
      scope,
      base: tree,
      tree,
      hidden: [],
      isolated: policy.sandbox,
      signal,
    });
  }

  async within<T>(
    run: RunContext,
    place: Place,
    use: (workspace: Workspace) => Promise<T>,
  ): Promise<T> {
    const workspace = await this.open(run, place);
    try {
      return await use(workspace);
    } finally {
      await workspace.dispose();
    }
  }

  async onApplicationShutdown(): Promise<void> {
    await this.workbench.close();
    await Promise.allSettled(
      [...this.sandboxes.values()].map(async (sandbox) => (await sandbox).close()),
    );
  }

  private async startSandbox(isolated: boolean): Promise<Sandbox> {
    const { sandbox: settings, env } = this.context.settings;
    const scratchDir = join(this.dir, 'scratch');
    await mkdir(scratchDir, { recursive: true, mode: 0o700 });
    if (!isolated) return openUnsandboxed({ settings, env, scratchDir });
    const privatePaths = [env.PROOFLOOP_HOME, env.PROOFLOOP_WORK_DIR, env.PROOFLOOP_CONFIG].filter(
      (path): path is string => !!path,
    );
    return openSandbox({ settings, env, scratchDir, privatePaths });
  }
}
