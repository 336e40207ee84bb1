import { isRecord } from '#common';
import { keysIn, splitByKeys, type KeyedFormat, type KeyPath, type Table } from './keyed-parts';
import { isRunnerName, UNTOUCHED, wholeFile, type MixedFile, type Split } from './mixed-file';
import { parseJson } from '../../files';

const RUNNER_KEYS = ['jest', 'vitest', 'mocha', 'ava', 'tap', 'jasmine', 'c8', 'nyc', 'babel'];
const TOOL_KEYS = { eslint: 'eslintConfig', prettier: 'prettier' };
const DEPENDENCIES = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
];
const OVERRIDES = [
  ['overrides'],
  ['resolutions'],
  ['pnpm', 'overrides'],
  ['pnpm', 'patchedDependencies'],
];

export function isPlaceholderScript(script: unknown): boolean {
  return typeof script === 'string' && /^echo .*no test specified/i.test(script);
}

const packageJson: KeyedFormat = {
  parse: parseJson,
  stringify: (table) => `${JSON.stringify(table, null, 2)}\n`,
  isPlaceholder: isPlaceholderScript,
  judgeKeys: (table, { tools }) => [
    ...keysIn(table, ['scripts']),
    ...RUNNER_KEYS.map((key) => [key]),
    ...Object.entries(TOOL_KEYS).flatMap(([tool, key]) => (tools.has(tool) ? [[key]] : [])),
    ...DEPENDENCIES.flatMap((key) =>
      keysIn(table, [key], (name, spec) => isRunnerName(name) && isElsewhere(spec)),
    ),
    ...OVERRIDES.flatMap((key) => keysIn(table, key, overridesRunner)),
    ...impostorKeys(table),
  ],
};

export function splitPackageJson(file: MixedFile): Split {
  return splitByKeys(packageJson, file);
}

/** A lock file can swap the runner's package while package.json still names an ordinary version. */
export function splitPackageLock(file: MixedFile): Split {
  const known = new Set(swappedRunners(file.before));
  return swappedRunners(file.after).every((entry) => known.has(entry))
    ? UNTOUCHED
    : wholeFile(file);
}

function swappedRunners(text: string | undefined): string[] {
  const lock = parseJson(text);
  const packages = isRecord(lock) && isRecord(lock.packages) ? lock.packages : {};
  return Object.entries(packages).flatMap(([folder, entry]) => {
    const name = folder.split('node_modules/').slice(1).pop();
    if (!name || !isRunnerName(name) || !isRecord(entry)) return [];
    const { resolved } = entry;
    if (typeof resolved !== 'string') return [];
    const published = /^https?:/.test(resolved) && decodeSlash(resolved).includes(`/${name}/`);
    return published ? [] : [`${name} ${resolved}`];
  });
}

function decodeSlash(url: string): string {
  return url.replace(/%2f/gi, '/');
}

/** A path, alias, URL or repository, where a version or a range would be. */
function isElsewhere(spec: unknown): boolean {
  if (isRecord(spec)) return Object.values(spec).some(isElsewhere);
  return typeof spec === 'string' && /[:/]|^\.|\.t(ar\.)?gz$/.test(spec.replace(/^catalog:/, ''));
}

function overridesRunner(selector: string, spec: unknown): boolean {
  const names = selector.match(/(?:@[\w.-]+\/)?[\w.-]+/g) ?? [];
  if (names.some(isRunnerName)) return isElsewhere(spec);
  return (
    isRecord(spec) && Object.entries(spec).some(([name, inner]) => overridesRunner(name, inner))
  );
}

/** A local package that takes a runner's name, or installs a program under it. */
function impostorKeys(table: Table): KeyPath[] {
  const { name, bin } = table;
  const own = typeof name === 'string' ? name : '';
  const asProgram = typeof bin === 'string' && isRunnerName(own.replace(/^@.*\//, ''));
  return [
    ...keysIn(table, ['bin'], isRunnerName),
    ...(isRunnerName(own) ? [['name']] : []),
    ...(asProgram ? [['bin']] : []),
  ];
}
