import { join } from 'node:path';
import { runningStack } from '#stack';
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
