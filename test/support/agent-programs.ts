import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

const folder = join(__dirname, '..', 'agents');
const bootstrap = require.resolve('../../tools/bootstrap.js');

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
