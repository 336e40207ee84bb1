import { captures, countOf, Outline, report, type ReportFormat, type TestResult } from '../report';

const PASSING = /^ {2}(\d+ passing) \(\d+(?:ms|s|m)\)$/;
const HOOK = /"(before|after) (all|each)" hook|Uncaught error outside test suite/;

export const mocha: ReportFormat = (lines) => {
  const summaries = captures(lines, PASSING);
  if (summaries.length === 0) return undefined;
  const totals = captures(lines, /^ {2}(\d+ (?:failing|pending))$/);

  // Tests print between the lines of the list, so suites cannot be told from output with
  // certainty. Passes are named only when a plain outline accounts for them; failures have a
  // list of their own, which is safe to read.
  const outline = new Outline();
  const listed: TestResult[] = [];
  for (const line of lines.slice(
    0,
    lines.findIndex((each) => PASSING.test(each)),
  )) {
    const [, space, mark, title = ''] = /^((?: {2})+)(?:([✔✓-]|\d+\)) )?(\S.*)/.exec(line) ?? [];
    if (space === undefined) continue;
    if (!mark) outline.enter(space.length, title);
    else if (!mark.endsWith(')')) {
      const name = outline.name(space.length, title.replace(/ \(\d+ms\)$/, ''));
      listed.push({ name, status: mark === '-' ? 'skipped' : 'passed' });
    }
  }
  const noisy = lines.some((line) => /^\s*[}\]][,;]?$/.test(line));
  const failures = failureNames(lines);
  const hooks = failures.filter((name) => HOOK.test(name));
  return report({
    tests: [
      ...(noisy ? [] : listed),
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
    const titles = heading.slice(0, heading.findIndex((each) => each.endsWith(':')) + 1);
    const name = titles.map((title) => title.trim()).join(' > ');
    return name ? [name.slice(0, -1)] : [];
  });
}
