import { posix } from 'node:path';
import {
  INSTALLED,
  isRunner,
  PRELOAD_OPTIONS,
  scriptsOf,
  testFilesOf,
} from '../commands/command-facts';
import { optionValues } from '../commands/invocations';
import type { Reached } from '../commands/reach';
import { repoPath, type Tree } from '../files';
import { inTestFolder, isCheckNamed, isTestFile } from './test-files';

const RUNNER_CONFIG = [
  /^(conftest\.py|\.?pytest\.(ini|toml)|noxfile\.py|\.coveragerc|(site|user)customize\.py)$/,
  /^(jest|vitest|ava|playwright|cypress|babel|nyc)[.-]([\w-]+\.)?(config|setup|workspace)\.\w+$/,
  /^(karma\.conf|setupTests|jasmine|node\.config|\.pnpmfile|\.pnp)\.\w+$/,
  /^\.(mocha|babel|swc|tap|nyc|c8|npm|yarn)rc(\.\w+)?$/,
  /^(mocha\.opts|bunfig\.toml|go\.work|rust-toolchain(\.toml)?|nextest\.toml|\.rspec)$/,
  /^(mvnw|gradlew|junit-platform\.properties|testng\.xml|[Jj]ustfile|Taskfile\.ya?ml)$/,
];
const RUNNER_PATHS = [
  /(^|\/)(\.ouroboros\/mechanical\.toml|\.cargo\/config(\.toml)?)$/,
  /(^|\/)(\.mvn|gradle\/wrapper|\.yarn\/(releases|plugins)|site-packages)\//,
  /\.(dist|egg)-info\/entry_points\.txt$/,
  /(^|\/)patches\/@?(jest|vitest|mocha|chai|expect)\b[^/]*\.patch$/,
  /(^|\/)(java|kotlin)\/(org\/(junit|testng|assertj|hamcrest|opentest4j)|junit)\//,
  /(^|\/)META-INF\/services\/org\.(junit|testng)\./,
  /(^|\/)vendor\/github\.com\/stretchr\//,
];

/** What a linter or a type checker reads judges the work only when a check runs that program. */
const TOOL_CONFIG: Record<string, RegExp> = {
  eslint: /^(eslint\.config\.\w+|\.eslintrc(\.\w+)?|\.eslintignore)$/,
  prettier: /^(prettier\.config\.\w+|\.prettierrc(\.\w+)?|\.prettierignore)$/,
  biome: /^biome\.jsonc?$/,
  typecheck: /^tsconfig(\.[\w-]+)?\.json$/,
  vitest: /^vite\.config\.\w+$/,
  ruff: /^\.?ruff\.toml$/,
  mypy: /^\.?mypy\.ini$/,
  pyright: /^pyrightconfig\.json$/,
  flake8: /^\.flake8$/,
  pylint: /^\.?pylintrc$/,
  shellcheck: /^\.shellcheckrc$/,
  'golangci-lint': /^\.golangci\.\w+$/,
  clippy: /^\.?clippy\.toml$/,
};

/** Python looks in the working folder first, for the runner and for all that the runner imports. */
const RUNNER_MODULES = new Set(
  `pytest _pytest pluggy iniconfig unittest doctest nose2 sitecustomize usercustomize runpy argparse
  difflib fnmatch pprint traceback`.split(/\s+/),
);
const TEST_CODE = /assert|unittest|pytest|def test|node:test|\b(it|test|describe|expect)\(/;

/** Knows which whole files judge the work, given what the checks run. */
export class JudgeFiles {
  /** The programs that the checks start. */
  readonly tools = new Set<string>();
  private readonly run = new Set<string>();
  private readonly importRoots = new Set(['.', 'src']);
  private readonly makeTargets: Set<string>;

  constructor(
    reached: Reached[],
    private readonly base: Tree,
  ) {
    this.makeTargets = new Set(reached.flatMap(({ targets }) => targets));
    for (const each of reached) this.note(each);
  }

  async includes(path: string): Promise<boolean> {
    const name = posix.basename(path);
    if (this.run.has(path) || INSTALLED.test(`${path}/`) || inTestFolder(path)) return true;
    if (RUNNER_CONFIG.some((each) => each.test(name))) return true;
    if (RUNNER_PATHS.some((each) => each.test(path))) return true;
    if (
      Object.entries(TOOL_CONFIG).some(([tool, each]) => this.tools.has(tool) && each.test(name))
    ) {
      return true;
    }
    if (!this.base.has(path)) return isTestFile(path) || this.shadows(path);
    // `ab_test.py` may be a product's module; the base's text, which the agent did not write, tells.
    if (/[-_]test\.(py|[cm]?[jt]s)$/.test(name))
      return TEST_CODE.test((await this.base.read(path)) ?? '');
    return isTestFile(path);
  }

  /** Whether a new file would stand in for the runner, or run before it. */
  private shadows(path: string): boolean {
    const { dir, base: name } = posix.parse(path);
    if (name.endsWith('.pyc') || name === 'build.rs') return true;
    if (name.endsWith('.pth')) return !/model|weight|checkpoint|ckpt/i.test(path);
    // make skips a target when a file or folder of that name exists.
    if (this.makeTargets.has(path)) return true;
    if (this.makeTargets.has(dir) && isCheckNamed(dir)) return true;
    const module = /^(.*?)(?:\.py|\/__(?:init|main)__\.py)$/.exec(path)?.[1];
    if (module === undefined || !this.importRoots.has(posix.dirname(module))) return false;
    const top = posix.basename(module);
    return (
      RUNNER_MODULES.has(top) || (this.tools.has(top) && (top in TOOL_CONFIG || top === 'coverage'))
    );
  }

  private note(reached: Reached): void {
    const { name, args, cwd, via, wrappers, isModule, program } = reached;
    for (const tool of [name, ...wrappers]) this.tools.add(tool);
    if (name === 'tsc' && args.includes('--noEmit')) this.tools.add('typecheck');
    if (name === 'cargo' && args[0] === 'clippy') this.tools.add('clippy');

    const module = isModule ? [posix.join(cwd, `${program.replaceAll('.', '/')}.py`)] : [];
    const checks = [...scriptsOf(reached), ...module].filter(
      (path) => isCheckNamed(path) || isTestFile(path),
    );
    const runner = isRunner(reached);
    const options = runner ? [...PRELOAD_OPTIONS, '-c', '--config', '--test-reporter'] : [];
    const configs = optionValues(args, options).flatMap((word) => repoPath(cwd, word) ?? []);
    // Doctests and Go's file lists name the work itself.
    const namesWork =
      name === 'go' || args.some((arg) => /doctest|^related$|RelatedTests/.test(arg));
    const tests = namesWork ? [] : testFilesOf(reached);
    // A script that starts the tests decides the verdict, whatever it is called.
    const launchers = runner || checks.length > 0 ? via : [];
    for (const path of [...checks, ...configs, ...tests, ...launchers]) this.run.add(path);
    for (const folder of [cwd, ...checks.map((path) => posix.dirname(path))])
      this.importRoots.add(folder);
  }
}
