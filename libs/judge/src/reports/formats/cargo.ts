import { captures, countOf, matches, report, type ReportFormat, type TestResult } from '../report';

export const cargo: ReportFormat = (lines) => {
  const summaries = captures(lines, /^test result: (?:ok|FAILED)\. (\d+ passed; \d+ failed; .*)/);
  const started = captures(lines, /^running (\d+) tests?$/).length;
  const isCargo = lines.some((line) => /^ +(Running \S.* \(\S+\)|Doc-tests \S+)$/.test(line));
  if (summaries.length === 0 && !(isCargo && started > 0)) return undefined;

  const tests = matches(lines, /^test (\S.*?) \.\.\. (ok$|FAILED$|ignored\b)/).map(
    ([name = '', outcome]): TestResult => ({
      name: stable(name),
      status: outcome === 'ok' ? 'passed' : outcome === 'FAILED' ? 'failed' : 'skipped',
    }),
  );
  const named = new Set(tests.map(({ name }) => name));
  for (const name of captures(lines, /^---- (\S.*) stdout ----$/).map(stable)) {
    if (!named.has(name)) tests.push({ name, status: 'failed' });
  }
  return report({
    tests,
    counts: {
      passed: countOf(summaries, 'passed'),
      failed: countOf(summaries, 'failed'),
      skipped: countOf(summaries, 'ignored'),
    },
    finished: summaries.length >= started,
  });
};

/** A doctest is named by its line, which any edit above it moves. */
function stable(name: string): string {
  return name.replace(/ \(line \d+\)| - should panic$/g, '');
}
