import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { agentPrograms, pinnedAgentsEnv } from '#test/agent-programs';
import { cleanEnv, seedFile, startCli } from '#test/cli';
import { type McpClient, overHttp, overStdio } from '#test/mcp';
import { call, fileCriterion, filesOn, seedOf, smallRepo, WRITES_ITS_FILE } from '#test/runs';
import { startScriptedModel } from '#test/scripted-model';
import { drift, useScriptedStack } from '#test/scripted-roles';
import { git, tempDir, writeFiles } from '#test/temp';

const { stack, cast } = useScriptedStack();
const opened: McpClient[] = [];
const kept = async (opening: Promise<McpClient>) => opened[opened.push(await opening) - 1]!;
afterEach(() => Promise.all(opened.splice(0).map((client) => client.close())));

const tokenOf = async (tenant: string, role: string) =>
  (await call(stack, '/v1/tokens', { body: { tenant, role } })).json.token;

async function whole(mcp: McpClient, tool: string, name: object) {
  let text = '';
  for (let offset = 0; offset !== null;) {
    const page = await mcp.use(tool, { ...name, offset });
    [text, offset] = [text + page.content, page.next_offset];
  }
  return text;
}

test('`mcp install` registers the server, and Claude Code drives a run through it', async () => {
  const [repo, HOME] = [smallRepo(), tempDir()];
  const env = cleanEnv({
    ...pinnedAgentsEnv(HOME),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
  });
  const program = async (name: string, args: string[], more = {}) => {
    const running = promisify(execFile)(join(agentPrograms(), name), args, {
      cwd: repo,
      env: { ...env, ...more },
    });
    running.child.stdin!.end();
    return JSON.parse((await running).stdout);
  };
  writeFiles(HOME, { '.codex/config.toml': '# Mine\nmodel = "kept"\n' });
  const install = (...flags: string[]) =>
    startCli(['mcp', 'install', '--json', ...flags], { ...env, PROOFLOOP_HOME: stack.home })
      .finished;
  await install('--names', 'ouroboros');
  expect((await install()).json.installed).toEqual(['claude', 'codex']);
  expect(readFileSync(join(HOME, '.codex/config.toml'), 'utf8')).toContain(
    '# Mine\nmodel = "kept"',
  );
  expect((await program('codex', ['mcp', 'get', 'proofloop', '--json'])).transport).toMatchObject({
    args: [expect.stringMatching(/bin\/proofloop$/), 'mcp', '--names', 'proofloop'],
    env: { PROOFLOOP_HOME: stack.home },
    env_vars: expect.arrayContaining(['PROOFLOOP_TOKEN']),
  });

  const order = {
    seed_path: seedFile(seedOf(fileCriterion('a'))),
    agent_command: WRITES_ITS_FILE,
    review: false,
  };
  const model = await startScriptedModel(({ tools, toolResults }) => {
    if (tools.length === 0) return { text: 'A title' };
    const last = toolResults.at(-1);
    if (!last) return { tool: 'mcp__proofloop__execute', args: order };
    const [, job_id] = /"job_id":"(\w+)","state":"running"/.exec(last) ?? [];
    return job_id ? { tool: 'mcp__proofloop__job_wait', args: { job_id } } : { text: last };
  });
  const { result } = await program(
    'claude',
    [
      '--print',
      'Carry out the Seed.',
      '--output-format',
      'json',
      '--allowedTools',
      'mcp__proofloop',
    ],
    { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: 'dummy' },
  ).finally(() => model.stop());
  const envelope = JSON.parse(/^\{.*\}$/m.exec(result)![0]);
  expect(envelope).toMatchObject({ outcome: 'verified', passed: 1, fetched_into: repo });
  expect(filesOn(repo, envelope.branch)).toEqual(['README.md', 'a.txt']);
  expect(model.requests.map(({ raw }) => raw).join()).not.toContain('grep -qx');
}, 600_000);

test("under Ouroboros's names, a lineage is evolved, read back and judged", async () => {
  const repo = smallRepo();
  const mcp = await kept(overStdio(stack, tempDir(), '--names', 'ouroboros'));
  const use = (tool: string, args: object) => mcp.use(`ouroboros_${tool}`, args);
  const { mark } = cast({ drift: () => drift(0.2) });
  const seed_content = JSON.stringify({ ...seedOf(fileCriterion('a')), goal: `Finish ${mark}` });
  const noise = '한"😀'.repeat(900);
  const agent_command = `printf %s '${noise}'; ! grep -q 'Write done' || ${WRITES_ITS_FILE}`;

  const first = {
    lineage_id: 'my lineage',
    seed_content,
    project_dir: repo,
    agent_command,
    parallel: true,
  };
  const rejected = await use('evolve_step', first);
  expect(rejected).toMatchObject({ outcome: 'rejected', not_passed: 1, ignored: 'parallel' });
  const { transcript } = rejected.criteria[0];
  expect(await whole(mcp, 'ouroboros_fetch_artifact', { contract_id: transcript })).toContain(
    noise,
  );

  await call(stack, `/v1/runs/${rejected.job_id}/note`, { body: { text: 'Write done' } });
  const done = await use('ralph', { lineage_id: 'my lineage', max_generations: 2 });
  expect(done).toMatchObject({ outcome: 'verified', generation: 2, fetched_into: repo });
  expect((await use('session_status', { session_id: rejected.job_id })).job_id).toBe(done.job_id);
  const { generations } = await use('lineage_status', { lineage_id: 'my lineage' });
  expect(generations.map(({ outcome }) => outcome)).toEqual(['verified', 'rejected']);
  expect((await use('measure_drift', { session_id: done.job_id })).work).toMatchObject({
    value: 0.1,
    acceptable: true,
  });

  const report = JSON.parse(
    await whole(mcp, 'ouroboros_fetch_artifact', { contract_id: done.ref }),
  );
  const events: any[] = [];
  for (let page = { more: true, cursor: 0, events: [] }; page.more; events.push(...page.events))
    page = await use('query_events', { session_id: done.job_id, offset: page.cursor });
  expect(events.map(({ version }) => version)).toEqual(
    Array.from({ length: report.version }, (_, i) => i + 1),
  );
  const started = JSON.parse(
    await whole(mcp, 'ouroboros_fetch_artifact', { contract_id: events[0].ref }),
  );
  expect(started.data.agent.command).toBe(agent_command);

  const change = { seed_content: done.seed_id, working_dir: repo, base: 'main', head: done.branch };
  expect(await use('evaluate', change)).toMatchObject({ outcome: 'verified', generation: 1 });
  expect(git(repo, 'status', '--porcelain')).toBe('');
});

test('an interview leads to a Seed and a job, which is answered; auto starts, and is cancelled', async () => {
  const mcp = await kept(overStdio(stack, smallRepo()));
  let turn = await mcp.use('interview', { goal: 'Greet people' });
  const { session_id } = turn;
  expect((await mcp.attempt('generate_seed', { session_id })).error).toBe('conflict');
  while (turn.status === 'asking') turn = await mcp.use('interview', { session_id, answer: 'Yes' });
  const { seed_id, criteria } = await mcp.use('generate_seed', { session_id });
  expect(criteria).toEqual([{ id: 'ac-1', description: 'It prints a greeting' }]);

  const agent_command = `grep -q Korean && sleep 999; echo 'Which language?' > $PROOFLOOP_BLOCKED_FILE`;
  const order = { seed_id, agent_command, review: false, idempotency_key: 'once' };
  const { job_id } = await mcp.use('execute', order);
  expect((await mcp.use('execute', order)).job_id).toBe(job_id);
  expect(await mcp.use('job_wait', { job_id, timeout_seconds: 150 })).toMatchObject({
    outcome: 'blocked',
    next: expect.stringContaining('job_answer'),
  });
  await mcp.use('job_answer', { job_id, answer: 'Korean' });
  expect((await mcp.use('job_wait', { job_id, timeout_seconds: 0.1 })).state).toBe('running');
  expect((await mcp.use('job_cancel', { job_id })).outcome).toBe('cancelled');

  const auto = await mcp.use('auto', { goal: 'Greet people', agent_command, approve_seed: true });
  const waiting = await mcp.use('job_wait', { job_id: auto.job_id, timeout_seconds: 150 });
  expect(waiting).toMatchObject({
    outcome: 'blocked',
    next: expect.stringContaining('A person must'),
  });
});
