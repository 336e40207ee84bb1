import { unique } from '#common';
import { type Command, type Env, SandboxError } from './sandbox';

const DEFAULTS = {
  LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
  TERM: 'dumb',
  GIT_TERMINAL_PROMPT: '0',
  NO_UPDATE_NOTIFIER: '1',
  npm_config_update_notifier: 'false',
  npm_config_fund: 'false',
  npm_config_audit: 'false',
  COREPACK_ENABLE_DOWNLOAD_PROMPT: '0',
  PIP_DISABLE_PIP_VERSION_CHECK: '1',
  PIP_NO_INPUT: '1',
  RUSTUP_AUTO_INSTALL: '0',
};

export interface Surroundings {
  home: string;
  tmp: string;
  path: string[];
  variables: Record<string, string>;
}

/** All that a command finds in its environment. */
export function environmentOf(command: Command, around: Surroundings): Record<string, string> {
  // `pip install` falls back to the home when the interpreter's own folder is read-only.
  const path = [...(command.path ?? []), `${around.home}/.local/bin`, ...around.path];
  const env = {
    ...DEFAULTS,
    PATH: unique(path).join(':'),
    HOME: around.home,
    TMPDIR: around.tmp,
    CARGO_HOME: `${around.home}/.cargo`,
    ...around.variables,
    ...command.env,
  };
  for (const [name, value] of Object.entries(env)) {
    if (!/^[^=\0]+$/.test(name) || value.includes('\0')) {
      throw new SandboxError(`${JSON.stringify(name)} cannot be set: bad name, or a NUL byte.`);
    }
  }
  return env;
}

/** Those of the named variables that are set. */
export function pick(env: Env, names: string[]): Record<string, string> {
  return Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}
