import { join } from 'node:path';
import { useStack } from '#test/cli';
import { call, fileCriterion, reportOf, seedOf, smallRepo } from '#test/runs';
import { tempDir, writeFiles } from '#test/temp';

const stack = useStack();
const artifacts = (...args: string[]) => stack.cli('artifacts', ...args, '--json');
const put = (contract: string, body: unknown) =>
  call(stack, `/v1/results/${contract}`, { method: 'PUT', body: { body } });

test('a result is published once under its contract id', async () => {
  const file = join(writeFiles(tempDir(), { 'r.json': '\uFEFF{ "b": ["é"], "a": 1 }' }), 'r.json');
  const envelope = (await artifacts('publish', 'nightly.1', file)).json;
  expect((await put('nightly.1', { a: 1, b: ['é'] })).json).toEqual(envelope);
  expect((await put('nightly.1', { a: 2 })).status).toBe(409);
  expect((await put('large', 'x'.repeat(2 ** 20 - 1))).status).toBe(413);
  expect((await put('deep', JSON.parse('['.repeat(99) + ']'.repeat(99)))).status).toBe(400);
  expect((await artifacts('replay', 'nightly.1')).json).toEqual({
    ...envelope,
    body: { a: 1, b: ['é'] },
  });
});

test('a run is replayed, then pruned, and a blocked one beside it still finishes', async () => {
  const agent = `echo "try $PROOFLOOP_ATTEMPT"
    if [ $PROOFLOOP_CRITERION = b ] && ! grep -q 'Use done'; then echo 'Which word?' > $PROOFLOOP_BLOCKED_FILE
    elif [ $PROOFLOOP_CRITERION$PROOFLOOP_ATTEMPT = a1 ]; then echo wrong > a.txt
    else echo done > $PROOFLOOP_CRITERION.txt; fi`;
  const repo = smallRepo();
  const [first, second] = await Promise.all(
    ['a', 'b'].map((id) => stack.run(repo, seedOf(fileCriterion(id)), agent)),
  );
  const [done, blocked] = [reportOf(first), reportOf(second, 'blocked', 4)];

  expect((await artifacts('replay', done.run_id)).json.attempts).toMatchObject([
    {
      result: 'failed',
      transcript: expect.stringContaining('try 1'),
      patch: expect.stringContaining('+wrong'),
    },
    { result: 'passed', patch: expect.stringContaining('+done') },
  ]);

  const young = await call(stack, '/v1/artifacts/prune', { body: { apply: true, ttl_seconds: 0 } });
  expect(young.json).toMatchObject({ runs: [], bodies: { count: 0 }, spared: { recent_runs: 1 } });
  const all = ['prune', '--ttl', '0s', '--allow-replay-tombstone'];
  const planned = (await artifacts(...all)).json;
  expect((await call(stack, `/v1/artifacts/${done.pack}`)).status).toBe(200);
  const { json: pruned } = await artifacts(...all, '--apply');
  expect(pruned).toEqual({ ...planned, applied: true, cutoff: expect.any(String) });
  expect(pruned).toMatchObject({
    runs: [done.run_id],
    spared: { resumable_runs: 1, shared_bodies: 1 },
  });

  const replayed = await artifacts('replay', done.run_id);
  expect([replayed.code, replayed.json.error.code]).toEqual([2, 'pruned']);
  expect((await call(stack, `/v1/artifacts/${done.pack}`)).status).toBe(410);
  expect((await call(stack, `/v1/runs/${done.run_id}/evolve`, { body: {} })).status).toBe(410);
  expect((await put('nightly.1', { a: 1, b: ['é'] })).status).toBe(410);
  const listed = (await call(stack, `/v1/runs/${done.run_id}/artifacts`)).json.artifacts;
  expect(listed).toContainEqual(
    expect.objectContaining({ id: done.pack, pruned_at: expect.any(String) }),
  );

  const asked = blocked.criteria[0].history[0].transcript;
  expect((await call(stack, `/v1/artifacts/${asked}`)).text).toContain('try 1');
  await call(stack, `/v1/runs/${blocked.run_id}/answer`, { body: { text: 'Use done' } });
  reportOf(await stack.cli('wait', blocked.run_id, '--repo', repo, '--json'));
});
