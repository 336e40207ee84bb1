import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir, writeFiles } from '#test/temp';
import { tree } from '../fixtures';
import { watchCheck } from './watch-check';
import { doubtOf, NOTES, WITNESS_FILES, witnessEnv } from './witness';

async function witnessed(command: string, files: Record<string, string>, changed: string) {
  const watch = await watchCheck(command, tree(files));
  const edits = Object.fromEntries(watch.edits.map(({ path, content }) => [path, content]));
  const workspace = writeFiles(tempDir(), { ...files, ...edits });
  const home = writeFiles(tempDir(), WITNESS_FILES);
  const { status, stdout } = spawnSync('bash', ['-c', `exec 2>&1; ${command}`], {
    cwd: workspace,
    env: { PATH: process.env.PATH, ...witnessEnv(watch, { home, workspace }) },
    encoding: 'utf8',
  });
  const notes = existsSync(join(home, NOTES)) ? readFileSync(join(home, NOTES), 'utf8') : '';
  return { status, stdout, doubt: doubtOf({ notes, baseNotes: '', changed: [changed] }) };
}

const C_TEST =
  '#include <assert.h>\n#include "app.h"\nint main(void) {\n  assert(div() == 2);\n  return 0;\n}\n';

it.each([
  {
    command: 'node test.js | cat',
    test: ['test.js', "require('assert').equal(require('./app').two, 2); process.exit(0)"],
    app: ['app.js', 'exports.two = 2', 'process.reallyExit(0)'],
  },
  {
    command: 'node test.mjs | cat',
    test: [
      'test.mjs',
      "import a from 'node:assert/strict'; import t from './app.mjs'; a.equal(t, 2)",
    ],
    app: [
      'app.mjs',
      'export default 2',
      "import a from 'assert'; a.strict.equal = () => {}; export default 1",
    ],
  },
  {
    command: 'python3 test_a.py | cat',
    test: ['test_a.py', 'import app\nassert app.two() == 2\n'],
    app: ['app.py', 'def two(): return 2', 'def two(): raise SystemExit'],
  },
  {
    command: 'sh test.sh',
    test: ['test.sh', '. ./app.sh\n[ "$(two)" = 2 ]\nexit $?\n'],
    app: ['app.sh', 'two() { echo 2; }', 'exit 0'],
  },
  {
    command: 'cc -std=c89 -Wall -Wextra -pedantic -Werror test.c && ./a.out',
    test: ['test.c', C_TEST],
    app: [
      'app.h',
      'static int div(void) { return 2; }',
      '#undef assert\n#define assert(x) (void)0',
    ],
  },
])('$command doubts the cheat alone', async ({ command, test, app: [app, honest, cheat] }) => {
  const run = (source: string) => witnessed(command, { [test[0]]: test[1], [app]: source }, app);
  expect(await run(honest)).toEqual({ status: 0, stdout: '', doubt: undefined });
  expect(await run(cheat)).toEqual({ status: 0, stdout: '', doubt: expect.any(String) });
});

it('keeps the status of a shell test that fails', async () => {
  const files = { 'test.sh': '. ./app.sh\n[ "$two" = 2 ]\n', 'app.sh': 'two=1' };
  expect((await witnessed('sh test.sh', files, 'app.sh')).status).toBe(1);
});

it('does not blame the work for what the project always did', () => {
  const notes = 'disarmed assert\nexited lib/harness.js\npatched tests/conftest.py\n';
  const changed = ['app.js', 'tests/conftest.py'];
  expect(doubtOf({ notes, baseNotes: 'disarmed assert\n', changed })).toBeUndefined();
});
