import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { findProgram } from '../../paths';
import type { Env } from '../../sandbox';

// Asking a tool about its settings must not make it download anything.
const OFFLINE = {
  COREPACK_ENABLE_NETWORK: '0',
  GOTOOLCHAIN: 'local',
  RUSTUP_AUTO_INSTALL: '0',
  npm_config_update_notifier: 'false',
  npm_config_logs_max: '0',
};

/** The operator's package managers, on the host. */
export class Tools {
  constructor(
    readonly env: Env,
    private readonly path: string[],
  ) {}

  get home(): string {
    return this.env.HOME ?? '/';
  }

  find(program: string): string | undefined {
    return findProgram(program, this.path);
  }

  /** Runs in the root folder, where no repository has a say. Undefined when it is not installed. */
  async ask(program: string, ...args: string[]): Promise<string | undefined> {
    const file = this.find(program);
    if (!file) return undefined;
    const env = { ...this.env, ...OFFLINE, PATH: this.path.join(':') };
    const { stdout } = await promisify(execFile)(file, args, { cwd: '/', env, timeout: 60_000 });
    return stdout.trim();
  }
}
