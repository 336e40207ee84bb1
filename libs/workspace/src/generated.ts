/** Where package managers keep other people's code. A star stands for the start of a name. */
const PACKAGES = [
  'node_modules',
  '.venv',
  '*.egg-info',
  '.pnpm-store',
  '.pnp.cjs',
  '.pnp.loader.mjs',
  '.yarn/cache',
  '.yarn/unplugged',
  '.yarn/install-state.gz',
];
const CACHES = ['__pycache__', '*.pyc', '.pytest_cache', '.mypy_cache', '.ruff_cache', '.tox'];

function matcher(names: string[]): (path: string) => boolean {
  const choices = names.map((name) => name.replaceAll('.', '\\.').replace('*', '[^/]*'));
  const pattern = new RegExp(`(^|/)(${choices.join('|')})$`);
  return (path) => pattern.test(path);
}

export const isPackages = matcher(PACKAGES);
export const isCache = matcher(CACHES);

export const EXCLUDE_FILE = '.git/info/exclude';

/** Keeps `git status` and `git add` in a workspace quiet about what a snapshot leaves out. */
export function excludeRules(produced: string[] = []): string {
  const exact = produced.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&').replace(/\n/g, '?')}`);
  return `${[...PACKAGES, ...CACHES, ...exact].join('\n')}\n`;
}
