import { withoutFileResults } from '../node-results';
import { onePerName, Outline, type ReportFormat, type TestResult } from '../report';

const RESULT = /^( *)(not )?ok(?: (\d+))?(?: -)?(?: (.*))?$/;
const DIRECTIVE = /(?:^| )# (?:skip|todo)\b.*/i;

/** TAP, as node:test, tape, node-tap and bats print it. */
export const tap: ReportFormat = (lines) => {
  const headers = lines.filter((line) => /^TAP version \d+$/.test(line)).length;
  const plans = lines.flatMap((line) => /^1\.\.(\d+)(?: #.*)?$/.exec(line)?.[1] ?? []);
  if (headers + plans.length === 0) return undefined;

  const isNode = lines.some((line) => line.startsWith('# Subtest: '));
  // tape numbers assertions, whose wording and count change with the outcome; comments name tests.
  const isTape = !isNode && lines.some((line) => /^# pass {2}\d+$/.test(line));
  const outline = new Outline();
  const results: TestResult[] = [];
  let comment: string | undefined;
  let diagnosticsEnd: string | undefined;
  let last: { indent: number; result?: TestResult } = { indent: 0 };
  let topLevel = 0;

  for (const [at, line] of lines.entries()) {
    if (diagnosticsEnd !== undefined) {
      // An empty suite is no test, unless it is empty because it threw.
      const isEmpty = line.trim() === "type: 'suite'" && results.at(-1) === last.result;
      if (isEmpty && last.result?.status !== 'failed') results.pop();
      if (line === diagnosticsEnd) diagnosticsEnd = undefined;
      continue;
    }
    if (/^ +---$/.test(line) && RESULT.test(lines[at - 1] ?? '')) {
      diagnosticsEnd = line.replace('---', '...');
    }
    const [, depth, subtest] = /^( *)# Subtest: (.*)/.exec(line) ?? [];
    if (depth !== undefined) outline.enter(depth.length, unescape(subtest ?? ''));
    if (line.startsWith('# ')) comment = line.slice(2);

    const [, space, not, number, text = ''] = RESULT.exec(line) ?? [];
    if (space === undefined || (number === undefined && (isNode || isTape))) continue;
    const indent = space.length;
    const title = unescape(text.replace(DIRECTIVE, '').replace(/ # time=.*/, ''));
    const name = outline.name(indent, (isTape ? comment : title) || `test ${number ?? topLevel}`);
    const status = DIRECTIVE.test(text) ? 'skipped' : not ? 'failed' : 'passed';
    const result: TestResult = { name, status };
    // A result that follows deeper ones sums them up.
    if (last.indent <= indent) results.push(result);
    if (indent === 0) topLevel += 1;
    last = { indent, result };
  }

  if (headers === 0 && results.length === 0) return undefined;
  const planned = plans.reduce((total, plan) => total + Number(plan), 0);
  const bailed = lines.some((line) => line.startsWith('Bail out!'));
  const finished = plans.length >= headers && topLevel >= planned && !bailed;
  return withoutFileResults(isTape ? onePerName(results) : results, finished);
};

function unescape(title: string): string {
  return title.replace(/\\([#\\])/g, '$1');
}
