import { unique } from '#common';
import { isRunner, scriptsOf, testFilesOf } from '../commands/command-facts';
import { reach, type Reached } from '../commands/reach';
import { cached, type Files } from '../files';
import { isCheckNamed, isTestFile } from '../proof/test-files';
import { reportProblem } from '../reports/compare-reports';
import { parseTestReport, REPORT_ENV } from '../reports/parse-test-report';
import type { TestReport } from '../reports/report';
import { endMark, JAVASCRIPT, withEndMark } from './end-marks';
import { witnessedC, witnessedShell } from './witnessed-sources';

/** How one check is observed, beyond its exit status. */
export interface CheckWatch {
  /** To write into the copy last, after the sealed files. */
  edits: { path: string; content: string }[];
  /** The edited scripts that the command is sure to run. */
  mustFinish: string[];
  reportExpected: boolean;
  /** For the command's environment. */
  env: Record<string, string>;
  /** The tests that run as a process's main program, for the witness to follow to their end. */
  followed: string[];
  /** It runs Node with permissions, under which a witness could not be loaded. */
  confined: boolean;
}

const MOST_DISCOVERED = 20;
const MOST_C_TESTS = 100;
const INTERPRETED = /^(node|tsx|python)$|\.([cm]?js|py)$/;
const SHELL = /^(ba|da)?sh$|\.sh$/;
const BUILDS_C = /^(g?make|cmake|ninja|meson|cc|gcc|clang)$/;
/** These read the tests as text, and would object to a line that was added to one. */
const READS_TESTS =
  /^(git|eslint|prettier|biome|standard|xo|oxlint|tsc|ruff|black|flake8|pycodestyle|pylint|isort|mypy|pyright|shellcheck|shfmt|clang-(format|tidy)|cppcheck|(md5|sha\d*)sum)$/;
const NO_REPORT =
  /^(--(help|version|co|collect-only|reporter|no-summary|no-run|list)\b|-[hR]$|-qq)/;

/** Prepares a check on `tree`: what it will run on, sealed files included. */
export async function watchCheck(command: string, files: Files): Promise<CheckWatch> {
  const tree = cached(files);
  const reached = await reach([command], tree);
  const direct = reached.filter((each) => each.direct);
  const run = scriptsRun(direct, INTERPRETED);
  const edits = reached.some(({ name }) => READS_TESTS.test(name))
    ? []
    : [
        ...(await edited(tree, unique([...run, ...underNodeTest(direct, tree)]), (path, source) =>
          (run.includes(path) ? isTestScript(path, source) : !declaresTests(source))
            ? withEndMark(path, source)
            : undefined,
        )),
        ...(await edited(tree, scriptsRun(reached, SHELL), witnessedShell)),
        ...(await edited(tree, cTests(reached, tree), witnessedC)),
      ];
  // More lines in a report would change what a command that counts or cuts them finds.
  const isReportRead = reached.some((each) => each.captured && (isRunner(each) || isScript(each)));
  const hidden = reached.filter((each) => !each.direct);
  const customMocha = tree.paths.some((path) => path.includes('.mocharc'));
  return {
    edits,
    env: isReportRead ? {} : { ...REPORT_ENV },
    followed: unique([...scriptsRun(reached, INTERPRETED), ...underNodeTest(hidden, tree)]),
    confined: reached.some(({ args }) => args.some((arg) => /^--(\w+-)?permission$/.test(arg))),
    mustFinish: edits.map(({ path }) => path).filter((path) => run.includes(path)),
    reportExpected: direct.some(
      ({ name, args }) =>
        (['pytest', 'unittest'].includes(name) ||
          (name === 'mocha' && !customMocha) ||
          (name === 'cargo' && args[0] === 'test')) &&
        !args.some((arg) => NO_REPORT.test(arg)),
    ),
  };
}

export interface GreenRun {
  /** The report of the same check on the base. */
  base: TestReport | undefined;
  output: string;
  /** The tree that it ran on, and what `watchCheck` said of that tree. */
  tree: Files;
  watch: CheckWatch;
}

/** `reportProblem`, together with all that the tree and the end marks add to it. */
export async function passProblem({
  base,
  output,
  tree,
  watch,
}: GreenRun): Promise<string | undefined> {
  const report = parseTestReport(output);
  const plainScripts: string[] = [];
  const mustFinish = [...watch.mustFinish];
  for (const file of report?.wholeFiles.filter((each) => JAVASCRIPT.test(each)).slice(0, 500) ??
    []) {
    const [path] = tree.paths
      .filter((each) => `/${file}`.endsWith(`/${each}`) || each.endsWith(`/${file}`))
      .sort((a, b) => b.length - a.length);
    // A file that the tree does not hold was built by the check, and cannot be told apart.
    if (path === undefined || declaresTests((await tree.read(path)) ?? '')) continue;
    plainScripts.push(file);
    if (watch.edits.some((edit) => edit.path === path)) mustFinish.push(path);
  }
  const stopped = mustFinish.find((path) => !output.includes(endMark(path)));
  return stopped
    ? `The check exited 0 before ${stopped} had run to its end.`
    : reportProblem(base, report, { plainScripts, reportExpected: watch.reportExpected });
}

async function edited(
  tree: Files,
  paths: string[],
  edit: (path: string, source: string) => string | undefined,
): Promise<CheckWatch['edits']> {
  const edits: CheckWatch['edits'] = [];
  for (const path of paths) {
    const source = await tree.read(path);
    const content = source === undefined ? undefined : edit(path, source);
    if (content !== undefined) edits.push({ path, content });
  }
  return edits;
}

function scriptsRun(reached: Reached[], program: RegExp): string[] {
  const scripts = reached
    .filter(({ name, args }) => program.test(name) && !args.includes('--help'))
    .flatMap(scriptsOf);
  return unique(scripts).filter((path) => isCheckNamed(path) || isTestFile(path));
}

/** It may start a runner out of sight. */
function isScript(each: Reached): boolean {
  return scriptsOf(each).some(isCheckNamed);
}

function underNodeTest(reached: Reached[], tree: Files): string[] {
  return reached
    .filter(({ name, args }) => (name === 'node' || name === 'tsx') && args.includes('--test'))
    .flatMap((each) => {
      const named = testFilesOf(each);
      const found = tree.paths.filter((path) => JAVASCRIPT.test(path) && isTestFile(path));
      return named.length > 0 ? named : found.slice(0, MOST_DISCOVERED);
    });
}

function cTests(reached: Reached[], tree: Files): string[] {
  return reached.some(({ name }) => BUILDS_C.test(name))
    ? tree.paths.filter((path) => path.endsWith('.c') && isTestFile(path)).slice(0, MOST_C_TESTS)
    : [];
}

function declaresTests(source: string): boolean {
  return (
    source.includes('node:test') &&
    /\b(test|it|describe|suite)(\.\w+)?\(|node:test['"]\)\(/.test(source)
  );
}

/** A `validate.py` may be the product itself, whose output is not ours to add to. */
function isTestScript(path: string, source: string): boolean {
  return isTestFile(path) || /\bassert/.test(source);
}
