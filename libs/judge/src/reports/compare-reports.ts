import { posix } from 'node:path';
import { clip, groupBy, plural, unique } from '#common';
import { tally, type TestReport } from './report';

export interface ReportContext {
  /** Those of the candidate's `wholeFiles` that declare no tests, and so have none to report. */
  plainScripts?: string[];
  /** The command starts a runner that always prints a report, whatever the base did. */
  reportExpected?: boolean;
}

/** Why a run that exited 0 is still no pass, if it is not. */
export function reportProblem(
  base: TestReport | undefined,
  candidate: TestReport | undefined,
  context: ReportContext = {},
): string | undefined {
  if (!candidate) {
    const expected = base ? !base.quiet : context.reportExpected;
    return expected ? 'The check exited 0 without printing its test report.' : undefined;
  }
  if (!candidate.finished) return 'The check exited 0 before its test run had finished.';
  if (candidate.counts.failed + candidate.loadFailures.length > 0) {
    const names = failedTests(candidate);
    return `The check exited 0, but its report shows failures${names[0] ? `: ${list(names)}` : ''}.`;
  }
  // Without -v, all that `go test` says of a passing package is "ok".
  if (base ? base.quiet : candidate.quiet) return undefined;

  const plain = new Set(context.plainScripts?.map(fileKey));
  return (
    (base && unpassed(base, candidate)) ??
    silentFiles(base, candidate, context.plainScripts && plain) ??
    (base && unloaded(base, candidate, plain)) ??
    tooFew(base, candidate, plain)
  );
}

/** Tests and files that fail on the candidate and did not on the base. */
export function newlyFailing(
  base: TestReport | undefined,
  candidate: TestReport | undefined,
): string[] {
  if (!candidate) return [];
  const known = groupBy(base ? named(base, 'failed') : [], steady);
  const broken = new Set(base?.loadFailures.map(fileKey));
  const fresh = [
    // A test whose file did not load on the base was failing there too.
    ...named(candidate, 'failed').filter(
      (name) => !known.get(steady(name))?.pop() && !broken.has(fileKey(ownerOf(name))),
    ),
    ...candidate.loadFailures.filter((file) => !broken.has(fileKey(file))),
  ];
  const more = candidate.counts.failed - (base?.counts.failed ?? 0);
  const unnamed = candidate.counts.failed > named(candidate, 'failed').length;
  return fresh.length === 0 && unnamed && more > 0 ? [plural(more, 'unnamed test')] : unique(fresh);
}

export function failedTests(report: TestReport | undefined): string[] {
  return report ? unique([...named(report, 'failed'), ...report.loadFailures]) : [];
}

function unpassed(base: TestReport, candidate: TestReport): string | undefined {
  const passed = groupBy(named(candidate, 'passed'), steady);
  // A test that failed before it reached its subtests is now their parent.
  const parents = new Set([...passed.keys()].flatMap(ancestors));
  const open = named(base, 'failed').filter(
    (name) => !passed.get(steady(name))?.pop() && !parents.has(steady(name)),
  );
  const skips = new Set(named(candidate, 'skipped').map(steady));
  const skipped = open.filter((name) => skips.has(steady(name)));
  if (skipped.length > 0) return `Tests that failed on the base are now skipped: ${list(skipped)}.`;
  return open.length > 0 && namesEveryPass(candidate)
    ? `Tests that failed on the base are now skipped or missing: ${list(open)}.`
    : undefined;
}

/** A file that declares tests and reports none was stopped before it could. */
function silentFiles(
  base: TestReport | undefined,
  candidate: TestReport,
  plain: Set<string> | undefined,
): string | undefined {
  const broken = new Set(base?.loadFailures.map(fileKey));
  const alwaysSilent = new Set(base?.wholeFiles.map(fileKey));
  const silent = candidate.wholeFiles.filter((file) => {
    const key = fileKey(file);
    return !plain?.has(key) && !alwaysSilent.has(key) && (plain ?? broken.has(key));
  });
  return silent.length > 0
    ? `No test was reported by ${list(silent.map(fileKey))}: a result for a whole file is not a test.`
    : undefined;
}

function unloaded(base: TestReport, candidate: TestReport, plain: Set<string>): string | undefined {
  const files = base.loadFailures.filter((file) => !plain.has(fileKey(file)));
  const owners = new Set(named(candidate, 'passed').map(ownerOf));
  // Only pytest names the file of every test; for the others, the count must show the gain.
  const byFile =
    namesEveryPass(candidate) &&
    !candidate.filtered &&
    [...owners].some((owner) => owner.endsWith('.py'));
  const grew = candidate.counts.passed > base.counts.passed || isTeardown(base);
  const empty = files.filter((file) =>
    byFile && file.endsWith('.py') ? !owners.has(file) : !grew,
  );
  return empty.length > 0
    ? `No passing test was reported by ${list(empty.map(fileKey))}, which failed to load on the base.`
    : undefined;
}

/** A suite that failed in a closing hook had already run its tests, so none are to be gained. */
function isTeardown(base: TestReport): boolean {
  return base.loadFailures.every((name) =>
    /"after (all|each)" hook|\btearDown(Class|Module)\b/.test(name),
  );
}

function tooFew(
  base: TestReport | undefined,
  candidate: TestReport,
  plain: Set<string>,
): string | undefined {
  const { passed } = candidate.counts;
  const scripts = candidate.wholeFiles.some((file) => plain.has(fileKey(file)));
  if (passed === 0 && !scripts)
    return 'The check exited 0, but no test passed: zero tests is not a pass.';
  const ran = base ? base.counts.passed + base.counts.failed : 0;
  return passed < ran
    ? `Only ${plural(passed, 'test')} passed, where the base ran ${ran}.`
    : undefined;
}

function named(report: TestReport, status: string): string[] {
  return report.tests.filter((test) => test.status === status).map(({ name }) => name);
}

function namesEveryPass({ tests, counts }: TestReport): boolean {
  return counts.passed > 0 && tally(tests).passed >= counts.passed;
}

/** A name without what differs between two runs of one test: temporary paths, ports, ids, times. */
function steady(name: string): string {
  return name.replace(
    /\/tmp\/\S+|0x[\da-f]+|\b[\da-f]{8}-[\da-f-]{27}|\d{4}-\d\d-\d\dT\S+|\d{5,}/g,
    '#',
  );
}

function ancestors(name: string): string[] {
  return [...name.matchAll(/ > /g)].slice(0, 10).map(({ index }) => name.slice(0, index));
}

function ownerOf(name: string): string {
  return name.split(/::| > /, 1)[0] ?? name;
}

/** Each run has its own copy of the tree, so absolute paths agree only in their ends. */
function fileKey(file: string): string {
  return file.startsWith('/') ? posix.basename(file) : file;
}

function list(names: string[]): string {
  const shown = names.slice(0, 5).map((name) => clip(name, 120));
  return shown.join(', ') + (names.length > 5 ? ` and ${names.length - 5} more` : '');
}
