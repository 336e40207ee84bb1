import { startCli } from '#test/cli';
import { call, until } from '#test/runs';
import { shell, useScriptedStack } from '#test/scripted-roles';
import { makeRepo } from '#test/temp';

const { stack, cast } = useScriptedStack((url) => ({
  env: { PROOFLOOP_MODEL: 'small', PROOFLOOP_MODEL_URL: `${url}/v1` },
  settings: {
    models: { prices: { small: { input: 1000, output: 2000 } }, budgets: { default: { usd: 20 } } },
  },
}));

it('finishes a run through four 429s with no retry, and shows its tenant what it cost', async () => {
  let refusals = 0;
  const { mark } = cast({
    worker: (request) => (refusals++ < 4 ? { fail: 'rate-limit' } : shell(request, 'touch made')),
  });
  const seed = {
    goal: `Make ${mark}`,
    acceptance_criteria: [{ description: 'It is made', verify_command: 'test -f made' }],
  };
  const { json: run } = await stack.run(makeRepo({ a: '' }), seed, undefined, '--no-review');
  expect(run).toMatchObject({ outcome: 'verified', criteria: [{ attempts: 1 }] });

  expect((await stack.cli('spend', '--json')).json).toMatchObject({
    spend: { calls: 2, input_tokens: 22, output_tokens: 14, cost_usd: 0.05 },
    runs: [{ run_id: run.run_id }],
  });
  expect((await stack.cli('spend')).stdout).toMatch(
    /endpoint\/small +2 +22 +14 +\$0.05\n[^]*\$0.05 of \$20.00/,
  );
  expect(await stack.cli('spend', '--month', 'May')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('YYYY-MM'),
  });

  const path = `/v1/runs/${run.run_id}`;
  expect((await call(stack, `${path}/spend`)).json.parts).toMatchObject([
    { role: 'worker', criterion: 'ac-1', attempt: 1, calls: 2, cost_usd: 0.05 },
  ]);
  const first = (await call(stack, `${path}/calls?limit=1`)).json;
  const second = (await call(stack, `${path}/calls?limit=1&cursor=${first.next_cursor}`)).json;
  const oneCall = [{ criterion: 'ac-1', outcome: 'ok', input_tokens: 11, cost_usd: 0.025 }];
  expect([first, second]).toMatchObject([
    { calls: oneCall },
    { calls: oneCall, next_cursor: null },
  ]);
  expect(second.calls[0].id).not.toBe(first.calls[0].id);

  const refused = await call(stack, `${path}/resume`, { body: { budget: { usd: 7 } } });
  expect([refused.status, (await call(stack, path)).json.budget]).toEqual([409, {}]);

  const window = await until('the refusals were logged', async () => {
    const [only] = (await call(stack, '/v1/concurrency')).json.credentials;
    return only.pressure === 4 && only;
  });
  expect(window).toMatchObject({ upstream: 'endpoint', in_flight: 0, queued: 0 });
  expect(window.history[0]).toMatchObject({ in_flight: 1, window: expect.any(Number) });

  const token = (await stack.cli('token', 'create', '--tenant', 'other')).stdout.trim();
  const env = { ...stack.env, PROOFLOOP_URL: stack.url, PROOFLOOP_TOKEN: token };
  const asOther = (...flags: string[]) => startCli(['spend', '--json', ...flags], env).finished;
  expect((await asOther()).json).toMatchObject({ tenant: 'other', spend: { calls: 0 }, runs: [] });
  expect((await asOther('--tenant', 'local')).stderr).toContain('Only the admin token');
  expect((await call(stack, '/v1/concurrency', { token })).json.credentials).toMatchObject([
    { window: window.window, pressure: 0, history: [] },
  ]);
  for (const part of ['spend', 'calls'])
    expect((await call(stack, `${path}/${part}`, { token })).status).toBe(404);
});
