import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import { SetBudget } from '#contracts';
import { cleanEnv, startCli } from '#test/cli';
import { type TestModelProxy, testModelProxy } from '#test/model-proxy';
import { testServers } from '#test/servers';
import { tempDir, writeFiles } from '#test/temp';

const SSE = { 'content-type': 'text/event-stream' };
const event = (frame: object) => `data: ${JSON.stringify(frame)}\n\n`;
const ANSWER = event({ choices: [{ delta: { content: 'Hi' }, finish_reason: 'stop' }] });
const USAGE = event({ choices: [], usage: { prompt_tokens: 11, completion_tokens: 7 } });

// Each has a key, and so a window, of its own.
const WINDOWS = {
  plain: {},
  single: { policy: 'static', max: 1 },
  three: { policy: 'static', max: 3 },
  spent: { policy: 'static', max: 1 },
  cooled: {},
  paced: { requests_per_minute: 2 },
  told: {},
};

let seen: { body: any; response: ServerResponse }[];
let handle: (response: ServerResponse, body: any) => unknown;
const provider = createServer(async (request, response) => {
  const body = await json(request);
  seen.push({ body, response });
  handle(response, body);
});
let servers: Awaited<ReturnType<typeof testServers>>;
let proxies: TestModelProxy[] = [];
let database: Client;
let models: object;
const keys = Object.fromEntries(Object.keys(WINDOWS).map((name) => [name, `key-${name}`]));

beforeAll(async () => {
  await once(provider.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(provider.address() as AddressInfo).port}`;
  const upstreams = Object.entries(WINDOWS).map(([name, concurrency]) => [
    name,
    { protocol: 'openai-compatible', url, model: 'm', credential: { env: name }, concurrency },
  ]);
  models = { upstreams: Object.fromEntries(upstreams), concurrency: { retries: 5 } };
  servers = await testServers();
  proxies = await Promise.all([0, 1].map(() => testModelProxy(keys, { servers, models })));
  database = new Client(servers.env.PROOFLOOP_DATABASE_URL);
  await database.connect();
});

afterAll(async () => {
  provider.close().closeAllConnections();
  await Promise.all([database?.end(), ...proxies.map((proxy) => proxy.stop())]);
  await servers?.stop();
});

beforeEach(() => {
  seen = [];
  handle = () => undefined;
});

const answer = (response: ServerResponse, headers = {}) =>
  response.writeHead(200, { ...SSE, ...headers }).end(`${ANSWER}${USAGE}data: [DONE]\n\n`);
const refuse = (response: ServerResponse, ms = 5, status = 429) =>
  response.writeHead(status, { 'retry-after-ms': ms }).end('{"error":"Slow down."}');
const tokenFor = async (upstream: string, more = {}) =>
  (await proxies[0]!.grant({ model: `${upstream}/m`, ...more })).token;
const release = (token: string) => proxies[0]!.release(token);

async function call(
  token: string,
  { url = proxies[0]!.url, user = '', signal = null as any } = {},
) {
  const body = JSON.stringify({ model: 'm', stream: true, user });
  const init = { method: 'POST', headers: { 'x-api-key': token }, body, signal };
  const reply = await fetch(`${url}/v1/chat/completions`, init);
  return { status: reply.status, text: await reply.text() };
}

async function until(holds: () => unknown) {
  while (!(await holds())) await sleep(5);
}

async function waiting(count: number) {
  const sql = `SELECT FROM model_gates, json_array_elements(gate->'tickets') t WHERE t->'permit' IS NULL`;
  await until(async () => (await database.query(sql)).rowCount === count);
}

describe('a refused call', () => {
  it('is sent again, and its caller sees only the answer', async () => {
    const inStream = (response: ServerResponse) =>
      response.writeHead(200, SSE).end(event({ error: { type: 'overloaded', retry_after_ms: 5 } }));
    const replies = [refuse, refuse, (to: ServerResponse) => refuse(to, 5, 529), inStream, answer];
    handle = (response) => replies[seen.length - 1]!(response);
    const token = await tokenFor('plain');
    expect(await call(token)).toEqual({ status: 200, text: `${ANSWER}data: [DONE]\n\n` });
    expect(await release(token)).toEqual({
      usage: { calls: 1, input_tokens: 11, output_tokens: 7 },
    });
    const metrics = await (await fetch(`${proxies[0]!.url}/metrics`)).text();
    expect(metrics).toContain('proofloop_model_pressure_total{upstream="plain"} 4');
    expect(metrics).toMatch(/proofloop_model_window\{upstream="plain",credential="\w+"\} 1/);
  });

  it('is passed on after the last retry', async () => {
    handle = (response) => refuse(response);
    const token = await tokenFor('plain');
    expect([(await call(token)).status, seen.length]).toEqual([429, 6]);
    expect((await release(token)).failure).toBe('rate-limit');
  });

  it('with a long Retry-After keeps every replica from the provider', async () => {
    handle = (response) => refuse(response, 1_800_000);
    await call(await tokenFor('cooled'));
    await until(
      async () =>
        (
          await database.query(`SELECT FROM model_gates WHERE (gate->>'coolUntil')::float8 > $1`, [
            Date.now() + 1e6,
          ])
        ).rowCount,
    );
    const token = await tokenFor('cooled');
    expect(await call(token, proxies[1])).toEqual({
      status: 429,
      text: expect.stringContaining('no calls until'),
    });
    expect([seen.length, (await release(token)).failure]).toEqual([1, 'rate-limit']);
  });

  it('is sent without the request for usage to a server that rejects it', async () => {
    handle = (response, body) =>
      body.stream_options
        ? response.writeHead(422).end('{}')
        : response.writeHead(200, SSE).end(ANSWER);
    const token = await tokenFor('plain');
    expect((await call(token)).text).toBe(ANSWER);
    expect(seen.map(({ body }) => body.stream_options)).toEqual([
      { include_usage: true },
      undefined,
    ]);
    expect((await release(token)).usage).toEqual({ calls: 1, input_tokens: 10, output_tokens: 1 });
  });
});

describe('a window', () => {
  it('is one for all replicas', async () => {
    const token = await tokenFor('three');
    const calls = Array.from({ length: 12 }, (_, n) => call(token, proxies[n % 2]));
    for (let ended = 0; ended < 12; ended++) {
      await waiting(Math.max(0, 9 - ended));
      await until(() => seen.length >= Math.min(12, ended + 3));
      expect(seen).toHaveLength(Math.min(12, ended + 3));
      answer(seen[ended]!.response);
    }
    expect((await Promise.all(calls)).map(({ status }) => status)).toEqual(Array(12).fill(200));
  });

  it("does not keep a small tenant behind a large one's queue", async () => {
    const large = await tokenFor('single');
    const calls = Array.from({ length: 6 }, () => call(large));
    await waiting(5);
    await until(() => seen.length === 1);
    calls.push(
      call(await tokenFor('single', { tenant: 'small' }), { ...proxies[1], user: 'small' }),
    );
    await waiting(6);
    handle = (response) => answer(response);
    answer(seen[0]!.response);
    await Promise.all(calls);
    expect(seen.findIndex(({ body }) => body.user === 'small')).toBe(2);
  });

  it('frees the place of a caller that leaves, in the queue or in flight', async () => {
    const token = await tokenFor('single');
    const leavers = [new AbortController(), new AbortController()];
    for (const [n, { signal }] of leavers.entries()) {
      void call(token, { signal }).catch(() => undefined);
      await until(() => seen.length === 1);
      await waiting(n);
    }
    leavers[1]!.abort();
    await waiting(0);
    handle = (response) => answer(response);
    leavers[0]!.abort();
    expect([(await call(token)).status, seen.length]).toEqual([200, 2]);
  });

  it.each([
    ['paced', {}, 2],
    ['told', { 'x-ratelimit-remaining-requests': 0, 'x-ratelimit-reset-requests': '1m' }, 1],
  ])('holds a call back for a limit per minute: %s', async (upstream, headers, allowed) => {
    handle = (response) => answer(response, headers);
    const token = await tokenFor(upstream);
    for (let n = 0; n < allowed; n++) await call(token);
    const leaver = new AbortController();
    void call(token, { signal: leaver.signal }).catch(() => undefined);
    await waiting(1);
    leaver.abort();
    await waiting(0);
    expect(seen).toHaveLength(allowed);
  });

  it('sends none of its queue once the quota is spent', async () => {
    const token = await tokenFor('spent');
    const calls = proxies.flatMap((proxy) => [call(token, proxy), call(token, proxy)]);
    await waiting(3);
    await until(() => seen.length === 1);
    refuse(seen[0]!.response, 7_200_000);
    const statuses = (await Promise.all(calls)).map(({ status }) => status);
    expect([statuses.sort(), seen.length]).toEqual([[400, 400, 400, 429], 1]);
  });

  it('gets back the permit and the held budget of a replica that is killed', async () => {
    const lineage_id = 'run_00000000000000ff';
    await proxies[0]!.questions.ask(SetBudget, {
      tenant: 'local',
      lineage_id,
      budget: { tokens: 100 },
    });
    const settings = JSON.stringify({ models, jobs: { lease_seconds: 1 } });
    const home = writeFiles(tempDir(), { 'proofloop.yaml': settings });
    const env = { ...servers.env, ...keys, PROOFLOOP_HOME: home };
    const replica = startCli(['serve', 'model-proxy', '--port', '0'], cleanEnv(env));
    const token = await tokenFor('single', { lineage_id });
    try {
      const address = () => /"url":"(.*?)"/.exec(replica.seen.stdout)?.[1];
      await until(address);
      void call(token, { url: address() }).catch(() => undefined);
      await until(() => seen.length === 1);
    } finally {
      replica.child.kill('SIGKILL');
    }
    handle = (response) => answer(response);
    expect((await call(token)).status).toBe(200);
  });
});
