import { parse } from 'smol-toml';
import { isRecord } from '#common';

/** What detection sees of one folder. Paths are relative to it. */
export interface Project {
  paths: string[];
  /** The text of a manifest or lock file. */
  text: (path: string) => string | undefined;
}

/** Shell commands that install one ecosystem's dependencies, and what later commands then need. */
export interface Recipe {
  /** Makes sure of the package manager. It is left out of what the user is shown. */
  prepare: string;
  steps: string[];
  env?: Record<string, string>;
  /** Folders of programs. */
  path?: string[];
}

/** A step that fails with a clear message when a program is not installed. */
export function need(program: string): string {
  const message = `${program} is not installed where Proofloop runs. Install it, or give the Seed a setup command.`;
  return `{ command -v ${program} >/dev/null || { echo '${message}' >&2; exit 127; }; }`;
}

/** The table at these keys, or an empty one. */
export function table(value: unknown, ...keys: string[]): Record<string, unknown> {
  const found = keys.reduce((outer, key) => (isRecord(outer) ? outer[key] : undefined), value);
  return isRecord(found) ? found : {};
}

/** Undefined for a manifest that does not parse, which its own tool will explain better. */
export function parseManifest(text: string, format: 'json' | 'toml'): unknown {
  try {
    const body = text.replace(/^\uFEFF/, '');
    return format === 'json' ? JSON.parse(body) : parse(body);
  } catch {
    return undefined;
  }
}
