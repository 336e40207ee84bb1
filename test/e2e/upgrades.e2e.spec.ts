import { createHash } from 'node:crypto';
import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { openBackup } from '#backup';
import { Database, sqlMigration } from '#database';
import { readAdminToken, recordedServers } from '#stack';
import { cleanEnv, startCli, TestStack } from '#test/cli';
import {
  call,
  fileCriterion,
  filesOn,
  gate,
  reportOf,
  seedOf,
  smallRepo,
  until,
  untilPhases,
  WRITES_ITS_FILE,
} from '#test/runs';
import { git, tempDir } from '#test/temp';

const FIXTURES = join(__dirname, '../fixtures/upgrades');
const releases = readdirSync(FIXTURES).map((name) => ({ name, stack: new TestStack() }));
const original = releases[0]!.stack;
const copy = new TestStack();
afterAll(() =>
  Promise.all([copy, ...releases.map(({ stack }) => stack)].map((stack) => stack.down())),
);

const admin = (env, ...args: string[]) => startCli(['admin', ...args, '--json'], env).finished;

const manifestIn = (dir: string) => JSON.parse(readFileSync(join(dir, 'backup.json'), 'utf8'));

/** All that a stack shows of a run. Each body is checked against its id. */
async function seen(stack: TestStack, id: string) {
  const get = (path: string) => call(stack, `/v1/runs/${id}${path}`);
  const [report, feed, list] = await Promise.all(
    ['', '/events?follow=false', '/artifacts'].map(get),
  );
  const { artifacts } = list.json;
  for (const artifact of artifacts) {
    const headers = { authorization: `Bearer ${readAdminToken(stack.home)}` };
    const body = await (
      await fetch(`${stack.url}/v1/artifacts/${artifact.id}`, { headers })
    ).arrayBuffer();
    expect(createHash('sha256').update(Buffer.from(body)).digest('hex')).toBe(artifact.id);
  }
  const events = [...feed.text.matchAll(/\ndata: ([^\n]*)/g)].map((match) => JSON.parse(match[1]!));
  return { report: report.json, events, artifacts };
}

test.each(releases)(
  'the runs of release $name open whole, and its unfinished ones finish',
  async ({ name, stack }) => {
    const dir = join(FIXTURES, name);
    const { keys, finished, blocked, midway } = JSON.parse(
      readFileSync(join(dir, 'expected.json'), 'utf8'),
    );
    expect(
      (await admin({ ...stack.env, ...keys }, 'restore', join(dir, 'backup'))).json,
    ).toMatchObject({ runs: 3 });
    // The copy that is made below has to wait out the lease of the attempt that is under way.
    await stack.up({}, { jobs: { lease_seconds: 8 } });
    for (const run of [finished, blocked])
      expect(await seen(stack, run.report.run_id)).toMatchObject(run);
    await until('the old attempts were projected', async () => {
      const { attempts } = (await call(stack, `/v1/runs/${finished.report.run_id}/attempts`)).json;
      return attempts.some(({ proven }) => proven > 0);
    });

    await call(stack, `/v1/runs/${blocked.report.run_id}/answer`, { body: { text: 'Use done' } });
    const ends = { retried: finished.report.run_id, asks: blocked.report.run_id, slow: midway };
    for (const [last, id] of Object.entries(ends)) {
      const repo = tempDir();
      git(repo, 'clone', '-q', join(dir, 'repo.bundle'), '.');
      const report = reportOf(await stack.cli('wait', id, '--repo', repo, '--json'));
      expect(filesOn(repo, report.branch).sort()).toEqual(
        ['README.md', 'first.txt', `${last}.txt`].sort(),
      );
    }
    const { ended_at } = (await seen(stack, midway)).report;
    expect(ended_at > manifestIn(join(dir, 'backup')).created_at).toBe(true);
  },
  600_000,
);

/** A new database on the first stack's server. */
async function newDatabase(name: string) {
  const url = new URL(recordedServers(original.home)!.PROOFLOOP_DATABASE_URL!);
  await query(url.href, `CREATE DATABASE ${name}`);
  url.pathname = name;
  return url;
}

async function query(url: string, text: string) {
  const database = await Database.connect(url, { owner: 'test', migrations: [] });
  return database.rows<any>(text).finally(() => database.close());
}

describe('a backup that is made while a run goes on', () => {
  const backup = join(tempDir(), 'backup');

  test('gives an empty stack the same runs and artifacts, and its paused and live runs finish', async () => {
    const [repo, held] = [smallRepo(), gate()];
    const start = (id: string, ...flags: string[]) =>
      original.run(
        repo,
        seedOf(fileCriterion(id)),
        `${held.wait}; ${WRITES_ITS_FILE}`,
        ...held.flags,
        ...flags,
      );
    const [stopped, started] = await Promise.all([
      start('a', '--deadline', '2s'),
      start('b', '--detach'),
    ]);
    const [paused, live] = [reportOf(stopped, 'blocked', 4).run_id, started.json.run_id];
    await untilPhases(original, live, ['working']);
    const { token } = (await call(original, '/v1/tokens', { body: { tenant: 'default' } })).json;
    await call(original, `/v1/runs/${live}/note`, {
      body: { text: 'Odd\u2028"text"\\ \0 한글\n.' },
    });

    expect((await admin(original.env, 'backup', backup)).json).toMatchObject({
      runs: 5,
      warnings: [],
    });
    expect(statSync(join(backup, 'keys.env')).mode & 0o077).toBe(0);
    expect((await admin(copy.env, 'restore', backup)).json).toMatchObject({
      runs: 5,
      warnings: [],
    });
    await copy.up();

    const { runs } = (await call(original, '/v1/runs')).json;
    expect((await call(copy, '/v1/runs', { token })).json.runs).toEqual(runs);
    for (const { run_id } of runs.filter((run) => run.run_id !== live))
      expect(await seen(copy, run_id)).toEqual(await seen(original, run_id));
    const { events } = await seen(original, live);
    expect((await seen(copy, live)).events.slice(0, events.length)).toEqual(events);

    held.open();
    const deadline = new Date(Date.now() + 3_600_000).toISOString();
    expect((await call(copy, `/v1/runs/${paused}/resume`, { body: { deadline } })).status).toBe(
      200,
    );
    for (const id of [paused, live]) reportOf(await copy.cli('wait', id, '--repo', repo, '--json'));
  }, 600_000);

  test('is refused when it is damaged, newer than the build, or under another key', async () => {
    const { migrations } = manifestIn(backup);
    const schemas = Object.keys(migrations).map((owner) => ({
      owner,
      migrations: migrations[owner].map((name) => sqlMigration(name, '')),
    }));
    const harms = {
      'tables/events.jsonl has changed': (dir) =>
        appendFileSync(join(dir, 'tables/events.jsonl'), '\n'),
      'is missing': (dir) => rmSync(join(dir, 'blobs', readdirSync(join(dir, 'blobs'))[0]!)),
      'does not hold its PROOFLOOP_VAULT_KEY': (dir) => rmSync(join(dir, 'keys.env')),
      'no finished backup': (dir) => rmSync(join(dir, 'backup.json')),
    };
    for (const [message, harm] of Object.entries(harms)) {
      const dir = tempDir();
      cpSync(backup, dir, { recursive: true });
      harm(dir);
      await expect(openBackup(dir, schemas, {})).rejects.toThrow(message);
    }
    await expect(openBackup(backup, schemas.slice(1), {})).rejects.toThrow('A newer Proofloop');
    const another = { PROOFLOOP_VAULT_KEY: 'f'.repeat(64) };
    await expect(openBackup(backup, schemas, another)).rejects.toThrow('is not the key');
  });

  test("goes into a cluster's schemas, only once, and out again", async () => {
    const url = await newDatabase('cluster');
    await query(
      url.href,
      `CREATE ROLE proofloop_orchestrator LOGIN PASSWORD 'own'; CREATE SCHEMA AUTHORIZATION proofloop_orchestrator`,
    );
    const env = cleanEnv({
      ...recordedServers(original.home),
      PROOFLOOP_HOME: tempDir(),
      PROOFLOOP_DATABASE_URL: url.href,
      PROOFLOOP_S3_BUCKET: 'cluster',
    });
    expect((await admin(env, 'restore', backup)).json).toMatchObject({ runs: 5 });
    expect((await admin(env, 'restore', backup)).stderr).toContain('The target is not empty');

    const again = tempDir();
    await admin(env, 'backup', again);
    expect(manifestIn(again)).toEqual({ ...manifestIn(backup), created_at: expect.any(String) });

    Object.assign(url, { username: 'proofloop_orchestrator', password: 'own' });
    expect(await query(url.href, 'SELECT count(*)::int FROM runs')).toEqual([{ count: 5 }]);
    await expect(query(url.href, 'DELETE FROM events')).rejects.toThrow('append-only');
  });
});

test('replicas that start together migrate once, and an older build refuses the result', async () => {
  const { href } = await newDatabase('replicas');
  const migrations = [
    sqlMigration('First1798000000001', 'SELECT pg_sleep(0.2); CREATE TABLE once (n int)'),
    sqlMigration('Second1798000000002', 'INSERT INTO once VALUES (1)'),
  ];
  const open = async (known: number) =>
    (
      await Database.open(href, { owner: 'gateway', migrations: migrations.slice(0, known) })
    ).close();
  await Promise.all([open(2), open(2), open(2)]);
  expect(await query(href, 'SELECT n FROM once')).toEqual([{ n: 1 }]);
  await expect(open(1)).rejects.toThrow(
    "A newer Proofloop has migrated the gateway service's tables (Second",
  );
  const { code, stderr } = await admin(
    cleanEnv({ PROOFLOOP_DATABASE_URL: href }),
    'migrate',
    'gateway',
  );
  expect([code, stderr]).toEqual([
    2,
    expect.stringContaining('restore a backup from before the upgrade'),
  ]);
});
