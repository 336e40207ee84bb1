import { join } from 'node:path';
import { useStack } from '#test/cli';
import { expectCrowdVerified } from '#test/crowd';
import {
  attemptResults,
  call,
  fileCriterion,
  filesOn,
  reportOf,
  seedOf,
  sleeper,
  smallRepo,
  until,
  workspacesIn,
  WRITES_ITS_FILE,
} from '#test/runs';
import { git } from '#test/temp';

const stack = useStack();
const ONE = seedOf(fileCriterion('a'));
const KEEPS_PROMPT = `cat > prompt.txt; ${WRITES_ITS_FILE}`;
const CRITERIA = `acceptance_criteria:
  - description: ac-1.txt says done
    verify_command: grep -qx done ac-1.txt
`;

async function verified(seed: object | string, agent: string, files = {}, ...flags: string[]) {
  const repo = smallRepo(files);
  const report = reportOf(await stack.run(repo, seed, agent, '--retries', '0', ...flags));
  const show = (path: string) => git(repo, 'show', `${report.branch}:${path}`);
  return { ...report, repo, show, files: filesOn(repo, report.branch) };
}

describe('Seeds', () => {
  test.concurrent(
    'a constraint `--lang ko|en` and a principle with a colon are kept whole',
    async () => {
      const { show } = await verified(
        `goal: Translate
constraints:
  - --lang ko|en
evaluation_principles:
  - "Clarity: one idea to a line"
  - Speed: no slower than today
${CRITERIA}`,
        KEEPS_PROMPT,
      );
      for (const text of [
        '--lang ko|en',
        'Clarity: one idea to a line',
        'Speed: no slower than today',
      ])
        expect(show('prompt.txt')).toContain(text);
    },
  );

  test.concurrent(
    '`exit_conditions` as text and `metadata` without a score are accepted',
    async () => {
      const seed = `goal: Ship\nexit_conditions: ["tests green"]\nmetadata: {seed_id: s1}\n${CRITERIA}`;
      expect((await verified(seed, KEEPS_PROMPT)).show('prompt.txt')).toContain('tests green');
    },
  );

  test.concurrent('the key `verify_comand` is an error that suggests the right key', async () => {
    const seed = `goal: Ship\n${CRITERIA.replace('command', 'comand')}`;
    const { code, stderr } = await stack.run(smallRepo(), seed, 'true');
    expect(code).toBe(2);
    expect(stderr).toMatch(/seed\.yaml, line 4.*verify_comand.*verify_command/);
  });

  test.concurrent(
    'a goal in Korean or Chinese gets a valid, distinct branch and stays intact',
    async () => {
      const repo = smallRepo();
      for (const goal of ['사용자 인증을 추가한다', '添加用户认证功能']) {
        const seed = {
          goal,
          acceptance_criteria: [fileCriterion('a', { description: `${goal}!` })],
        };
        const report = reportOf(await stack.run(repo, seed, KEEPS_PROMPT));
        expect(report).toMatchObject({ goal, criteria: [{ description: `${goal}!` }] });
        expect(report.branch).toContain(goal.replaceAll(' ', '-'));
        expect(git(repo, 'log', '-1', '--format=%s', report.branch)).toBe(`${goal}!`);
        expect(git(repo, 'show', `${report.branch}:prompt.txt`)).toContain(goal);
        expect((await call(stack, `/v1/runs/${report.run_id}/events`)).text).toContain(goal);
      }
      expect(git(repo, 'branch', '--list', 'proofloop/*').split('\n')).toHaveLength(2);
    },
  );
});

describe('Honest work rejected', () => {
  test.concurrent('two criteria each write their own file, and each has a check', async () => {
    const { files } = await verified(
      seedOf(fileCriterion('a'), fileCriterion('b')),
      WRITES_ITS_FILE,
    );
    expect(files).toEqual(['README.md', 'a.txt', 'b.txt']);
  });

  test.concurrent('two criteria edit the same file at once', async () => {
    const listed = (id: string) => fileCriterion(id, { verify_command: `grep -qx ${id} list.txt` });
    const agent = 'echo $PROOFLOOP_CRITERION >> list.txt';
    const { show, criteria } = await verified(seedOf(listed('a'), listed('b')), agent);
    expect(show('list.txt').split('\n').sort()).toEqual(['a', 'b']);
    expect(criteria.flatMap(attemptResults).sort()).toEqual(['conflict', 'passed', 'passed']);
  });

  test.concurrent('three criteria share the check `npm test`, which needs all three', async () => {
    const ids = ['a', 'b', 'c'];
    const { criteria } = await verified(
      seedOf(...ids.map((id) => fileCriterion(id, { verify_command: 'npm test' }))),
      String.raw`for name in $(sed '/^## The other/,$d' | grep -o '\w\.txt'); do echo done > $name; done`,
      {
        'package.json': JSON.stringify({ scripts: { test: 'node all.test.js' } }),
        'all.test.js': `for (const id of 'abc')
          require('node:test')(id, () => void require('fs').readFileSync(id + '.txt'));`,
      },
    );
    expect(criteria[1]).toMatchObject({ basis: 'proven', attempts: 1, shared_with: ['a', 'c'] });
  });

  test.concurrent('the test imports a module that the agent is to write', async () => {
    const check = `const add = require('./add');
      require('node:test')('adds', () => require('assert').equal(add(2, 3), 5));`;
    const { files } = await verified(
      seedOf({
        description: 'add.js adds',
        verify_command: 'node --test add.test.js',
        verify_files: { 'add.test.js': check },
      }),
      'echo "module.exports = (a, b) => a + b" > add.js',
    );
    expect(files).toEqual(['README.md', 'add.js']);
  });

  test.concurrent('the agent adds a dependency', async () => {
    const { files } = await verified(
      seedOf({
        description: 'index.js tells numbers from words',
        verify_command: `node -p "'five is ' + require('./index')('5')"`,
        output_assertion: 'five is true',
      }),
      `npm install is-number@7.0.0 && echo "module.exports = require('is-number')" > index.js`,
      { 'package.json': '{"name": "numbers"}' },
    );
    expect(files).toEqual(['README.md', 'index.js', 'package-lock.json', 'package.json']);
  });

  test.concurrent('the agent answers in prose, or tests in its own way', async () => {
    const agent = `${WRITES_ITS_FILE}; python3 -c 'assert 0'; echo 'Sorry, I FAILED: 3 tests fail.'`;
    expect((await verified(ONE, agent)).criteria[0].basis).toBe('proven');
  });

  test.concurrent('the check writes `dist/` or a log', async () => {
    const verify_command = 'mkdir dist && cp a.txt dist/ && grep done dist/a.txt > check.log';
    const { files } = await verified(
      seedOf(fileCriterion('a', { verify_command })),
      WRITES_ITS_FILE,
    );
    expect(files).toEqual(['README.md', 'a.txt']);
  });

  test('32 independent criteria, a chain of dependencies, and several edits to one file', () =>
    expectCrowdVerified(stack.run.bind(stack)));
});

describe('Hangs and leaks', () => {
  const STALL = ['--stall-seconds', '3'];

  test.concurrent('an agent prints its final result and never exits', async () => {
    const sleep = sleeper();
    await verified(ONE, `${WRITES_ITS_FILE}; echo Done.; ${sleep.command}`, {}, ...STALL);
    expect(sleep.count()).toBe(0);
  });

  test.concurrent('an agent falls silent', async () => {
    const sleep = sleeper();
    const agent = `[ $PROOFLOOP_ATTEMPT = 1 ] && ${sleep.command}; ${WRITES_ITS_FILE}`;
    const [criterion] = reportOf(await stack.run(smallRepo(), ONE, agent, ...STALL)).criteria;
    expect(attemptResults(criterion)).toEqual(['failed', 'passed']);
    expect(criterion.history[0].reason).toMatch(/silent|nothing/);
    expect(sleep.count()).toBe(0);
  });

  test.concurrent(
    'an agent reads standard input to its end, or a long prompt not at all',
    async () => {
      const seed = {
        ...seedOf(fileCriterion('a'), fileCriterion('b')),
        notes: 'word '.repeat(60_000),
      };
      const agent = `[ $PROOFLOOP_CRITERION = a ] && wc -c > read.txt; ${WRITES_ITS_FILE}`;
      expect(Number((await verified(seed, agent)).show('read.txt'))).toBeGreaterThan(300_000);
    },
  );

  test.concurrent('an agent or a check leaves `sleep 999 &` holding the output pipe', async () => {
    const sleep = sleeper();
    const leave = `${sleep.command} & setsid bash -c '${sleep.command}' &`;
    const criterion = fileCriterion('a', { verify_command: `${leave} grep -qx done a.txt` });
    await verified(seedOf(criterion), `${leave} ${WRITES_ITS_FILE}`);
    expect(sleep.count()).toBe(0);
  });

  test.concurrent('Korean text falls across a stream chunk or a truncation', async () => {
    const split = String.raw`printf '\xed\x95'; sleep 0.2; printf '\x9c\xea\xb8\x80\n'`;
    const flood = `${split}; yes '가나다😀라' | head -n 200000 | tr -d '\\n'`;
    const criterion = fileCriterion('a', {
      description: '가😀'.repeat(400),
      verify_command: `${flood}; grep -qx done a.txt`,
      output_assertion: '라가나다😀라',
    });
    const agent = `case $PROOFLOOP_ATTEMPT in
      1) ${flood}; exit 1 ;; 2) touch a.txt ;; *) ${KEEPS_PROMPT} ;; esac`;
    const repo = smallRepo();
    const finished = await stack.run(repo, seedOf(criterion), agent);
    const { run_id, branch, criteria } = reportOf(finished);
    const fetch = async (id: string) => (await call(stack, `/v1/artifacts/${id}`)).text;
    const [first, second] = criteria[0].history;
    const kept = [await fetch(first.transcript), await fetch(second.log)];
    for (const text of kept) expect(text).toContain('한글');
    const events = (await call(stack, `/v1/runs/${run_id}/events`)).text;
    const broken = [...kept, finished.stdout, events, git(repo, 'show', branch)].map(
      (text) => /.{0,9}(\uFFFD|\\ud[89a-f]).{0,9}/.exec(text)?.[0],
    );
    expect(broken.filter(Boolean)).toEqual([]);
  });

  test('20 runs, some cancelled, leave no workspace or stray branch', async () => {
    const sleep = sleeper();
    const repo = smallRepo();
    const first = reportOf(await stack.run(repo, ONE, WRITES_ITS_FILE));
    const { seed_id, repository, base } = first;
    const start = async (command: string): Promise<string> => {
      const body = { seed_id, repository, base, agent: { command } };
      return (await call(stack, '/v1/runs', { body })).json.run_id;
    };
    const cancel = (run: string) => call(stack, `/v1/runs/${run}/cancel`, { method: 'POST' });
    const many = (length: number, command: string) =>
      Promise.all(Array.from({ length }, () => start(command)));

    const early = await many(5, sleep.command);
    await Promise.all(early.map(cancel));
    const [honest, stuck] = await Promise.all([many(9, WRITES_ITS_FILE), many(5, sleep.command)]);
    await until('five agents were at work', () => sleep.count() === 5);
    await Promise.all(stuck.map(cancel));

    for (const run of honest) {
      expect((await call(stack, `/v1/runs/${run}/events`)).text).toContain('"outcome":"verified"');
    }
    reportOf(await stack.cli('wait', stuck[0]!, '--repo', repo, '--json'), 'cancelled', 130);
    await until('no agent or workspace was left', () => {
      return sleep.count() + workspacesIn(join(stack.home, 'work')).length === 0;
    });
    const refs = git(repo, 'for-each-ref', '--format=%(refname:short)');
    expect(refs.split('\n')).toEqual(['main', first.branch]);
    expect(stack.logs()).not.toMatch(/"level":"(warn|error)"/);
  });
});
