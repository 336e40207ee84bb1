import { outputs, tree } from '../fixtures';
import { mechanicalPlan } from './mechanical-plan';
import { parseCoverage } from './parse-coverage';

const fromFile = (text: string, more = {}) =>
  mechanicalPlan(tree({ '.ouroboros/mechanical.toml': text, ...more }));
const scripts = (all: object) => ({ 'package.json': JSON.stringify({ scripts: all }) });

it.each([
  'test = "a && b"\nlint = "c"\nbuild = ""\ntimeout = 30\ncoverage_threshold = 0.8',
  '\uFEFFtimeout = 30\r\n[commands]\r\ntest = "a && b"\r\nlint = "c"\r\ncoverage_threshold = 80\r\n',
])('reads %j', async (text) => {
  expect(await fromFile(text)).toEqual({
    steps: [
      { name: 'lint', command: 'c' },
      { name: 'test', command: 'a && b' },
    ],
    timeoutSeconds: 30,
    coverageThreshold: 0.8,
    source: 'file',
  });
});

it.each([
  ['lint = "a"\ntest = "b', /mechanical\.toml, line 2: /],
  ['\n[commands]\ntests = "a"', /line 3: "tests" .*did you mean "test"/],
  ['[comands]\ntest = "a"', /line 1: .*did you mean "commands"/],
  ['lint = "a"\ntest = ["a"]', /line 2: "test" must be a command/],
  ['timeout = "60"', /"timeout" must be a number/],
  ['coverage_threshold = 170', /must be a fraction/],
  ['test = "a"\n[commands]\ntest = "b"', /line 3: "test" is set both/],
])('refuses %j', async (text, message) => {
  await expect(fromFile(text)).rejects.toMatchObject({
    kind: 'invalid',
    message: expect.stringMatching(message),
  });
});

it('still detects commands when the file names none', async () => {
  expect(await fromFile('timeout = 5', { Makefile: 'test:\n\tx' })).toEqual({
    steps: [{ name: 'test', command: 'make test' }],
    timeoutSeconds: 5,
    coverageThreshold: 0.7,
    source: 'detected',
  });
});

it.each([
  [{}, undefined],
  [scripts({ test: 'echo "Error: no test specified" && exit 1' }), undefined],
  [scripts({ test: 'vitest' }), 'CI=true npm run test'],
  [{ ...scripts({ test: 'jest -w 2' }), 'yarn.lock': '' }, 'CI=true yarn run test'],
  [scripts({ test: 'jest --watchAll' }), 'jest'],
  [scripts({ test: 'mocha -w' }), undefined],
  [
    { 'tests/test_a.py': 'def test_a(): pass' },
    'python3 -m pytest --continue-on-collection-errors',
  ],
  [{ 'tests/test_a.py': 'class A(TestCase): pass' }, 'python3 -m unittest discover -v -s tests'],
  [{ 'test_a.py': 'assert 1' }, undefined],
  [{ 'go.mod': '' }, 'go test ./...'],
  [{ 'go.mod': '', Makefile: 'check:\n\tx' }, 'make check'],
  [{ 'Cargo.toml': '' }, 'cargo test --offline --workspace --no-fail-fast'],
  [
    { 'go.mod': '', 'pom.xml': '' },
    'status=0; go test ./... || status=$?; mvn -B -o -fae test || status=$?; exit $status',
  ],
])('detects the tests of %j', async (files, command) => {
  const { steps } = await mechanicalPlan(tree(files));
  expect(steps.find(({ name }) => name === 'test')?.command).toBe(command);
});

it.each([
  [outputs['coverage-c8'], 1],
  [outputs['coverage-node'], 1],
  [outputs['coverage-go'], 0.5],
  ['a.py  10  5  50%\nTOTAL      20      3    85%\nCoverage: 100%', 0.85],
  ['All files |   80 |   70 |   60 |   75.5 |', 0.755],
  ['TOTAL  9  1  88.89%  3  0  100.00%  20  5  75.00%  0  0  -', 0.75],
  ['66.67% coverage, 2/3 lines covered', 0.6667],
  ['total:\t(statements)\t70.0%', 0.7],
  ['Coverage: 0%', 0],
  ['tests/a.py .. [100%]', undefined],
])('reads coverage %#', (output, share) => {
  expect(parseCoverage(output)).toBe(share);
});
