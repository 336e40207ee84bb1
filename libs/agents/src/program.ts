import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import type { Environment } from '#settings';

export interface Program {
  path: string;
  /** What a sandbox must show for it to run. */
  mounts: string[];
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/**
 * A package's program needs the packages beside it. Any other is shown alone, since its folder may
 * be the user's home, or hold the agent's own login.
 */
function mountsOf(path: string): string[] {
  return [/^.*?\/node_modules(?=\/)/.exec(path)?.[0] ?? path];
}

export function findProgram(name: string, env: Environment): Program | undefined {
  const expanded = env.HOME && name.startsWith('~/') ? join(env.HOME, name.slice(2)) : name;
  const candidates = name.includes('/')
    ? [expanded]
    : (env.PATH ?? '').split(delimiter).map((folder) => join(folder, name));
  // A relative entry would be found in whichever folder the worker was started in.
  const found = candidates.filter(isAbsolute).find(isProgram);
  if (!found) return undefined;
  const path = realpathSync(found);
  return { path, mounts: mountsOf(path) };
}
