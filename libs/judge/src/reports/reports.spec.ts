import { outputs } from '../fixtures';
import { failedTests, newlyFailing, reportProblem } from './compare-reports';
import { parseTestReport } from './parse-test-report';

const read = (name: string) => parseTestReport(outputs[name]);
const tap = (...lines: string[]) =>
  parseTestReport(['TAP version 13', ...lines, '1..1'].join('\n'));
const pytest = (summary: string, ...lines: string[]) =>
  parseTestReport(['=== short test summary info ===', ...lines, `${summary} in 0.10s`].join('\n'));

const NODE = ['adds', 'calc > divides # evenly', '/workspace/load.test.js'];
const PYTEST = [
  'tests/p_test.py::test_param[a - b]',
  'tests/test_a.py::Calc::test_adds',
  'tests/test_a.py::Calc::test_sub',
  'tests/test_load.py',
];
const UNITTEST = ['tests.test_a.Calc.test_adds', 'tests.test_a.Calc.test_sub', 'tests.test_load'];
const JEST = ['a.test.js > calc > adds', 'load.test.js'];
const GO = ['demo/calc > TestAdds', 'demo/calc > TestAdds/small', 'demo/load'];

describe.each([
  ['node-tap', NODE, [2, 2, 2], 5],
  ['node-spec', NODE, [2, 2, 2], 5],
  ['node-junit', ['adds', 'divides # evenly', '/workspace/load.test.js'], [2, 2, 2], 5],
  ['tape', ['calc'], [0, 1, 0], 1],
  ['pytest', PYTEST, [2, 3, 2], 6],
  ['pytest-q', PYTEST, [2, 3, 2], 6],
  ['pytest-v', PYTEST, [2, 3, 2], 6],
  ['pytest-rA', PYTEST, [2, 3, 2], 6],
  ['pytest-qq', PYTEST, [2, 3, 1], 6],
  ['pytest-env', ['tests/test_load.py'], [0, 0, 0], 6],
  ['unittest', UNITTEST, [1, 2, 1], 4],
  ['unittest-v', UNITTEST, [1, 2, 1], 4],
  ['jest', JEST, [1, 1, 1], 3],
  ['jest-verbose', JEST, [1, 1, 1], 3],
  ['vitest', JEST, [1, 1, 1], 3],
  ['vitest-verbose', JEST, [1, 1, 1], 3],
  ['mocha', ['adds'], [1, 1, 1], 2],
  ['mocha-dot', ['adds'], [1, 1, 1], 2],
  ['go', GO, [0, 2, 0], 0],
  ['go-v', GO, [1, 2, 1], 4],
  ['cargo', ['tests::adds'], [2, 1, 1], 5],
  ['cargo-q', ['tests::adds'], [2, 1, 1], 5],
  ['maven', ['demo.CalcTest.adds'], [1, 1, 1], 2],
  ['maven-q', ['demo.CalcTest.adds'], [1, 1, 1], undefined],
])('%s', (runner, failures, [passed, failed, skipped], fixed) => {
  const [red, green] = [read(`${runner}.red`), read(`${runner}.green`)];

  it('names and counts what failed', () => {
    expect(failedTests(red).sort()).toEqual(failures.toSorted());
    expect(red).toMatchObject({ counts: { passed, failed, skipped }, finished: true });
    expect(newlyFailing(green, red).sort()).toEqual(failures.toSorted());
    expect(newlyFailing(red, red)).toEqual([]);
  });

  it('accepts the fix, and not a failure that exits 0', () => {
    expect(green?.counts.passed).toBe(fixed);
    expect(reportProblem(red, green)).toBeUndefined();
    expect(reportProblem(red, red)).toMatch(/shows failures/);
  });

  it('reads the same inside a wrapper and with CRLF', () => {
    const wrapped = `> demo@1 test\n> make test\n\n${outputs[`${runner}.red`]}\nmake: *** [Makefile:2: test] Error 1\n`;
    expect(parseTestReport(wrapped.replaceAll('\n', '\r\n'))).toEqual(red);
  });
});

it('adds up several reports', () => {
  const all = ['node-tap', 'pytest', 'jest', 'cargo', 'cargo'].map(
    (name) => outputs[`${name}.green`],
  );
  expect(parseTestReport(all.join('\n'))?.counts).toMatchObject({ passed: 24, failed: 0 });
});

it.each([
  'ok',
  'OK\nPASS\nFAIL',
  'ok 1 file saved',
  '1 passed',
  'All 3 passed in 2 seconds',
  '1..5',
  '✔ built (12ms)',
  'running 3 tests',
  'Tests: 3 passed',
  'ERROR app.py',
])('does not take %j for a report', (output) => expect(parseTestReport(output)).toBeUndefined());

describe('an exit status of 0', () => {
  it.each([
    ['node-tap.red', 'node-tap.exit', /missing|Only|whole file|No passing/],
    ['node-spec.red', 'node-spec.exit', /missing|Only|whole file|No passing/],
    ['none', 'node-junit.exit', /zero tests/],
    ['cargo.red', 'cargo.exit', /before its test run had finished/],
    ['go-v.red', 'go-v.exit', /missing: demo\/calc > TestAdds/],
    ['none', 'go-v.none', /zero tests/],
  ])('is no pass from %s to %s', (base, candidate, problem) => {
    expect(reportProblem(outputs[base] ? read(base) : undefined, read(candidate))).toMatch(problem);
  });

  it('needs the report that the base printed, to its end', () => {
    expect(reportProblem(read('pytest.red'), undefined)).toMatch(/without printing/);
    expect(
      reportProblem(undefined, parseTestReport(outputs['pytest.green'].slice(0, 200))),
    ).toMatch(/finished/);
    expect(reportProblem(undefined, undefined)).toBeUndefined();
  });

  it('needs each failed test to pass, by name or else by count', () => {
    const base = tap('not ok 1 - a');
    expect(reportProblem(base, tap('ok 1 - a # SKIP', 'ok 2 - b'))).toMatch(/now skipped: a/);
    expect(reportProblem(base, tap('ok 1 - b'))).toMatch(/missing: a/);
    expect(reportProblem(pytest('1 failed, 1 passed'), pytest('1 passed, 1 skipped'))).toMatch(
      /base ran 2/,
    );
  });

  it('allows names that vary by run, and a test that now reaches its subtests', () => {
    expect(
      reportProblem(tap('not ok 1 - on port 40123'), tap('ok 1 - on port 41999')),
    ).toBeUndefined();
    const nested = tap('# Subtest: a', '    ok 1 - b', 'ok 1 - a');
    expect(reportProblem(tap('not ok 1 - a'), nested)).toBeUndefined();
  });

  it('needs a pass from the file that did not load, unless a filter left it out', () => {
    const base = pytest('1 error', 'ERROR b.py');
    expect(reportProblem(base, pytest('1 passed, 1 skipped', 'PASSED a.py::t'))).toMatch(
      /by b\.py/,
    );
    expect(reportProblem(base, pytest('1 passed, 1 deselected', 'PASSED a.py::t'))).toBeUndefined();
  });
});

it('sees a new failure beside old ones', () => {
  expect(newlyFailing(tap('not ok 1 - a', 'ok 2 - b'), tap('ok 1 - a', 'not ok 2 - b'))).toEqual([
    'b',
  ]);
  expect(newlyFailing(pytest('1 failed'), pytest('3 failed'))).toEqual(['2 unnamed tests']);
});
