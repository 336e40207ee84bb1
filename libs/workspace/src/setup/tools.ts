import { unique } from '#common';
import type { Command, Places } from '#sandbox';

/** What commands need to use the installed dependencies. */
export interface Tools {
  env: Record<string, string>;
  /** Folders of programs, relative to the workspace. */
  path: string[];
}

/** Puts the project's own programs first on PATH. */
export function withTools(command: Command, { workspace }: Places, tools?: Tools): Command {
  const folders = unique(['.venv/bin', 'node_modules/.bin', ...(tools?.path ?? [])]);
  // Without this, cargo waits for a registry that it cannot reach instead of using its cache.
  const offline = command.network?.registries ? undefined : { CARGO_NET_OFFLINE: 'true' };
  return {
    ...command,
    path: [...folders.map((folder) => `${workspace}/${folder}`), ...(command.path ?? [])],
    env: { ...offline, ...tools?.env, ...command.env },
  };
}
