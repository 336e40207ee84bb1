import { execFileSync, spawn, type SpawnOptions, spawnSync } from 'node:child_process';
import {
  chmodSync,
  chownSync,
  existsSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { entriesIn, holderOf, hostLock, isAlive, readAdminToken, runningStack } from '#stack';
import { makeRepo, tempDir, writeFiles } from '#test/temp';

const ROOT = join(__dirname, '../..');
const NOBODY = 65534;

// Nothing else is inherited, so no provider key or gateway of the developer's is ever used.
const machine = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(PATH|HOME|TMPDIR|XDG_CACHE_HOME|PROOFLOOP_CACHE|\w+_proxy|SSL_CERT_\w+|\w+_CA_BUNDLE)$/i.test(
      name,
    ),
  ),
);

interface Ended {
  code: number | null;
  stdout: string;
  stderr: string;
}

const cleanUps: (() => Promise<unknown>)[] = [];
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** A user with a home of their own, whose stack is stopped after the test. */
function user({
  root = ROOT,
  node = process.execPath,
  folder = tempDir(),
  env = {},
  ...options
}: SpawnOptions & { root?: string; node?: string; folder?: string } = {}) {
  const home = join(folder, 'home');
  const start = (args: string[], more = {}) => {
    const child = spawn(node, args, {
      cwd: folder,
      ...options,
      env: { ...machine, PROOFLOOP_HOME: 'home', ...env, ...more },
      stdio: 'pipe',
    });
    cleanUps.push(async () => child.kill('SIGKILL'));
    const output = { stdout: '', stderr: '' };
    child.stdout.on('data', (data) => (output.stdout += data));
    child.stderr.on('data', (data) => (output.stderr += data));
    // `close` comes only once no process holds the pipes, so a detached stack must not.
    const ended = new Promise<Ended>((resolve) =>
      child.on('close', (code) => resolve({ code, ...output })),
    );
    return { child, output, ended };
  };
  const bin = join(root, 'bin/proofloop');
  const cli = (line: string, more = {}) => start([bin, ...line.split(' ')], more).ended;
  const json = async (line: string, more = {}) => {
    const result = await cli(`${line} --json`, more);
    expect(result.code === 0 || result).toBe(true);
    return JSON.parse(result.stdout);
  };
  /** A command that uses the stack until its standard input is closed. */
  const borrow = async () => {
    const borrower = start([
      '-e',
      `require(process.argv[1]).withStack(({ url }) => new Promise((leave) => {
         console.log(url);
         process.stdin.on('end', leave).resume();
       }))`,
      join(root, 'dist/apps/cli/src/stack/with-stack.js'),
    ]);
    await until(() => borrower.output.stdout !== '' || borrower.child.exitCode !== null);
    expect(borrower.output).toMatchObject({ stdout: expect.stringMatching(/^http:/) });
    return borrower;
  };
  const processes = () =>
    [holderOf(hostLock(home)) ?? [], entriesIn(join(home, 'run/servers')).filter(isAlive)]
      .flat()
      .map(({ pid, birth }) => ({ pid, birth }));
  cleanUps.push(() => cli('down'));
  return { home, folder, bin, start, cli, json, borrow, processes };
}

async function until(condition: () => boolean) {
  for (const deadline = Date.now() + 120_000; !condition(); await sleep(25)) {
    if (Date.now() > deadline) throw new Error(`Still not so: ${String(condition)}`);
  }
}

async function listRuns(url: string, token = '') {
  const headers = { authorization: `Bearer ${token}`, connection: 'close' };
  return (await fetch(`${url}/v1/runs`, { headers })).status;
}

test('up starts one stack, recovers from a crash, and down stops it', async () => {
  const { home, json, cli, processes } = user();
  expect(await json('down')).toEqual({ stopped: false });
  expect(existsSync(home)).toBe(false);

  const [first, twin] = await Promise.all([json('up --detach'), json('up --detach')]);
  expect(first).toEqual({ url: expect.stringMatching(/^http:\/\/127.0.0.1:/), pid: twin.pid });
  expect(await json('up')).toEqual(first);
  expect(readlinkSync(`/proc/${first.pid}/cwd`)).toBe('/');
  expect(readFileSync(join(home, 'logs/services.log'), 'utf8')).toContain('"service":"gateway"');
  expect(await listRuns(first.url, readAdminToken(home))).toBe(200);
  expect(await listRuns(first.url, 'wrong')).toBe(401);
  const { token } = await json('token create --tenant kept');

  const crashed = processes();
  expect(crashed).toHaveLength(4);
  process.kill(first.pid, 'SIGKILL');
  await until(() => !runningStack(home));
  const second = await json('up --detach');
  expect(crashed.filter(isAlive)).toEqual([]);
  expect(await listRuns(second.url, token)).toBe(200);

  const elsewhere = { PROOFLOOP_HOME: 'unused', PROOFLOOP_URL: `${second.url}/` };
  expect((await cli('status', { ...elsewhere, PROOFLOOP_TOKEN: token })).code).toBe(0);
  expect(await cli('status', elsewhere)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('PROOFLOOP_TOKEN is not'),
  });
  expect(await cli('doctor', { ...elsewhere, PROOFLOOP_TOKEN: 'wrong' })).toMatchObject({
    code: 5,
    stdout: expect.stringContaining('refuses PROOFLOOP_TOKEN'),
  });

  const running = processes();
  expect(await json('down')).toEqual({ stopped: true });
  expect(running.filter(isAlive)).toEqual([]);
  expect(await json('down')).toEqual({ stopped: false });
});

test('up in the foreground prints JSON alone, and stops everything on Ctrl-C', async () => {
  const { bin, start, processes } = user();
  const { child, output, ended } = start([bin, 'up', '--json']);
  await until(() => output.stdout !== '' || child.exitCode !== null);
  const running = processes();
  child.kill('SIGINT');
  const { code, stdout } = await ended;
  expect([code, running.length]).toEqual([0, 4]);
  expect(JSON.parse(stdout).pid).toBe(running[0]!.pid);
  expect(running.filter(isAlive)).toEqual([]);
});

test('a start that fails gives its cause and leaves nothing running', async () => {
  const { home, folder, cli, processes } = user();
  writeFiles(home, { 'proofloop.yaml': 'runs:\n  workers: many\n' });
  expect(await cli('up --detach')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/proofloop.yaml: runs.workers/),
  });
  expect(existsSync(join(home, 'postgres'))).toBe(false);
  expect(await cli('doctor')).toMatchObject({
    code: 5,
    stdout: expect.stringMatching(/problem +settings .*runs.workers/),
  });

  rmSync(join(home, 'proofloop.yaml'));
  writeFiles(folder, {
    'bin/nats-server': '#!/bin/sh\n[ "$1" = --version ] && exec echo v2.10.0\necho no room; exit 1',
  });
  expect(await cli('up --detach', { PATH: `${folder}/bin:${machine.PATH}` })).toMatchObject({
    code: 5,
    stderr: expect.stringMatching(/nats did not start.*\nno room/),
  });
  expect(existsSync(join(home, 'postgres/data'))).toBe(true);
  expect(processes()).toEqual([]);
});

test('a stack started on demand lasts as long as a command or a run needs it', async () => {
  const { folder, json, cli, borrow, processes } = user();
  const borrower = await borrow();
  const running = processes();
  await json('status');
  expect(processes()).toEqual(running);

  symlinkSync(makeRepo({ 'README.md': 'Nothing yet.\n' }), join(folder, 'repo'));
  const criteria = [{ description: 'The file exists', verify_command: 'test -f made' }];
  writeFiles(folder, {
    'seed.json': JSON.stringify({ goal: 'Make a file', acceptance_criteria: criteria }),
  });
  const { run_id } = await json('run seed.json --repo repo --detach --agent-command sleep\t600');
  borrower.child.stdin.end();
  expect((await borrower.ended).code).toBe(0);
  expect(processes()).toEqual(running);

  await cli(`cancel ${run_id}`);
  expect((await cli(`wait ${run_id} --repo repo`)).code).toBe(130);
  expect([...running.filter(isAlive), ...processes()]).toEqual([]);
});

test('a stack started on demand outlives no killed command, unless `up` has claimed it', async () => {
  const { json, borrow, processes } = user();
  const killed = await borrow();
  const abandoned = processes();
  killed.child.kill('SIGKILL');
  await until(() => !abandoned.some(isAlive));

  const borrower = await borrow();
  const { pid } = await json('up --detach');
  borrower.child.stdin.end();
  await borrower.ended;
  expect(processes()[0]?.pid).toBe(pid);
});

test('doctor starts a sandbox, names keys without showing them, and runs no agent', async () => {
  const { folder, json, processes } = user();
  writeFiles(folder, { 'bin/codex': `#!/bin/sh\n: > '${folder}/ran'\n` });
  const report = await json('doctor', {
    PATH: `${folder}/bin:${machine.PATH}`,
    OPENAI_API_KEY: 'dummy-key',
  });
  expect(report.checks).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ name: 'sandbox', detail: expect.stringMatching(/^starts, with/) }),
      { name: 'agents', status: 'ok', detail: expect.stringContaining('codex') },
      { name: 'models', status: 'ok', detail: 'OPENAI_API_KEY' },
    ]),
  );
  expect(JSON.stringify(report)).not.toContain('dummy-key');
  expect(existsSync(join(folder, 'ran'))).toBe(false);
  expect(processes()).toEqual([]);
});

/** The built package where any user can read it, as the checkout and Node itself may not be. */
function readableCopy() {
  const root = tempDir();
  chmodSync(root, 0o755);
  const copy = (...names: string[]) => execFileSync('cp', ['-R', ...names, root], { cwd: ROOT });
  copy('bin', 'dist', 'package.json', process.execPath);
  const modules = join(ROOT, 'node_modules');
  if (spawnSync('ls', [modules], { uid: NOBODY, gid: NOBODY, cwd: '/' }).status === 0) {
    symlinkSync(modules, join(root, 'node_modules'));
  } else {
    copy(modules);
  }
  return { root, node: join(root, basename(process.execPath)) };
}

test('an ordinary user with an empty cache gets a whole stack', async () => {
  const folder = tempDir();
  const asRoot = process.getuid!() === 0;
  if (asRoot) chownSync(folder, NOBODY, NOBODY);
  const { home, json, processes } = user({
    ...(asRoot && { ...readableCopy(), uid: NOBODY, gid: NOBODY }),
    folder,
    env: { HOME: folder, PROOFLOOP_CACHE: 'cache' },
  });
  const { url } = await json('up --detach');
  expect(await listRuns(url, readAdminToken(home))).toBe(200);
  expect((await json('doctor')).ok).toBe(true);
  const running = processes();
  expect(running).toHaveLength(4);
  await json('down');
  expect(running.filter(isAlive)).toEqual([]);
});
