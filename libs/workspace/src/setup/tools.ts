import type { Command, Places } from '#sandbox';

/** Puts the project's own tools first on PATH. */
export function withTools(command: Command, { workspace }: Places): Command {
  // Without this, cargo waits for a registry that it cannot reach instead of using its cache.
  const offline = command.network?.registries ? undefined : { CARGO_NET_OFFLINE: 'true' };
  return {
    ...command,
    path: [`${workspace}/.venv/bin`, `${workspace}/node_modules/.bin`, ...(command.path ?? [])],
    env: { ...offline, ...command.env },
  };
}
