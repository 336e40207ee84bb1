import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { entriesIn, runningStack } from '#stack';
import { TestStack } from '#test/cli';
import {
  fileCriterion,
  gate,
  reportOf,
  seedOf,
  sleeper,
  smallRepo,
  until,
  untilPhases,
  workspacesIn,
  WRITES_ITS_FILE,
} from '#test/runs';
import { git } from '#test/temp';

const stack = new TestStack();
afterAll(() => stack.down());

test('after kill -9 with 2 of 4 criteria landed, `wait` finishes only the other 2', async () => {
  await stack.up();
  const [repo, restart, sleep] = [smallRepo(), gate(), sleeper()];
  const agent = `if ${restart.isOpen}; then touch after-$PROOFLOOP_CRITERION
    elif [[ $PROOFLOOP_CRITERION = [cd] ]]; then ${sleep.command}; fi
    ${WRITES_ITS_FILE}`;
  const seed = seedOf(...['a', 'b', 'c', 'd'].map((id) => fileCriterion(id)));
  const flags = ['--detach', '--retries=0', ...restart.flags];
  const { run_id } = (await stack.run(repo, seed, agent, ...flags)).json;
  await untilPhases(stack, run_id, ['landed', 'landed', 'working', 'working']);
  await until('two agents were at work', () => sleep.count() === 2);

  process.kill(stack.pid, 'SIGKILL');
  await until('the agents died too', () => sleep.count() === 0);
  restart.open();

  const { criteria, branch } = reportOf(await stack.cli('wait', run_id, '--repo', repo, '--json'));
  expect(criteria.map(({ attempts }) => attempts)).toEqual([1, 1, 1, 1]);
  expect(git(repo, 'diff', '--name-only', 'main', branch, '--', 'after-*')).toBe(
    'after-c\nafter-d',
  );
  expect(workspacesIn(join(stack.home, 'work'))).toEqual([]);
  expect(runningStack(stack.home)).toBeUndefined();
});

test('a run outlives the death of every server, and the loss of the NATS store', async () => {
  await stack.up();
  const [repo, outage] = [smallRepo(), gate()];
  const seed = seedOf(
    fileCriterion('a'),
    fileCriterion('b'),
    fileCriterion('c', { depends_on: ['a'] }),
  );
  const agent = `${outage.wait}; ${WRITES_ITS_FILE}`;
  const { run_id } = (
    await stack.run(repo, seed, agent, '--detach', '--retries=0', ...outage.flags)
  ).json;
  await untilPhases(stack, run_id, ['working', 'working', 'waiting']);

  const servers = entriesIn(join(stack.home, 'run', 'servers'));
  const names = servers.map(({ pid }) => readFileSync(`/proc/${pid}/comm`, 'utf8').trim());
  expect(names).toEqual(expect.arrayContaining(['postgres', 'nats-server']));
  rmSync(join(stack.home, 'nats', 'jetstream'), { recursive: true });
  for (const { pid } of servers) process.kill(pid, 'SIGKILL');
  outage.open();

  await until(
    'the run ended',
    async () => (await stack.cli('status', run_id, '--json')).json.outcome,
  );
  const { criteria, branch } = reportOf(await stack.cli('wait', run_id, '--repo', repo, '--json'));
  expect(criteria.map(({ attempts }) => attempts)).toEqual([1, 1, 1]);
  expect(git(repo, 'rev-list', '--count', `main..${branch}`)).toBe('3');
});
