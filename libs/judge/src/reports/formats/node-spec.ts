import { withoutFileResults } from '../node-results';
import { Outline, type ReportFormat, type TestResult } from '../report';

const RESULT = /^( *)([✔✖﹣⚠▶]) (.*) \(\d+(?:\.\d+)?ms\)( # .*)?$/;

/** node:test's `spec` reporter, its default from Node 23. */
export const nodeSpec: ReportFormat = (lines) => {
  const finished = lines.some((line) => /^ℹ tests \d+$/.test(line));
  // mocha also prints ticks, but indented and with whole milliseconds.
  if (!finished && !lines.some((line) => /^[✔✖] .* \(\d+\.\d+ms\)$/.test(line))) return undefined;

  const outline = new Outline();
  const suites = new Set<string>();
  const results: TestResult[] = [];
  let repeating = false;
  for (const line of lines) {
    if (line === '✖ failing tests:') repeating = true;
    const [, space, mark, title = '', directive] = RESULT.exec(line) ?? [];
    if (space === undefined) {
      const [, depth, suite = ''] = /^( *)▶ (.*)/.exec(line) ?? [];
      if (depth === undefined) continue;
      repeating = false;
      suites.add(outline.name(depth.length, suite));
      outline.enter(depth.length, suite);
      continue;
    }
    if (mark === '✔') repeating = false;
    const name = outline.name(space.length, title);
    if (repeating || suites.delete(name)) continue;
    const status = directive || mark === '﹣' ? 'skipped' : mark === '✔' ? 'passed' : 'failed';
    results.push({ name, status });
  }
  return withoutFileResults(results, finished);
};
