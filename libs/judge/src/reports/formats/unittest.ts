import { unique } from '#common';
import { matches, onePerName, report, tally, type ReportFormat, type TestResult } from '../report';

const FIXTURE = /^(setUp|tearDown)(Class|Module)$/;

export const unittest: ReportFormat = (lines) => {
  let [runs, ran, skipped, broken] = [0, 0, 0, 0];
  for (const [at, line] of lines.entries()) {
    const count = /^Ran (\d+) tests? in \d+\.\d+s$/.exec(line)?.[1];
    if (count === undefined) continue;
    // Buffered standard output can land between the two lines.
    const verdict = lines
      .slice(at + 1, at + 4)
      .find((next) => /^(OK|FAILED|NO TESTS RAN)\b/.test(next));
    const number = (key: string): number =>
      Number(new RegExp(`(?:\\(|, )${key}=(\\d+)`).exec(verdict ?? '')?.[1] ?? 0);
    runs += 1;
    ran += Number(count);
    skipped += number('skipped') + number('expected failures');
    broken += number('failures') + number('errors') + number('unexpected successes');
  }
  if (runs === 0) return undefined;

  const failures = matches(lines, /^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)/);
  const unloaded = failures.filter(([, owner]) => owner?.includes('._FailedTest'));
  const fixtures = failures.filter(([method = '']) => FIXTURE.test(method));
  const failed = failures
    .filter(([method = '', owner = '']) => isTest(method, owner))
    .map(([method = '', owner = '']): TestResult => ({
      name: id(method, owner),
      status: 'failed',
    }));
  const tests = onePerName([...verboseResults(lines), ...failed]);
  // `broken` counts each subtest, so the names are the better count.
  const failedCount = failures.length > 0 ? tally(tests).failed : Math.min(broken, ran);
  return report({
    tests,
    counts: {
      passed: Math.max(0, ran - unloaded.length - skipped - failedCount),
      failed: failedCount,
      skipped,
    },
    loadFailures: unique([
      ...unloaded.map(([module = '']) => module),
      ...fixtures.map(([method = '', owner = '']) => id(method, owner)),
    ]),
  });
};

/** With -v a test's outcome ends its line, or a later one if it has a docstring or prints. */
function verboseResults(lines: string[]): TestResult[] {
  const results: TestResult[] = [];
  let name: string | undefined;
  for (const line of lines) {
    const [, method, owner = ''] = /^(\w+) \((\w+\.[\w.]+)\)(?: \.\.\.|$)/.exec(line) ?? [];
    if (method) name = isTest(method, owner) ? id(method, owner) : undefined;
    const outcome = /(?:^|\.\.\. )(ok$|skipped ['"]|expected failure$)/.exec(line)?.[1];
    if (name && outcome) results.push({ name, status: outcome === 'ok' ? 'passed' : 'skipped' });
    if (outcome) name = undefined;
  }
  return results;
}

function isTest(method: string, owner: string): boolean {
  return !FIXTURE.test(method) && !owner.includes('._FailedTest');
}

/** Python 3.11 began to repeat the method after its class. */
function id(method: string, owner: string): string {
  return owner.endsWith(`.${method}`) ? owner : `${owner}.${method}`;
}
