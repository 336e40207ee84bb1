import { unique } from '#common';
import { captures, countOf, onePerName, Outline, report } from '../report';
import type { ReportFormat, TestResult } from '../report';

const NOT_A_TEST = /^(Console$|Validation |Deprecation |Cannot log after|process\.exit called)/;

export const jestReport: ReportFormat = (lines) => {
  const summaries = captures(lines, /^Tests: {2,}((?:\d+ \w+, )*\d+ total)$/);
  if (summaries.length === 0) {
    const none = lines.some((line) => line.startsWith('No tests found, exiting with code'));
    return none ? report({}) : undefined;
  }

  const tests: TestResult[] = [];
  const loadFailures: string[] = [];
  let outline = new Outline();
  let file = '';
  let listing = false;
  for (const line of lines) {
    const header = /^ ?(?:PASS|FAIL) +(?:\S+ +)??(?:\.\/)?(\S+\.\w+)(?: \([^()]*\))?$/.exec(
      line,
    )?.[1];
    if (header) [file, outline, listing] = [header, new Outline(), true];
    const [, space, text = ''] = /^( +)(\S.*)/.exec(line) ?? [];
    if (header || space === undefined) continue;

    const [, mark, title = ''] = /^([✓✕○✎●]) (.*)/.exec(text) ?? [];
    if (mark === '●') {
      listing = false;
      if (title === 'Test suite failed to run') loadFailures.push(file);
      else if (!NOT_A_TEST.test(title)) {
        tests.push({ name: `${file} > ${title.replaceAll(' › ', ' > ')}`, status: 'failed' });
      }
    } else if (listing && mark) {
      const status = mark === '✓' ? 'passed' : mark === '✕' ? 'failed' : 'skipped';
      const own = title.replace(status === 'skipped' ? /^(skipped|todo) / : / \([\d.]+ m?s\)$/, '');
      tests.push({ name: `${file} > ${outline.name(space.length, own)}`, status });
    } else if (listing) {
      outline.enter(space.length, text);
    }
  }
  const failed = countOf(summaries, 'failed');
  return report({
    tests: onePerName(tests.filter(({ status }) => failed > 0 || status !== 'failed')),
    counts: {
      passed: countOf(summaries, 'passed'),
      failed,
      skipped: countOf(summaries, 'skipped|todo'),
    },
    loadFailures: unique(loadFailures),
  });
};
