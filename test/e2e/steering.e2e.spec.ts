import { setTimeout as sleep } from 'node:timers/promises';
import { shell, useScriptedStack } from '#test/scripted-roles';
import { git, makeRepo } from '#test/temp';

const { stack, cast } = useScriptedStack((url) => ({
  env: { PROOFLOOP_MODEL: 'scripted', PROOFLOOP_MODEL_URL: `${url}/v1` },
  settings: { models: { quota_pause_seconds: 2 } },
}));

const project = () => makeRepo({ 'README.md': 'Files\n' });
const twoSteps = (mark = '') => ({
  goal: `Make files ${mark}`,
  acceptance_criteria: [
    { id: 'a', description: 'a exists', verify_command: 'test -f a' },
    { id: 'b', description: 'b is written', verify_command: 'test -s b', depends_on: ['a'] },
  ],
});
const json = async (...args) => (await stack.cli(...args, '--json')).json;

async function until(run, test) {
  while (!test(await json('status', run))) await sleep(100);
}

it.concurrent("goes on with a person's answer to a blocked agent, on the same branch", async () => {
  const repo = project();
  const agent = `[ $PROOFLOOP_CRITERION = a ] && exec touch a; grep -o 'Use blue' > b || echo 'Which colour?' > "$PROOFLOOP_BLOCKED_FILE"`;
  const { code, json: blocked } = await stack.run(repo, twoSteps(), agent, '--no-review');
  expect([code, blocked.needs]).toEqual([4, 'answer']);
  expect(await stack.cli('approve', blocked.run_id)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('nothing waits'),
  });

  await stack.cli('answer', blocked.run_id, 'Use blue');
  const done = await json('wait', blocked.run_id, '--repo', repo);
  expect(done).toMatchObject({
    outcome: 'verified',
    branch: blocked.branch,
    criteria: [{ attempts: 1 }, { attempts: 2 }],
  });
  expect(git(repo, 'rev-parse', `${done.branch}~1`)).toBe(blocked.commit);
  expect((await stack.cli('note', done.run_id, 'Too late')).code).toBe(2);
});

it.concurrent('hands a note to the attempts that follow it, and says when none did', async () => {
  let release;
  const held = new Promise((resolve) => (release = resolve));
  const { mark, asked } = cast({
    worker: async (request) => {
      await held;
      return shell(
        request,
        request.text.includes('Write it in French') ? 'echo bonjour > b' : 'touch a',
      );
    },
  });
  const { run_id } = (
    await stack.run(project(), twoSteps(mark), undefined, '--agent', 'builtin', '--detach')
  ).json;
  await until(run_id, () => asked('worker').length > 0);
  await stack.cli('note', run_id, 'Write it in French');
  await stack.cli('note', run_id, 'Mind the gap', '--criterion', 'a');
  release();
  const done = await json('wait', run_id);
  expect(done.outcome).toBe('verified');
  expect(done.warnings).toEqual([expect.stringContaining('no agent read it: Mind the gap')]);
});

it.concurrent('stops at its deadline, and takes up the same attempt with a new one', async () => {
  let slow = true;
  const { mark } = cast({
    worker: (request) => shell(request, slow ? 'sleep 600' : 'touch a; echo text > b'),
  });
  const { code, json: late } = await stack.run(
    project(),
    twoSteps(mark),
    undefined,
    '--agent',
    'builtin',
    '--deadline',
    '3s',
  );
  expect([code, late.outcome, late.needs]).toEqual([4, 'blocked', 'resume']);
  expect(await stack.cli('resume', late.run_id)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('deadline has passed'),
  });
  slow = false;
  await stack.cli('resume', late.run_id, '--deadline', '1h');
  expect(await json('wait', late.run_id)).toMatchObject({
    outcome: 'verified',
    criteria: [{ attempts: 1 }, {}],
  });
});

it.concurrent('resumes after an error, also when the first attempt to resume fails', async () => {
  let refusals = 2;
  const { mark } = cast({
    worker: (request) =>
      refusals-- > 0 ? { fail: 'auth' } : shell(request, 'touch a; echo text > b'),
  });
  const { code, json: failed } = await stack.run(
    project(),
    twoSteps(mark),
    undefined,
    '--agent',
    'builtin',
  );
  expect(code).toBe(5);
  for (const outcome of ['error', 'verified']) {
    await stack.cli('resume', failed.run_id);
    expect(await json('wait', failed.run_id)).toMatchObject({
      outcome,
      criteria: [{ attempts: 1 }, {}],
    });
  }
});

// Last and alone, since a spent quota holds up every call with that credential.
it('pauses on a spent quota, and resumes by itself with no retry used', async () => {
  let refusals = 1;
  const { mark } = cast({
    worker: (request) =>
      refusals-- > 0 ? { fail: 'quota' } : shell(request, 'touch a; echo text > b'),
  });
  const { json: done } = await stack.run(
    project(),
    twoSteps(mark),
    undefined,
    '--agent',
    'builtin',
    '--retries',
    '0',
  );
  expect(done).toMatchObject({ outcome: 'verified', criteria: [{ attempts: 1 }, {}] });
  const types = (await stack.events(done.run_id)).map(({ type }) => type);
  expect(types.filter((type) => type.includes('pause'))).toEqual(['run-paused', 'pause-ended']);
});
