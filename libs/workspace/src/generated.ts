/** Names under which package managers keep other people's code. */
const PACKAGES = [
  'node_modules',
  '.venv',
  '.pnpm-store',
  '*.egg-info',
  '.pnp.cjs',
  '.pnp.loader.mjs',
];
const CACHES = ['__pycache__', '*.pyc', '.pytest_cache', '.mypy_cache', '.ruff_cache', '.tox'];
const YARN_STATE = /(^|\/)\.yarn\/(cache|unplugged|install-state\.gz)$/;

function isNamed(path: string, patterns: string[]): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return patterns.some((each) =>
    each.startsWith('*') ? name.endsWith(each.slice(1)) : name === each,
  );
}

export function isPackages(path: string): boolean {
  return isNamed(path, PACKAGES) || YARN_STATE.test(path);
}

export function isCache(path: string): boolean {
  return isNamed(path, CACHES);
}

export const EXCLUDE_FILE = '.git/info/exclude';

/** Keeps `git status` and `git add` in a workspace quiet about what a snapshot leaves out. */
export function excludeRules(produced: string[] = []): string {
  const exact = produced.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&').replace(/\n/g, '?')}`);
  return `${[...PACKAGES, ...CACHES, ...exact].join('\n')}\n`;
}
