import { posix } from 'node:path';
import { isRecord } from '#common';
import { INSTALLED } from '../commands/command-facts';
import { parseJson, type Tree } from '../files';
import { makeLines, MAKEFILES } from '../proof/make-syntax';
import { isPlaceholderScript } from '../proof/mixed/javascript';
import { STEP_NAMES, type StepCommands } from './mechanical-file';

type Detector = (tree: Tree) => StepCommands | Promise<StepCommands>;

/** Commands for each ecosystem that the root holds. All of them work without a network. */
export async function detectCommands(tree: Tree): Promise<StepCommands> {
  const own = await make(tree);
  const found = await Promise.all(
    [javascript, python, go, rust, java].map(async (detect) => detect(tree)),
  );
  const commands: StepCommands = {};
  for (const name of STEP_NAMES) {
    // A Makefile's target is the project's own word on how a step is run.
    commands[name] = own[name] ?? all(found.flatMap((each) => each[name] ?? []));
  }
  return commands;
}

/** Runs every command even if one fails, so that an old failure cannot hide a new one. */
function all(commands: string[]): string | undefined {
  if (commands.length < 2) return commands[0];
  return `status=0; ${commands.map((command) => `${command} || status=$?; `).join('')}exit $status`;
}

const make: Detector = async (tree) => {
  const source = await tree.read(MAKEFILES.find((name) => tree.has(name)) ?? '');
  const targets = new Set(makeLines(source ?? '').flatMap((line) => line.targets));
  const first = (...names: string[]): string | undefined =>
    names.filter((name) => targets.has(name)).map((name) => `make ${name}`)[0];
  return {
    lint: first('lint'),
    build: first('build', 'all'),
    test: first('test', 'tests', 'check'),
    static: first('typecheck', 'static', 'vet'),
    coverage: first('coverage'),
  };
};

const NEVER_ENDS =
  /--watch(All)?(?![\w=-])|--watch(All)?=true|\bnodemon\b|\bvitest (watch|dev)\b|\b(tsc|mocha|ava|rollup|webpack)\b[^&|;]* -w\b/;

const javascript: Detector = async (tree) => {
  const manifest = parseJson(await tree.read('package.json'));
  const scripts = isRecord(manifest) && isRecord(manifest.scripts) ? manifest.scripts : {};
  const manager = tree.has('pnpm-lock.yaml') ? 'pnpm' : tree.has('yarn.lock') ? 'yarn' : 'npm';
  const first = (...names: string[]): string | undefined => {
    const usable = names.find((name) => {
      const script = scripts[name];
      return (
        typeof script === 'string' &&
        script.trim() &&
        !isPlaceholderScript(script) &&
        !NEVER_ENDS.test(script)
      );
    });
    // With CI set, vitest and react-scripts run once instead of watching.
    return usable && `CI=true ${manager} run ${usable}`;
  };
  const watched = typeof scripts.test === 'string' ? scripts.test : '';
  const once = /^jest [^&|;]*--watch/.test(watched)
    ? watched.replace(/ --watch(All)?(=true)?(?![\w-])/g, '')
    : /^vitest (watch|dev|--watch)$/.test(watched)
      ? 'vitest run'
      : undefined;
  return {
    lint: first('lint'),
    build: first('build'),
    test: first('test', 'test:ci', 'test:run', 'test:unit') ?? once,
    static: first('typecheck', 'type-check', 'check-types'),
    coverage: first('coverage', 'test:coverage', 'test:cov'),
  };
};

const python: Detector = async (tree) => {
  const tests = tree.paths.filter(
    (path) => /(^|\/)(test_[^/]*|[^/]*_test)\.py$/.test(path) && !INSTALLED.test(path),
  );
  const manifests = tree.paths.filter((path) =>
    /^(pyproject\.toml|setup\.(cfg|py)|tox\.ini|Pipfile|[^/]*requirements[^/]*\.txt)$/.test(path),
  );
  const declared = (await Promise.all(manifests.map((path) => tree.read(path)))).join('\n');
  const configured = (section: RegExp, ...files: string[]): boolean =>
    section.test(declared) || files.some((file) => tree.has(file));
  return {
    lint: configured(/^\[tool\.ruff/m, 'ruff.toml', '.ruff.toml')
      ? 'ruff check .'
      : configured(/^\[flake8\]/m, '.flake8')
        ? 'flake8 --extend-exclude .venv'
        : undefined,
    test: await pythonTests(tree, tests, configured(/pytest/, 'pytest.ini', 'conftest.py')),
    static: configured(/^\[(tool\.)?mypy\]/m, 'mypy.ini', '.mypy.ini') ? 'mypy .' : undefined,
  };
};

async function pythonTests(
  tree: Tree,
  tests: string[],
  usesPytest: boolean,
): Promise<string | undefined> {
  if (tree.has('manage.py') && !usesPytest) return 'python3 manage.py test';
  const [sample] = tests;
  if (sample === undefined) return undefined;
  // One file that does not import must not keep the others from running.
  const pytest = 'python3 -m pytest --continue-on-collection-errors';
  const source = usesPytest ? '' : ((await tree.read(sample)) ?? '');
  if (usesPytest || (/^\s*def test/m.test(source) && !source.includes('TestCase'))) return pytest;
  // Neither runner finds a test in a plain script, and both would call that a failure.
  if (!source.includes('TestCase')) return undefined;
  const folder = posix.dirname(sample);
  const start =
    folder === '.' || tree.has(`${folder}/__init__.py`) || !/^[\w/-]+$/.test(folder)
      ? ''
      : ` -s ${folder}`;
  const pattern = posix.basename(sample).startsWith('test') ? '' : " -p '*_test.py'";
  return `python3 -m unittest discover -v${start}${pattern}`;
}

const go: Detector = (tree) =>
  tree.has('go.mod')
    ? { build: 'go build ./...', test: 'go test ./...', static: 'go vet ./...' }
    : {};

const rust: Detector = (tree) =>
  tree.has('Cargo.toml')
    ? {
        build: 'cargo build --offline --workspace',
        test: 'cargo test --offline --workspace --no-fail-fast',
      }
    : {};

const java: Detector = (tree) => {
  if (tree.has('pom.xml')) return { build: 'mvn -B -o test-compile', test: 'mvn -B -o -fae test' };
  if (!tree.paths.some((path) => /^(build|settings)\.gradle(\.kts)?$/.test(path))) return {};
  const gradle = `${tree.has('gradlew') ? './gradlew' : 'gradle'} --offline --no-daemon`;
  return { build: `${gradle} assemble`, test: `${gradle} --continue test` };
};
