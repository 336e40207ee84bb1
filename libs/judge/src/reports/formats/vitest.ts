import { unique } from '#common';
import { captures, countOf, matches, onePerName, report } from '../report';
import type { ReportFormat, TestResult } from '../report';

export const vitest: ReportFormat = (lines) => {
  const started = captures(lines, /^ RUN {2}(v\d+)\.\d+/).length;
  const summaries = captures(lines, /^ {4,}Tests {2}(no tests|\d+ [a-z\d |]+ \(\d+\))$/);
  if (started + summaries.length === 0) return undefined;

  // Only the verbose reporter names the file of a passing test.
  const listed = matches(lines, /^ ([✓↓]) (?:\|\S+\| )?(\S+ > .*?)(?: \d+ms)?$/).map(
    ([mark, name = '']): TestResult => ({ name, status: mark === '✓' ? 'passed' : 'skipped' }),
  );
  const failed: TestResult[] = [];
  const loadFailures: string[] = [];
  let inSuites = false;
  for (const line of lines) {
    const section = /^⎯+ Failed (Suites|Tests) \d+ ⎯+$/.exec(line)?.[1];
    if (section) inSuites = section === 'Suites';
    const name = /^ FAIL {2}(?:\|\S+\| )?(\S.*)/.exec(line)?.[1];
    if (name && inSuites) loadFailures.push(name.replace(/ (\[|>) .*/, ''));
    else if (name?.includes(' > ')) failed.push({ name, status: 'failed' });
  }
  const none = lines.some((line) => line.startsWith('No test files found'));
  return report({
    tests: onePerName([...listed, ...failed]),
    counts: {
      passed: countOf(summaries, 'passed'),
      failed: countOf(summaries, 'failed'),
      skipped: countOf(summaries, 'skipped|todo'),
    },
    loadFailures: unique(loadFailures),
    finished: none || summaries.length >= started,
  });
};
