import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { type Folder, type Folders, removeFolder, type Sandbox } from '#sandbox';
import type { Checkouts, Hold, Source } from './checkouts';
import { copyInto } from './files';
import type { Dependencies } from './setup/harvest';
import { relocate } from './setup/relocate';

/** The folders of one workspace, and its claims on shared layers. */
export class Site {
  readonly id = randomUUID();
  private readonly dir: string;
  private readonly releases: (() => void)[] = [];

  constructor(
    parent: string,
    private readonly checkouts: Checkouts,
    private readonly sandbox: Sandbox,
  ) {
    this.dir = join(parent, this.id);
  }

  readonly hold: Hold = (lease) => {
    this.releases.push(lease.release);
    return lease.value;
  };

  async build(source: Source, dependencies?: Dependencies): Promise<Folders> {
    const files = this.make('files');
    const home = this.make('home');
    if (this.sandbox.overlays && (await this.checkouts.canLayer())) {
      const tree = await this.checkouts.layers(source, this.hold);
      // Dependencies share no file with the tree, and on top no whiteout can hide them.
      const lower = dependencies ? [...tree, dependencies.files] : tree;
      return {
        workspace: this.overlay(lower, files, 'files-work'),
        home: dependencies
          ? this.overlay([dependencies.home], home, 'home-work')
          : { kind: 'plain', path: home },
      };
    }
    await this.checkouts.copy(source, files);
    if (dependencies) {
      await copyInto(dependencies.files, files);
      await copyInto(dependencies.home, home);
      relocate(this.dir, dependencies.mentions, this.id);
    }
    return { workspace: { kind: 'plain', path: files }, home: { kind: 'plain', path: home } };
  }

  async remove(): Promise<void> {
    try {
      await removeFolder(this.dir);
    } finally {
      for (const release of this.releases.splice(0)) release();
    }
  }

  private overlay(lower: string[], upper: string, work: string): Folder {
    return { kind: 'overlay', lower, upper, work: this.make(work) };
  }

  private make(name: string): string {
    mkdirSync(join(this.dir, name), { recursive: true });
    return join(this.dir, name);
  }
}
