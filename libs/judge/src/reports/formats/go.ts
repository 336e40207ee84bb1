import { report, type ReportFormat, type TestResult, type TestStatus } from '../report';

const PACKAGE = /^(ok {2}|FAIL|\? {3})\t(\S+)[\t ](?:\d+\.\d+s|\(cached\)|\[[a-z ]+\])/;
const STATUS: Record<string, TestStatus> = { PASS: 'passed', SKIP: 'skipped' };

export const go: ReportFormat = (lines) => {
  const found = report({});
  const tests: TestResult[] = [];
  let pending: TestResult[] = [];
  let running = 0;
  let verbose = false;
  let packages = 0;

  for (const line of lines) {
    if (/^=== RUN {3}\S/.test(line)) [verbose, running] = [true, running + 1];
    // A test that prints no newline leaves its text before the result.
    const [, outcome = '', name] = /--- (PASS|FAIL|SKIP): (\S+) \(\d+\.\d+s\)$/.exec(line) ?? [];
    if (name) pending.push({ name, status: STATUS[outcome] ?? 'failed' });

    const [, verdict, path = ''] = PACKAGE.exec(line) ?? [];
    if (!verdict) continue;
    packages += 1;
    if (verdict === 'FAIL' && !pending.some(({ status }) => status === 'failed')) {
      found.loadFailures.push(path);
    }
    if (verdict.startsWith('ok')) {
      if (pending.length < running) found.finished = false;
      if (pending.length === 0 && !line.includes('[no tests to run]')) found.wholeFiles.push(path);
    }
    for (const test of pending) tests.push({ ...test, name: `${path} > ${test.name}` });
    [pending, running] = [[], 0];
  }
  if (packages === 0 && !verbose) return undefined;

  const all = [...tests, ...pending];
  return report({
    tests: all,
    loadFailures: found.loadFailures,
    wholeFiles: found.wholeFiles,
    finished: found.finished && pending.length >= running,
    quiet: !verbose && all.length + found.wholeFiles.length > 0,
  });
};
