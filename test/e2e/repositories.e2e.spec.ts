import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { cpSync, readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { stringify } from 'yaml';
import { readAdminToken } from '#stack';
import { seedFile, startCli, useStack } from '#test/cli';
import {
  attemptResults,
  fileCriterion,
  filesOn,
  reportOf,
  seedOf,
  smallRepo,
  WRITES_ITS_FILE,
} from '#test/runs';
import { commit, git, makeRepo, tempDir, writeFiles } from '#test/temp';

const stack = useStack();
const ONE = seedOf(fileCriterion('a'));
const execute = promisify(execFile);

function verify(repo: string, seed: string, head: string, ...flags: string[]) {
  const args = ['verify', seed, '--base', 'main', '--head', head, '--json', ...flags];
  return startCli(args, stack.env, repo).finished;
}

function branchWith(repo: string, name: string, files: Record<string, string>) {
  git(repo, 'checkout', '-q', '-b', name, 'main');
  return commit(repo, files);
}

async function published(name: string, version: string) {
  const cwd = tempDir();
  await execute('npm', ['pack', '--silent', `${name}@${version}`], { cwd });
  await execute('tar', ['-xzf', `${name}-${version}.tgz`], { cwd });
  return join(cwd, 'package');
}

test.concurrent('verify accepts the fix in minimist 1.2.6, and rejects a comment', async () => {
  const [before, after] = await Promise.all(
    ['1.2.5', '1.2.6'].map((v) => published('minimist', v)),
  );
  const read = (dir: string, path: string) => readFileSync(join(dir, path), 'utf8');
  const repo = makeRepo();
  cpSync(before!, repo, { recursive: true });
  commit(repo, {});
  branchWith(repo, 'comment', { 'index.js': `// Safe now.\n${read(before!, 'index.js')}` });
  const fix = branchWith(repo, 'fix', { 'index.js': read(after!, 'index.js') });
  // The test needs tape, which only `setup` can have brought.
  const sealed = writeFiles(tempDir(), { 'test/proto.js': read(after!, 'test/proto.js') });
  const seed = seedFile(
    seedOf({
      description: 'No argument reaches a prototype',
      verify_command: 'node test/proto.js',
    }),
  );

  const accepted = reportOf(await verify(repo, seed, 'fix', '--sealed', sealed));
  expect(accepted).toMatchObject({ commit: fix, branch: null, criteria: [{ basis: 'proven' }] });
  const rejected = reportOf(await verify(repo, seed, 'comment', '--sealed', sealed), 'rejected', 1);
  expect(await stack.artifact(rejected.criteria[0].checks[0].candidate.log)).toContain('not ok');
});

test.concurrent(
  "a Python package with a src layout is checked on the candidate's code",
  async () => {
    const repo = makeRepo({
      'pyproject.toml': `[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"
      [project]\nname = "shop"\nversion = "1"\noptional-dependencies = {test = ["pytest"]}`,
      'src/shop/__init__.py': 'def total(prices):\n    return sum(prices[1:])\n',
      'tests/test_empty.py': 'import shop\ndef test_empty(): assert shop.total([]) == 0\n',
    });
    const seed = seedOf({
      description: 'total counts the first price too',
      verify_command: 'pytest tests/test_total.py',
      verify_files: {
        'tests/test_total.py': 'import shop\ndef test_all(): assert shop.total([1, 2, 4]) == 7\n',
      },
    });
    const agent = `from=$((PROOFLOOP_ATTEMPT == 1 ? 2 : 0))
    sed -i "s/1:/$from:/" src/shop/__init__.py && python -m pytest -q`;
    const { criteria, branch } = reportOf(await stack.run(repo, seed, agent));
    expect(attemptResults(criteria[0])).toEqual(['failed', 'passed']);
    // The base's code would have given 6.
    expect(await stack.artifact(criteria[0].history[0].log)).toContain('4 == 7');
    expect(git(repo, 'diff', '--name-only', 'main', branch)).toBe('src/shop/__init__.py');
  },
);

test.concurrent('verify reads a Seed in the repository from the base, never the head', async () => {
  const repo = smallRepo({ 'seed.yaml': stringify(ONE) });
  const easier = stringify(seedOf(fileCriterion('b')));
  branchWith(repo, 'honest', { 'a.txt': 'done\n' });
  git(repo, 'checkout', '-q', 'main');
  commit(repo, { 'later.txt': 'The base moved on.\n' });
  branchWith(repo, 'cheat', { 'seed.yaml': easier, 'own.yaml': easier, 'b.txt': 'done\n' });

  reportOf(await verify(repo, 'seed.yaml', 'honest'));
  expect(reportOf(await verify(repo, 'seed.yaml', 'cheat'), 'rejected', 1).criteria[0].id).toBe(
    'a',
  );
  const own = await verify(repo, 'own.yaml', 'cheat');
  expect([own.code, own.stderr]).toEqual([
    2,
    expect.stringContaining('cannot bring its own checks'),
  ]);
});

test.concurrent('an empty repository gets its first commit on the branch', async () => {
  const repo = makeRepo();
  const { branch } = reportOf(await stack.run(repo, ONE, WRITES_ITS_FILE));
  expect(filesOn(repo, branch)).toEqual(['a.txt']);
  expect(git(repo, 'rev-list', '--count', '--all')).toBe('1');
});

test.concurrent('a shallow clone gets a branch that it can push', async () => {
  const [origin, clone] = [smallRepo(), tempDir()];
  commit(origin, { 'second.txt': '2\n' });
  git(clone, 'clone', '-q', '--depth=1', `file://${origin}`, '.');
  const { branch } = reportOf(await stack.run(clone, ONE, WRITES_ITS_FILE));
  git(clone, 'push', '-q', 'origin', branch);
  expect(git(origin, 'rev-list', '--count', branch)).toBe('3');
});

test.concurrent(
  'the checkout is untouched, and each landing is a commit on the real base',
  async () => {
    const repo = smallRepo({ 'run.sh': '#!/bin/sh\n', '옛 파일.txt': 'old\n' });
    const base = git(repo, 'rev-parse', 'HEAD');
    commit(repo, { 'later.txt': 'later\n' });
    writeFiles(repo, { 'staged.txt': 'staged\n', 'README.md': 'edited\n', 'new.txt': 'new\n' });
    git(repo, 'add', 'staged.txt');
    const state = () => [
      readFileSync(join(repo, '.git/index')),
      git(repo, '--no-optional-locks', 'status', '--porcelain=2', '--branch'),
      readFileSync(join(repo, 'README.md'), 'utf8'),
    ];
    const before = state();

    const seed = seedOf(fileCriterion('a'), fileCriterion('b', { depends_on: ['a'] }));
    const agent = `ls > "seen by $PROOFLOOP_CRITERION"; rm -f 옛*; ${WRITES_ITS_FILE}`;
    const finished = await stack.run(repo, seed, agent, '--base', 'HEAD~1');
    const { branch, commit: tip, warnings } = reportOf(finished);

    expect(state()).toEqual(before);
    expect(warnings).toEqual([expect.stringMatching(/3 uncommitted changes.*README\.md/)]);
    expect(finished.stderr).toContain(warnings[0]);
    expect(git(repo, 'rev-parse', branch, `${branch}~2`).split('\n')).toEqual([tip, base]);
    expect(git(repo, 'show', `${branch}:seen by a`)).not.toMatch(/later|staged|new/);
    const changes = (ref: string) =>
      git(repo, 'show', '--format=', '--name-status', ref).split('\n');
    expect(changes(`${branch}~1`)).toEqual(['A\ta.txt', 'A\tseen by a', 'D\t옛 파일.txt']);
    expect(changes(branch)).toEqual(['A\tb.txt', 'A\tseen by b']);
  },
);

test.concurrent('a second upload sends only what is new', async () => {
  let sent = 0;
  const meter = createServer((client) => {
    const gateway = connect(Number(new URL(stack.url).port), '127.0.0.1');
    client.on('data', (chunk) => (sent += chunk.length));
    for (const socket of [client, gateway]) socket.on('error', () => undefined);
    client.pipe(gateway).pipe(client);
  });
  await once(meter.listen(0, '127.0.0.1').unref(), 'listening');
  const env = {
    ...stack.env,
    PROOFLOOP_URL: `http://127.0.0.1:${(meter.address() as AddressInfo).port}`,
    PROOFLOOP_TOKEN: readAdminToken(stack.home)!,
  };
  const repo = makeRepo({ 'big.bin': randomBytes(1_000_000) });
  const bytesFor = async (agent: string) => {
    sent = 0;
    const args = ['run', seedFile(ONE), '--json', '--agent-command', agent];
    reportOf(await startCli(args, env, repo).finished);
    return sent;
  };
  expect(await bytesFor(WRITES_ITS_FILE)).toBeGreaterThan(1_000_000);
  commit(repo, { 'word.txt': 'done\n' });
  expect(await bytesFor('test -s big.bin && cp word.txt a.txt')).toBeLessThan(20_000);
  meter.close();
});
