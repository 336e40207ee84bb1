export type TestStatus = 'passed' | 'failed' | 'skipped';
export type TestCounts = Record<TestStatus, number>;

export interface TestResult {
  name: string;
  status: TestStatus;
}

/** What one or more runners said in one output. Plain data, so it can be stored. */
export interface TestReport {
  /** The tests that it names, which may be the failures alone. */
  tests: TestResult[];
  /** All tests, named or not. Results for whole files are left out. */
  counts: TestCounts;
  /** Files, packages or suites that failed outside any test, mostly while loading. */
  loadFailures: string[];
  /** Files or packages that passed without a word of any test in them. */
  wholeFiles: string[];
  /** False when a run began and its summary never came. */
  finished: boolean;
  /** The runner is set to say nothing of passing tests, as by `mvn -q`. */
  quiet: boolean;
  /** A filter such as `pytest -k` left tests out, perhaps all those of a file. */
  filtered: boolean;
}

/** Finds its runner's reports among the lines of an output, and ignores all else. */
export type ReportFormat = (lines: string[]) => TestReport | undefined;

export function report(parts: Partial<TestReport>): TestReport {
  const tests = parts.tests ?? [];
  const blank = { loadFailures: [], wholeFiles: [], finished: true, quiet: false, filtered: false };
  return { ...blank, tests, counts: tally(tests), ...parts };
}

export function tally(tests: TestResult[]): TestCounts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { status } of tests) counts[status] += 1;
  return counts;
}

export function addCounts(all: TestCounts[]): TestCounts {
  const sum = (status: TestStatus): number => all.reduce((total, each) => total + each[status], 0);
  return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') };
}

/** For runners that mention a test more than once: one result a name, and a failure stands. */
export function onePerName(tests: TestResult[]): TestResult[] {
  const byName = new Map<string, TestResult>();
  for (const test of tests) {
    if (byName.get(test.name)?.status !== 'failed') byName.set(test.name, test);
  }
  return [...byName.values()];
}

/** The groups of every line that matches. */
export function matches(lines: string[], pattern: RegExp): string[][] {
  return lines
    .filter((line) => pattern.test(line))
    .map((line) => pattern.exec(line)?.slice(1) ?? []);
}

/** The first group of every line that matches. */
export function captures(lines: string[], pattern: RegExp): string[] {
  return matches(lines, pattern).map(([first = '']) => first);
}

/** Adds up the numbers before some words, as in "2 failed, 1 passed". */
export function countOf(summaries: string[], words: string): number {
  const found = summaries.join('\n').matchAll(new RegExp(`\\b(\\d{1,9}) (?:${words})\\b`, 'g'));
  return [...found].reduce((total, [, count]) => total + Number(count), 0);
}

/** Follows indented headings, to name a test by the suites around it. */
export class Outline {
  private readonly open: { indent: number; title: string }[] = [];

  /** Ends the headings at this depth or deeper, and gives the full name of a title here. */
  name(indent: number, title: string): string {
    while ((this.open.at(-1)?.indent ?? -1) >= indent) this.open.pop();
    return [...this.open.slice(0, 10).map((heading) => heading.title), title].join(' > ');
  }

  enter(indent: number, title: string): void {
    this.name(indent, title);
    this.open.push({ indent, title });
  }
}
