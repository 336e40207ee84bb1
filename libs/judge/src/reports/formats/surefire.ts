import { addCounts, matches, onePerName, report, type ReportFormat } from '../report';

const TOTAL =
  /^(?:\[(?:INFO|WARNING|ERROR)\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$/;
const FAILURE =
  /^(?:\[ERROR\] )?(\S.*?) +(?:-- )?Time elapsed: \S+ s(?:ec)? +<<< (?:FAILURE|ERROR)!$/;

/** Maven's Surefire and Failsafe, which name failures only. */
export const surefire: ReportFormat = (lines) => {
  const totals = matches(lines, TOTAL).map((groups) => {
    const [run = 0, failures = 0, errors = 0, skipped = 0] = groups.map(Number);
    const failed = failures + errors;
    return { passed: Math.max(0, run - failed - skipped), failed, skipped };
  });
  const started = lines.filter((line) => /^(\[INFO\] )? T E S T S$/.test(line)).length;
  if (totals.length + started === 0) return undefined;

  const results = lines.filter((line) => line.endsWith('!') && !line.includes('Tests run:'));
  const counts = addCounts(totals);
  const failures = counts.failed > 0 ? matches(results, FAILURE) : [];
  return report({
    tests: onePerName(failures.map(([name = '']) => ({ name, status: 'failed' }))),
    counts,
    finished: totals.length >= started,
    quiet: started === 0 && !lines.some((line) => line.startsWith('[INFO]')),
  });
};
