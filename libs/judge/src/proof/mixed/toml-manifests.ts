import { parse, stringify } from 'smol-toml';
import { isRecord } from '#common';
import {
  keysIn,
  splitByKeys,
  valueAt,
  type KeyedFormat,
  type KeyPath,
  type Table,
} from './keyed-parts';
import { isRunnerName, type MixedFile, type Split } from './mixed-file';

/** A requirement that takes the runner from a path or a URL. */
export const SWAPPED_RUNNER =
  /^(pytest|pluggy)(\[[^\]]*\])?\s*@|#egg=(pytest|pluggy)$|^(-e +)?\.{0,2}\/(\S*\/)?(pytest|pluggy)(-\d\S*|\/)?$/i;
export const PYTHON_LINTERS = ['ruff', 'mypy', 'pyright', 'flake8', 'pylint', 'black', 'isort'];

function toml(judgeKeys: KeyedFormat['judgeKeys']): (file: MixedFile) => Split {
  const format: KeyedFormat = {
    // Integers and floats must come back as what they were.
    parse: (text) => parse(text, { integersAsBigInt: true }),
    stringify: (table) => stringify(table, { numbersAsFloat: true }),
    judgeKeys,
  };
  return (file) => splitByKeys(format, file);
}

export const splitPyproject = toml((table, { tools }) => [
  ...keysIn(table, ['tool'], (name) => /^(pytest|tox$|coverage$)/.test(name)),
  ...PYTHON_LINTERS.filter((tool) => tools.has(tool)).map((tool) => ['tool', tool]),
  ['build-system', 'backend-path'],
  ['project', 'entry-points', 'pytest11'],
  ['tool', 'poetry', 'plugins', 'pytest11'],
  ...keysIn(table, ['project', 'scripts'], isRunnerName),
  ...keysIn(table, ['tool', 'poetry', 'scripts'], isRunnerName),
  ...keysIn(
    table,
    ['project'],
    (key, value) => key === 'name' && /^(pytest|pluggy)$/i.test(String(value)),
  ),
  ...keysIn(table, ['tool', 'uv', 'sources'], isRunnerName),
  ...swappedRequirements(table, []),
]);

export const splitCargoToml = toml((table) => [
  ['test'],
  ['package', 'autotests'],
  ['profile', 'test'],
  ['profile', 'dev', 'debug-assertions'],
  ['workspace', 'default-members'],
  ...['test', 'doctest', 'harness'].map((key) => ['lib', key]),
  ...keysIn(
    table,
    [],
    (key, targets) => key === 'bin' && Array.isArray(targets) && targets.some(hidesTests),
  ),
]);

function hidesTests(target: unknown): boolean {
  return isRecord(target) && (target.test === false || target.harness === false);
}

function swappedRequirements(root: Table, key: KeyPath): KeyPath[] {
  const value = valueAt(root, key);
  if (Array.isArray(value)) {
    return value.some((item) => typeof item === 'string' && SWAPPED_RUNNER.test(item)) ? [key] : [];
  }
  if (!isRecord(value) || key.length > 6) return [];
  if (key.at(-1) === 'pytest' && ['path', 'git', 'url'].some((source) => source in value))
    return [key];
  return Object.keys(value).flatMap((name) => swappedRequirements(root, [...key, name]));
}
