import { unique } from '#common';
import { captures, countOf, onePerName, report, tally } from '../report';
import type { ReportFormat, TestResult, TestStatus } from '../report';

const SUMMARY =
  /^(?:=+ )?(no tests ran|\d+ (?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?)(?:, \d+ [a-z ]+)*) in \d+\.\d\d(?:s| seconds)(?: \([\d:]+\))?(?: =+)?$/;
const OUTCOME = 'PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS';
const ID = String.raw`[^\s:]+::[^\s[]+(?:\[.*?\])?`;
const VERBOSE = new RegExp(`^(?<name>${ID}) (?<outcome>${OUTCOME})\\b`);
const LISTED = new RegExp(
  String.raw`^(?:\[gw\d+\] \[ *\d+%\] )?(?:SUB)?(?<outcome>${OUTCOME})(?:[([].*?[)\]])? (?<name>${ID})(?: - |$)`,
);
const STATUS: Record<string, TestStatus> = {
  PASSED: 'passed',
  XPASS: 'passed',
  SKIPPED: 'skipped',
  XFAIL: 'skipped',
};

export const pytest: ReportFormat = (lines) => {
  const summaries = captures(lines, SUMMARY);
  const started = captures(lines, /^=+ (test session starts) =+$/).length;
  const listed = lines.some((line) => /^=+ short test summary info =+$/.test(line));
  if (summaries.length + started === 0 && !listed) return undefined;

  const mentions = lines.flatMap((line): TestResult[] => {
    const { name, outcome = '' } = (LISTED.exec(line) ?? VERBOSE.exec(line))?.groups ?? {};
    return name ? [{ name, status: STATUS[outcome] ?? 'failed' }] : [];
  });
  const tests = onePerName(mentions);
  const loadFailures = unique(captures(lines, /^_+ ERROR collecting (\S+) _+$/));
  if (loadFailures.length === 0 && listed) {
    loadFailures.push(...unique(captures(lines, /^ERROR ([^\s:]+\.py)(?: - |$)/)));
  }
  const named = tally(tests);
  // A test whose subtest or teardown fails is counted both as a pass and as a failure.
  const everPassed = new Set(
    mentions.flatMap((each) => (each.status === 'passed' ? each.name : [])),
  );
  const twice = tests.filter((each) => each.status === 'failed' && everPassed.has(each.name));
  const unnamed = countOf(summaries, 'failed|errors?') - loadFailures.length;
  const counts = {
    passed: Math.max(0, countOf(summaries, 'passed|xpassed') - twice.length),
    failed: unnamed > 0 ? named.failed || unnamed : 0,
    skipped: countOf(summaries, 'skipped|xfailed'),
  };
  // Without the names of passing tests, subtests that failed cannot be told from them.
  if (everPassed.size === 0) {
    const subtests = unique(captures(lines, /^SUBFAILED.* (\S+::\S+)(?: - |$)/)).length;
    counts.passed = Math.max(0, counts.passed - subtests);
  }
  return report({
    tests,
    counts: summaries.length > 0 ? counts : named,
    loadFailures,
    filtered: countOf(summaries, 'deselected') > 0,
    finished: summaries.length >= started,
    // With -qq there is no summary, and the list holds failures alone unless asked for more.
    quiet: summaries.length + started === 0 && named.passed === 0 && loadFailures.length === 0,
  });
};
