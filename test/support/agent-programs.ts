import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cacheDir } from '#stack';
import { tempDir } from './temp';

const folder = join(__dirname, '..', 'agents');
const bootstrap = require.resolve('../../tools/bootstrap.js');
const AGENTS = ['claude', 'codex', 'gemini', 'opencode', 'copilot'];

/** The folder that holds the pinned `claude`, `codex` and `gemini`, installed on first use. */
export function agentPrograms(): string {
  // `install` exits its process when it fails, and another jest worker may be installing too.
  const script = 'require(process.argv[1]).install(process.argv[2], "Installing agent programs…")';
  const lock = join(folder, 'package.json');
  execFileSync('flock', [lock, process.execPath, '-e', script, bootstrap, folder], {
    stdio: ['ignore', 'inherit', 'inherit'],
  });
  return join(folder, 'node_modules', '.bin');
}

function withoutAgents(bin: string): string {
  if (!AGENTS.some((name) => existsSync(join(bin, name)))) return bin;
  const links = tempDir();
  for (const name of readdirSync(bin))
    if (!AGENTS.includes(name)) symlinkSync(join(bin, name), join(links, name));
  return links;
}

/** For a stack that finds the pinned agents, and no agent or login of the machine's. */
export function pinnedAgentsEnv(HOME = tempDir()): Record<string, string> {
  const folders = process.env.PATH!.split(delimiter).map(withoutAgents);
  const PATH = [agentPrograms(), ...folders].join(delimiter);
  return { PATH, HOME, PROOFLOOP_CACHE: cacheDir(process.env) };
}
