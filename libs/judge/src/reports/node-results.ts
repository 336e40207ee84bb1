import { isCheckNamed, isTestFile } from '../proof/test-files';
import { report, type TestReport, type TestResult } from './report';

/** node:test reports a file that ran no test as if it were a test named by the file's path. */
export function withoutFileResults(results: TestResult[], finished: boolean): TestReport {
  const files = (status: string): string[] =>
    results.filter((each) => each.status === status && isFile(each)).map(({ name }) => name);
  return report({
    tests: results.filter((each) => !isFile(each)),
    loadFailures: files('failed'),
    wholeFiles: files('passed'),
    finished,
  });
}

function isFile({ name }: TestResult): boolean {
  if (!/\.[cm]?[jt]sx?$/.test(name) || name.includes(' > ')) return false;
  return name.startsWith('/') || (!name.includes(' ') && (isTestFile(name) || isCheckNamed(name)));
}
