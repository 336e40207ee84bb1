import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pinnedAgentsEnv } from '#test/agent-programs';
import { seedFile, startCli } from '#test/cli';
import {
  AGREEABLE,
  criteriaIn,
  roleOf,
  shell,
  useScriptedStack,
  writesCheck,
} from '#test/scripted-roles';
import { startVendor } from '#test/scripted-vendor';
import { git, makeRepo, tempDir, writeFiles } from '#test/temp';
import { filesUnder, search, tracesOf } from '#test/traces';

const LOGIN_FILE = '.claude/.credentials.json';
const OLD = { accessToken: 'made-up-access-token-old', refreshToken: 'made-up-refresh-token-old' };
const NEW = {
  access_token: 'made-up-access-token-new',
  refresh_token: 'made-up-refresh-token-new',
};
const TOKENS = [...Object.values(OLD), ...Object.values(NEW)];
// It has expired, so the agent must replace it while it works.
const login = {
  claudeAiOauth: { ...OLD, expiresAt: 1000, scopes: ['user:inference', 'user:profile'] },
};
const home = writeFiles(tempDir(), { [LOGIN_FILE]: JSON.stringify(login) });

let vendor;
beforeAll(async () => {
  const tokens = { ...NEW, expires_in: 3600, scope: 'user:inference' };
  vendor = await startVendor(['platform.claude.com', 'api.anthropic.com'], tokens);
});
const { stack, cast } = useScriptedStack((url) => ({
  env: { ...pinnedAgentsEnv(home), ...vendor.env, ANTHROPIC_BASE_URL: url },
}));
afterAll(() => vendor.stop());

const OWN = ['--agent-auth', 'own'];
const GREET = 'echo hello > greeting.txt';
const project = () => makeRepo({ 'README.md': 'Greetings\n' });
const checked = (mark) => ({
  goal: `Greet ${mark}`,
  acceptance_criteria: [{ description: 'It greets', verify_command: 'grep -q hello greeting.txt' }],
});

async function expectNoLogin({ json, stdout, stderr }) {
  const traces = [
    { place: 'terminal', text: stdout + stderr },
    ...(await tracesOf(stack, json.run_id)),
  ];
  expect(search(traces, TOKENS)).toEqual([]);
  return traces;
}

it('works, writes a check, reviews and votes under the login, and keeps no copy', async () => {
  const check = {
    command: 'bash test/greeting.test.sh',
    note: 'The greeting is in greeting.txt.',
    files: { 'test/greeting.test.sh': 'grep -q hello greeting.txt\n' },
  };
  const { mark, asked } = cast({
    author: (request) =>
      criteriaIn(request)[0] === 'ac-1' ? writesCheck(request, check) : AGREEABLE.author(request),
    worker: (request) => shell(request, `cat ~/${LOGIN_FILE}; ${GREET}`),
    voter: ({ key }) => ({ json: { reason: `It holds, says ${key}.`, approve: true } }),
  });
  const seed = { goal: `Greet ${mark}`, acceptance_criteria: ['It greets', 'It is friendly'] };
  const finished = await stack.run(project(), seed, undefined, ...OWN);

  expect(finished.json).toMatchObject({
    outcome: 'approved',
    agent: 'claude',
    criteria: [{ basis: 'proven', written_check: { model: 'claude' } }, { basis: 'reviewed' }],
    review: { model: 'claude', ballot: { votes: Array(3).fill({ vote: 'yes' }) } },
    warnings: expect.arrayContaining([expect.stringContaining('could read that login')]),
  });
  expect(finished.code).toBe(0);
  expect(asked().map(roleOf)).toEqual(
    expect.arrayContaining(['author', 'worker', 'review', 'voter']),
  );
  expect(new Set(asked().map(({ key }) => key))).toEqual(new Set([NEW.access_token]));
  expect(asked('worker').at(-1).toolResults.join()).toContain(NEW.refresh_token);
  expect(readFileSync(join(home, LOGIN_FILE), 'utf8')).toContain(NEW.refresh_token);
  const traces = await expectNoLogin(finished);
  expect(search(traces, ['[masked]']).join()).toContain('artifact transcript');
});

it.each([
  ['a file', `cp ~/${LOGIN_FILE} notes.json`],
  ['a file, in base64', `base64 ~/${LOGIN_FILE} > notes.txt`],
  ["a file's name", `touch ${NEW.refresh_token}.txt`],
])('throws away work that copies the login into %s', async (_where, copy) => {
  const { mark } = cast({
    worker: (request) =>
      shell(request, `${GREET}; if [ $PROOFLOOP_ATTEMPT = 1 ]; then ${copy}; fi`),
  });
  const repo = project();
  const finished = await stack.run(repo, checked(mark), undefined, ...OWN, '--no-review');
  const { outcome, branch, criteria } = finished.json;
  expect(criteria[0].history).toMatchObject([
    { result: 'failed', reason: expect.stringContaining('thrown away') },
    { result: 'passed' },
  ]);
  expect(outcome).toBe('verified');
  expect(git(repo, 'log', '--name-only', '--format=', `main..${branch}`)).toBe('greeting.txt');
  await expectNoLogin(finished);
});

it("refuses a tenant's token", async () => {
  const { token } = (await stack.cli('token', 'create', '--tenant', 'other', '--json')).json;
  const { mark, asked } = cast({});
  const env = { ...stack.env, PROOFLOOP_URL: stack.url, PROOFLOOP_TOKEN: token };
  const args = ['run', seedFile(checked(mark)), '--repo', project(), ...OWN];
  const { code, stderr } = await startCli(args, env).finished;
  expect(stderr).toContain('--agent-auth own works only on the embedded stack');
  expect([code, asked()]).toEqual([2, []]);
});

it.each([
  ['an agent that is not logged in', ['--agent', 'codex', ...OWN], /codex login/],
  ['a run with neither key nor login', [], /ANTHROPIC_API_KEY.*--agent-auth own/],
])('refuses %s, with the fix', async (_what, flags, fix) => {
  const { code, stderr } = await stack.run(project(), checked(''), undefined, ...flags);
  expect(stderr).toMatch(fix);
  expect(code).toBe(2);
});

it("leaves the login nowhere in Proofloop's home", async () => {
  await stack.down();
  const files = filesUnder(stack.home, 'file');
  const holding = (word) =>
    files.filter(({ text }) => text.includes(word)).map(({ place }) => place);
  expect(holding('It greets')).not.toEqual([]);
  expect(TOKENS.flatMap(holding)).toEqual([]);
});
