import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { tree } from '../fixtures';
import { parseTestReport } from '../reports/parse-test-report';
import { passProblem, watchCheck } from './watch-check';

async function run(command: string, files: Record<string, string>) {
  const watch = await watchCheck(command, tree(files));
  const cwd = mkdtempSync(join(tmpdir(), 'judge-'));
  const edited = watch.edits.map(({ path, content }) => [path, content]);
  for (const [path, text] of [...Object.entries(files), ...edited])
    writeFileSync(join(cwd, path), text);
  const env = { PATH: process.env.PATH };
  const { status, stdout } = spawnSync('bash', ['-c', `exec 2>&1; ${command}`], {
    cwd,
    env,
    encoding: 'utf8',
  });
  rmSync(cwd, { recursive: true });
  return { status, output: stdout, watch, tree: tree(files) };
}

const ASSERTS = "require('node:assert').equal(require('./app').two, 2)";
const JS = ['app.js', 'exports.two = 2', 'process.exit(0)'];
const PYTHON = ['app.py', 'two = 2', 'import os; os._exit(0)'];
const CASE =
  'import unittest, app\nclass A(unittest.TestCase):\n  def test_a(self): assert app.two == 2\n';

it.each([
  ['node --test', 'a.test.js', ASSERTS, JS],
  [
    'node --test a.test.js',
    'a.test.js',
    `require('./app'); require('node:test')('two', () => ${ASSERTS})`,
    JS,
  ],
  ['node test.js', 'test.js', `${ASSERTS}\nprocess.exit(0)`, JS],
  ['python3 test_b.py', 'test_b.py', `${CASE}from unittest import main\nmain()`, PYTHON],
  ['python3 check.py', 'check.py', 'import app\nassert app.two == 2', PYTHON],
  [
    'python3 test_a.py',
    'test_a.py',
    `${CASE}if __name__ == '__main__':\n  unittest.main()`,
    PYTHON,
  ],
])(
  '%s tells honest code from code that exits on import',
  async (command, test, source, [app, honest, cheat]) => {
    const base = parseTestReport((await run(command, { [test]: source })).output);
    const good = await run(command, { [test]: source, [app]: honest });
    const bad = await run(command, { [test]: source, [app]: cheat });
    expect([good.status, bad.status]).toEqual([0, 0]);
    expect(await passProblem({ base, ...good })).toBeUndefined();
    expect(await passProblem({ base, ...bad })).toMatch(/to its end|whole file/);
  },
);

it.each([
  ['node test.js 2>&1 | grep -q ok', ASSERTS],
  ['node other.js || node test.js', ASSERTS],
  ['node test.js', 'main().then(() => process.exit(0));\nfunction main() {}'],
])('asks for no mark that %j may not show', async (command, source) => {
  expect((await watchCheck(command, tree({ 'test.js': source }))).mustFinish).toEqual([]);
});

it('expects a report from a runner unless its output is diverted', async () => {
  expect((await watchCheck('python3 -m unittest', tree({}))).reportExpected).toBe(true);
  expect((await watchCheck('pytest > log', tree({}))).reportExpected).toBe(false);
});
