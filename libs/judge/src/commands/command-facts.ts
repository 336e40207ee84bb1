import { unique } from '#common';
import { repoPath } from '../files';
import { invocations, operands, SHELLS, type Invocation } from './invocations';

export interface CommandFacts {
  /** Programs started by bare name, without the shell's builtins. */
  programs: string[];
  /** Repository files that are run. */
  scripts: string[];
  /** Files named for a test runner. */
  testFiles: string[];
}

const BUILTINS = new Set(
  `. : [ [[ ]] alias break case command continue declare done echo esac eval exec exit export false
  fi for function hash kill let local printf pwd read readonly return set shift shopt source test
  time trap true type ulimit umask unset wait`.split(/\s+/),
);
const INTERPRETERS = new Set([
  ...SHELLS,
  ...'source . python node tsx ts-node bun deno ruby perl php java'.split(' '),
]);
const RUNNERS = new Set(
  'pytest py.test unittest nose2 jest vitest mocha ava tap tape jasmine bats rspec'.split(' '),
);
const SOURCE = /\.([cm]?[jt]sx?|py|go|rb|bats|sh)$/;
export const PRELOAD_OPTIONS = ['-r', '--require', '--import', '--loader', '--experimental-loader'];
const RUNNER_OPTIONS = [
  ...PRELOAD_OPTIONS.filter((option) => option !== '-r'),
  ...'-k -t -g -c -p --config --ignore --deselect --cov --exclude --test-reporter'.split(' '),
];

/** Where `setup` puts programs: inside the checkout, but no part of the repository. */
export const INSTALLED = /(^|\/)(node_modules|\.?venv)\//;

export function commandFacts(command: string): CommandFacts {
  const all = invocations(command);
  return {
    programs: unique(all.flatMap(programsOf)),
    scripts: unique(all.flatMap(scriptsOf)),
    testFiles: unique(all.flatMap(testFilesOf)),
  };
}

export function programsOf({ wrappers, program, isModule }: Invocation): string[] {
  return [...wrappers, ...(isModule ? [] : [program])].filter(
    (word) => /^\w[\w.+-]*$/.test(word) && !BUILTINS.has(word),
  );
}

export function isRunner({ name, args }: Invocation): boolean {
  if (name === 'node' || name === 'tsx') return args.includes('--test');
  if (['go', 'cargo', 'bun', 'deno', 'playwright'].includes(name)) return args[0] === 'test';
  return RUNNERS.has(name);
}

export function scriptsOf(invocation: Invocation): string[] {
  const { program, cwd } = invocation;
  const words = [...(program.includes('/') ? [program] : []), ...interpreted(invocation)];
  return words.flatMap((word) => repoPath(cwd, word) ?? []).filter((path) => !INSTALLED.test(path));
}

function interpreted(invocation: Invocation): string[] {
  const { name, args } = invocation;
  if (name === 'go' && args[0] === 'run')
    return args.filter((arg) => arg.endsWith('.go')).slice(0, 1);
  if (!INTERPRETERS.has(name) || isRunner(invocation)) return [];
  const valued = [...PRELOAD_OPTIONS, '-W', '-X', '-o', '-eo', '-euo', '-cp', '-classpath', '-jar'];
  const [script] = operands(args[0] === 'run' ? args.slice(1) : args, valued);
  if (script === undefined) return [];
  // These options take program text, or only look at a file's syntax.
  const notRun = SHELLS.has(name) ? /^-[ns]$/ : /^(-|-[cep]|-pe|--eval|--print|--check)$/;
  if (args.slice(0, args.indexOf(script)).some((arg) => notRun.test(arg))) return [];
  return name === 'java' && !script.endsWith('.java') ? [] : [script];
}

export function testFilesOf(invocation: Invocation): string[] {
  if (!isRunner(invocation)) return [];
  const { name, args, cwd } = invocation;
  if (name === 'unittest' && args[0] === 'discover') return [];
  const valued = name === 'pytest' ? RUNNER_OPTIONS : [...RUNNER_OPTIONS, '-r'];
  return operands(args, valued)
    .map((word) => (name === 'unittest' ? moduleFile(word) : word.replace(/::.*/s, '')))
    .filter((word) => SOURCE.test(word) && !/[*?{]/.test(word))
    .flatMap((word) => repoPath(cwd, word) ?? []);
}

/** `tests.test_a.Case.test_b` lives in tests/test_a.py; `tests` alone is taken for a package. */
function moduleFile(word: string): string {
  if (word.endsWith('.py')) return word;
  const parts = word.split('.');
  const firstClass = parts.findIndex((part) => /^[A-Z]/.test(part));
  const module = firstClass < 0 ? parts : parts.slice(0, firstClass);
  return firstClass > 0 || /^test_|_tests?$/.test(module.at(-1) ?? '')
    ? `${module.join('/')}.py`
    : '';
}
