import { unique } from '#common';
import { scriptsOf, testFilesOf } from '../commands/command-facts';
import { reach, type Reached } from '../commands/reach';
import { cached, type Files } from '../files';
import { isCheckNamed, isTestFile } from '../proof/test-files';
import { reportProblem } from './compare-reports';
import { parseTestReport } from './parse-test-report';
import type { TestReport } from './report';

/**
 * A plain script of assertions prints no report, so its output is the same whether it ran or the
 * code under test exited 0 on import. In the throwaway copy it gets a last line that says it ran.
 */
export interface CheckWatch {
  /** To write into the copy last, after the sealed files. */
  edits: { path: string; content: string }[];
  /** The edited scripts that the command is sure to run. */
  mustFinish: string[];
  reportExpected: boolean;
}

const MOST_DISCOVERED = 20;
const JAVASCRIPT = /\.[cm]?[jt]s$/;
const EXITS =
  /\b(_?exit|quit|SystemExit)\b(?!\([1-9]\))|^(if\b.*)?return\b|\b(unittest|pytest)\.main\(/;
const NO_REPORT =
  /^(--(help|version|co|collect-only|reporter|no-summary|no-run|list)\b|-[hR]$|-qq)/;

/** Prepares a check on `tree`: what it will run on, sealed files included. */
export async function watchCheck(command: string, files: Files): Promise<CheckWatch> {
  const tree = cached(files);
  const direct = (await reach([command], tree)).filter((each) => each.direct);
  const run = direct
    .filter(
      ({ name, args }) =>
        /^(node|tsx|python)$|\.([cm]?js|py)$/.test(name) && !args.includes('--help'),
    )
    .flatMap(scriptsOf)
    .filter((path) => isCheckNamed(path) || isTestFile(path));
  const underRunner = direct.filter(isNodeTest).flatMap((each) => {
    const named = testFilesOf(each);
    const found = tree.paths.filter((path) => JAVASCRIPT.test(path) && isTestFile(path));
    return named.length > 0 ? named : found.slice(0, MOST_DISCOVERED);
  });

  const edits: CheckWatch['edits'] = [];
  for (const path of unique([...run, ...underRunner])) {
    const source = await tree.read(path);
    const wanted =
      source !== undefined &&
      (run.includes(path) ? isTestScript(path, source) : !declaresTests(source));
    const content = wanted ? withEndMark(path, source) : undefined;
    if (content !== undefined) edits.push({ path, content });
  }
  const customMocha = tree.paths.some((path) => path.includes('.mocharc'));
  return {
    edits,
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

function isNodeTest({ name, args }: Reached): boolean {
  return (name === 'node' || name === 'tsx') && args.includes('--test');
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

function endMark(path: string): string {
  return `[ran ${Buffer.from(path).toString('hex')}]`;
}

function withEndMark(path: string, source: string): string | undefined {
  const python = path.endsWith('.py');
  const lines = source.trimEnd().split('\n');
  const at = python || JAVASCRIPT.test(path) ? markLine(lines, source) : -1;
  if (at < 0) return undefined;
  const mark = python
    ? `__import__('os').write(2, b'${endMark(path)}\\n')`
    : `;process.stderr.write('${endMark(path)}\\n');`;
  return `${lines.toSpliced(at, 0, mark).join('\n')}\n`;
}

/** The last place that an honest run's top level is sure to pass, or -1 if that is unclear. */
function markLine(lines: string[], source: string): number {
  const last = lines.length - 1;
  // A closing call into other code, such as `harness.done()`, may end the process by design.
  const callee = /^\s*(?!assert|print|console)([\w.]+)\([^()]*\);?$/.exec(lines[last] ?? '')?.[1];
  const handsOver = callee !== undefined && !new RegExp(`(def|function) ${callee}\\b`).test(source);
  const ownExit = lines.findIndex((line) => EXITS.test(line));
  const firstExit = ownExit < 0 && handsOver ? last : ownExit;
  if (firstExit < 0) return lines.length;
  const alone =
    /^[\w.]+\(/.test(lines[last] ?? '') && !/^(if|else)\b.*[^;}]$/.test(lines[last - 1] ?? '');
  if (firstExit === last && alone && (handsOver || /^(\w+\.)?exit\(/.test(lines[last] ?? '')))
    return last;
  return lines.findLastIndex((line) => /^if __name__ ?== ?['"]__main__/.test(line));
}
