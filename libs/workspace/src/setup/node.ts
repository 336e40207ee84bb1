import { need, parseManifest, type Project, type Recipe, table } from './project';

const DEPENDENCY_FIELDS = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
  'workspaces',
];
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];

// Every install here may update a stale lock file, since an agent may have edited only package.json.
export function nodeRecipe({ paths, text }: Project): Recipe | undefined {
  const source = text('package.json');
  if (source === undefined) return undefined;
  const parsed = parseManifest(source, 'json');
  const manifest = table(parsed);
  const wanted = DEPENDENCY_FIELDS.some((field) => Object.keys(manifest[field] ?? {}).length > 0);
  if (parsed !== undefined && !wanted && !paths.includes('pnpm-workspace.yaml')) return undefined;

  const [, named, version] =
    /^(npm|pnpm|yarn)@(\d+\.\d+\.\d+)/.exec(textOf(manifest.packageManager)) ?? [];
  const has = (...names: string[]): boolean => names.some((name) => paths.includes(name));
  const npmLock = has('package-lock.json', 'npm-shrinkwrap.json');
  if (named ? named === 'pnpm' : has('pnpm-lock.yaml', 'pnpm-workspace.yaml')) {
    const format = /^lockfileVersion: '?(\d+)/m.exec(text('pnpm-lock.yaml') ?? '')?.[1];
    const release = version ?? { '5': '7', '6': '8' }[format ?? ''] ?? '10';
    return {
      prepare: obtain('pnpm', `pnpm@${release}`),
      steps: ['pnpm install --no-frozen-lockfile'],
    };
  }
  if (named ? named === 'yarn' : has('yarn.lock') && !npmLock) {
    const modern = version
      ? !version.startsWith('1.')
      : /^__metadata:/m.test(text('yarn.lock') ?? '');
    const release = modern ? `@yarnpkg/cli-dist@${version ?? '4'}` : `yarn@${version ?? '1'}`;
    return {
      prepare: obtain('yarn', release),
      steps: ['YARN_ENABLE_IMMUTABLE_INSTALLS=false yarn install'],
    };
  }
  return { prepare: need('npm'), steps: [`npm install${npmLock ? '' : ' --no-package-lock'}`] };
}

/** Into the private home, where checks that call the manager find it too. */
function obtain(program: string, release: string): string {
  const install = `npm install --global --prefix "$HOME/.local" ${release}`;
  return `{ command -v ${program} >/dev/null || { ${need('npm')} && ${install}; }; }`;
}

/** Whether installing runs the project's own code, which may write anywhere. */
export function hasInstallScript(packageJson: string): boolean {
  const scripts = table(parseManifest(packageJson, 'json'), 'scripts');
  return INSTALL_SCRIPTS.some(
    (name) =>
      name in scripts && !/^(husky( install)?|npx only-allow \w+)$/.test(textOf(scripts[name])),
  );
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
