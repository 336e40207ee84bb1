import { captures, countOf, matches, report, type ReportFormat, type TestResult } from '../report';

const PASSING = /^ {2}(\d+ passing) \(\d+(?:ms|s|m)\)$/;
const HOOK = /"(before|after) (all|each)" hook|Uncaught error outside test suite/;

export const mocha: ReportFormat = (lines) => {
  const summaries = captures(lines, PASSING);
  if (summaries.length === 0) return undefined;
  const totals = captures(lines, /^ {2}(\d+ (?:failing|pending))$/);

  // What tests print mixes with the headings of suites, so a test is known by its own title.
  const listed = matches(lines, /^(?: {2})+([✔✓-]) (.*?)(?: \(\d+ms\))?$/).map(
    ([mark, name = '']): TestResult => ({ name, status: mark === '-' ? 'skipped' : 'passed' }),
  );
  const failures = failureNames(lines);
  const hooks = failures.filter((name) => HOOK.test(name));
  return report({
    tests: [
      ...listed,
      ...failures.flatMap((name): TestResult[] =>
        HOOK.test(name) ? [] : [{ name, status: 'failed' }],
      ),
    ],
    counts: {
      passed: countOf(summaries, 'passing'),
      failed: Math.max(0, countOf(totals, 'failing') - hooks.length),
      skipped: countOf(totals, 'pending'),
    },
    loadFailures: hooks,
  });
};

/** Each failure is headed by its suites, one a line, down to a title that ends in a colon. */
function failureNames(lines: string[]): string[] {
  const start = lines.findIndex((line) => /^ {2}\d+ failing$/.test(line));
  return lines.flatMap((line, at) => {
    if (start < 0 || at < start || !/^ {2}\d+\) /.test(line)) return [];
    const heading = [line.replace(/^ +\d+\) /, ''), ...lines.slice(at + 1, at + 10)];
    return (
      heading
        .find((each) => each.endsWith(':'))
        ?.trim()
        .slice(0, -1) ?? []
    );
  });
}
