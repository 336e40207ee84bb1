import { outputLines } from '../lines';
import { cargo } from './formats/cargo';
import { go } from './formats/go';
import { jestReport } from './formats/jest';
import { junit } from './formats/junit';
import { mocha } from './formats/mocha';
import { nodeSpec } from './formats/node-spec';
import { pytest } from './formats/pytest';
import { surefire } from './formats/surefire';
import { tap } from './formats/tap';
import { unittest } from './formats/unittest';
import { vitest } from './formats/vitest';
import { addCounts, type TestReport } from './report';

const FORMATS = [tap, nodeSpec, pytest, unittest, jestReport, vitest, mocha, go, cargo, surefire];

/**
 * Makes runners name their passing tests, and leaves their verdicts and summaries as they are.
 * `-rap` is pytest's `-rA` without the captured output of passing tests. `-test.v` is known to
 * `go test` alone, where `-v` would also make `go build` and `go run` talk.
 */
export const REPORT_ENV: Readonly<Record<string, string>> = {
  PYTEST_ADDOPTS: '-rap',
  GOFLAGS: '-test.v=true',
};

/** All the test reports in a check's merged output, as one. */
export function parseTestReport(output: string): TestReport | undefined {
  const lines = outputLines(output);
  const printed = FORMATS.flatMap((format) => format(lines) ?? []);
  // XML printed after a runner's own report tells of the same tests.
  const reports = printed.length > 0 ? printed : [junit(output) ?? []].flat();
  if (reports.length === 0) return undefined;
  return {
    tests: reports.flatMap((each) => each.tests),
    counts: addCounts(reports.map((each) => each.counts)),
    loadFailures: reports.flatMap((each) => each.loadFailures),
    wholeFiles: reports.flatMap((each) => each.wholeFiles),
    finished: reports.every((each) => each.finished),
    quiet: reports.some((each) => each.quiet),
    filtered: reports.some((each) => each.filtered),
  };
}
