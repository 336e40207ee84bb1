import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { seedFile } from '#test/cli';
import { call, filesOn, reportOf, smallRepo, WRITES_ITS_FILE } from '#test/runs';
import { roleOf, shell, useScriptedStack, writesCheck } from '#test/scripted-roles';
import { git, tempDir } from '#test/temp';

const { stack, cast } = useScriptedStack();

const SUM = 'sum() {\n  echo $(($1 + $2))\n}\n';
/** The project's own suite is a shell script, which starts far quicker than a test runner. */
const project = (files = {}) =>
  smallRepo({
    'sum.sh': SUM,
    'tests/sum.sh': '. ./sum.sh; [ "$(sum 2 3)" = 5 ]\n',
    '.ouroboros/mechanical.toml': 'test = "bash tests/sum.sh"\nlint = "bash -n sum.sh"\n',
    ...files,
  });
const stepsOf = ({ audit }) => audit.mechanical.map(({ name, result }) => `${name} ${result}`);
const ONE_GO = ['--no-review', '--retries', '0'];

it.concurrent(
  'fixes a bug from its description: no interview, a reproduction, a diagnosis',
  async () => {
    const { mark, asked } = cast({
      author: (request) =>
        writesCheck(request, {
          command: 'bash tests/one.sh',
          files: { 'tests/one.sh': '. ./sum.sh; [ "$(sum 41)" = 41 ]\n' },
          note: 'sum takes one number too.',
        }),
      debugger: (request) =>
        request.toolResults.length > 0
          ? { text: 'The second argument has no default.' }
          : shell(request, 'touch scratch; ls tests'),
    });
    const repo = project();
    const fix = `grep -q 'has no default' && sed -i 's/$2/\${2:-0}/' sum.sh`;
    const flags = ['--repo', repo, '--type', 'bug-fix', '--agent-command', fix, '--json'];
    const report = reportOf(await stack.cli('auto', `sum 41 fails ${mark}`, ...flags));

    expect(report.task_type).toBe('bug-fix');
    expect(report.bug).toMatchObject({
      reproduced_by: ['ac-1'],
      diagnosis: 'The second argument has no default.',
    });
    expect([...new Set(asked().map(roleOf))].slice(0, 3)).toEqual([
      'author',
      'diagnose',
      'debugger',
    ]);
    expect(asked('debugger').at(-1)!.text).not.toContain('one.sh');
    expect(filesOn(repo, report.branch)).not.toContain('scratch');
  },
);

it.concurrent(
  'lands no refactoring that breaks an invariant, and rejects one that changes behaviour',
  async () => {
    const seed = {
      goal: 'Tidy up',
      task_type: 'refactor',
      acceptance_criteria: [
        { id: 'tidy', description: 'It has a comment', verify_command: 'grep -q "^#" sum.sh' },
        {
          description: 'sum is defined',
          verify_command: '. ./sum.sh; declare -F sum',
          invariant: true,
        },
      ],
    };
    const agent = `if [ $PROOFLOOP_ATTEMPT = 1 ]; then echo '# gone' > sum.sh
    else echo '# times' >> sum.sh; sed -i 's/+/*/' sum.sh; sed -i s/5/6/ tests/sum.sh; fi`;
    const report = reportOf(await stack.run(project(), seed, agent, '--no-review'), 'rejected', 1);
    expect(report.criteria[0].history.map(({ result }) => result)).toEqual(['failed', 'passed']);
    expect(report.reason).toContain('A refactoring must keep behaviour.');
  },
);

it.concurrent(
  'leaves to review a refactoring that moves what it may, and adds a test',
  async () => {
    const repo = project({
      'tests/more.sh': 'true\n',
      '.ouroboros/mechanical.toml': 'test = "bash tests/sum.sh && bash tests/more.sh"\n',
    });
    const moved = { description: 'It moved', verify_command: 'test -f add.sh' };
    const seed = {
      goal: 'Rename the module',
      task_type: 'refactor',
      acceptance_criteria: [{ ...moved, may_change: ['tests/sum.sh'] }],
    };
    const agent = `mv sum.sh add.sh; sed -i s/sum.sh/add.sh/ tests/sum.sh
    echo '. ./add.sh; [ "$(sum 0 0)" = 0 ]' >> tests/more.sh`;
    const report = reportOf(await stack.run(repo, seed, agent, ...ONE_GO), 'unverified', 3);
    expect(report.reason).toContain('Old behaviour changed, and nobody reviewed it');
  },
);

describe('a docs task', () => {
  const seed = {
    goal: 'Describe sum',
    task_type: 'documentation',
    acceptance_criteria: [
      { description: 'There is a guide', verify_command: 'grep -q adds guide.md' },
    ],
  };

  it.concurrent('leaves out the tests, and still runs its own check', async () => {
    const agent = '[ $PROOFLOOP_ATTEMPT = 1 ] && echo blank > guide.md || echo adds > guide.md';
    const report = reportOf(await stack.run(project(), seed, agent, '--no-review'));
    expect([report.task_type, report.criteria[0].attempts, stepsOf(report)]).toEqual([
      'docs',
      2,
      ['lint pass'],
    ]);
  });

  it.concurrent('meets the tests once it changes code', async () => {
    const agent = "echo adds > guide.md; sed -i 's/+/-/' sum.sh";
    const report = reportOf(await stack.run(project(), seed, agent, ...ONE_GO), 'rejected', 1);
    expect(stepsOf(report)).toContain('test regressed');
    expect(report.warnings.join()).toContain('more than documents');
  });

  it.concurrent('meets the tests that read its documents', async () => {
    const repo = project({ 'guide.md': 'true\n', 'tests/sum.sh': 'cat g*.md | bash -e\n' });
    const run = await stack.run(repo, seed, "echo 'false # adds' > guide.md", ...ONE_GO);
    expect(stepsOf(reportOf(run, 'rejected', 1))).toContain('test regressed');
  });
});

it.concurrent(
  'audits without a change, and shows rulings to people and never to a reviewer',
  async () => {
    let [wording, severity] = ['It evaluates its argument.', 'high'];
    const remark = (rule, quote) => ({ file: 'run.sh', quote, rule, severity, message: wording });
    const { mark, asked } = cast({
      securityReviewer: () => ({ json: { findings: [remark('injection', 'eval "$1"')] } }),
      codeReviewer: () => ({
        json: { findings: [remark('injection', 'run() {'), remark('logic', 'exit 0')] },
      }),
    });
    const RUN = 'run() {\n  eval "$1"\n}\nexit 0\n';
    const repo = smallRepo({ 'run.sh': RUN });
    const seed = (more = {}) => ({
      goal: `Look at the runner ${mark}`,
      acceptance_criteria: [
        { description: 'It parses', verify_command: 'bash -n ./run.sh', invariant: true },
      ],
      ...more,
    });
    const first = reportOf(
      await stack.run(repo, seed(), 'rm run.sh', '--type', 'security-audit'),
      'rejected',
      1,
    );
    expect(first).toMatchObject({ branch: null, criteria: [{ basis: 'invariant', attempts: 0 }] });
    const [both, one] = first.review.findings;
    expect([both, one]).toMatchObject([
      { rule: 'injection', symbol: 'run', raised_by_both: true, hints: [] },
      { rule: 'logic', line: 4, raised_by_both: false },
    ]);
    expect(first.reason).toContain(both.id);

    const rule = (ruling, reason, token?) =>
      call(stack, `/v1/findings/${both.id}/rulings`, { body: { ruling, reason }, token });
    for (const n of [1, 2, 3]) expect((await rule('deferred', `anchoring-${n}`)).status).toBe(201);
    const ruled = await stack.cli(
      'review',
      'rule',
      both.id,
      'accepted',
      '--reason',
      'anchoring-4 <b>',
    );
    expect(ruled.stdout).toContain('Ruled accepted');
    const { token } = (await stack.cli('token', 'create', '--tenant', 'other', '--json')).json;
    expect((await rule('fixed', 'theirs', token)).status).toBe(404);
    expect((await call(stack, '/v1/findings', { token })).json.findings).toEqual([]);

    // A feature's review meets the same fault further down the file, in other words.
    [wording, severity] = ['Input reaches the shell.', 'medium'];
    const [markdown, junit] = ['report.md', 'report.xml'].map((name) => join(tempDir(), name));
    const files = ['--markdown', markdown, '--junit', junit];
    const later = reportOf(
      await stack.run(repo, seed(), "sed -i '1i # Runs things' run.sh", ...files),
    );
    expect(later.review.findings).toMatchObject([
      {
        id: both.id,
        hints: ['4 <b>', '3', '2'].map((n) => ({ reason: `anchoring-${n}`, fresh_look: false })),
      },
      { id: one.id, line: 5, hints: [] },
    ]);
    const text = (await stack.cli('status', later.run_id)).stdout;
    for (const form of [text, readFileSync(markdown, 'utf8'), readFileSync(junit, 'utf8')]) {
      expect(form).toContain(`${both.id} (medium, raised by both reviewers)`);
      expect(form).toContain(`${both.id} was ruled accepted`);
    }
    for (const role of ['codeReviewer', 'securityReviewer', 'review'] as const)
      expect(asked(role)).toHaveLength(2);
    expect(
      asked()
        .map(({ raw }) => raw)
        .join(),
    ).not.toMatch(new RegExp(`anchoring|${both.id}|bash -n`));

    const listed = async (query) =>
      (await call(stack, `/v1/findings?repository=${later.repository}&${query}`)).json;
    const before = await listed('');
    expect((await stack.cli('admin', 'rebuild')).code).toBe(0);
    expect(await listed('')).toEqual(before);
    const page = await listed('limit=1');
    expect([...page.findings, ...(await listed(`cursor=${page.next_cursor}`)).findings]).toEqual(
      before.findings,
    );
    const open = await stack.cli('review', 'list', '--repo', repo, '--status', 'open', '--json');
    expect(open.json.findings).toMatchObject([{ id: one.id, run_id: later.run_id }]);
  },
);

it.concurrent('draws a plan, and runs it with the plan hidden from its agents', async () => {
  const task = (id, more) =>
    `  - { id: ${id}, agent: developer, read_only: false, prompt: Finish ${id}, verify_command: grep -qx done ${id}.txt, ${more} }`;
  const plan = [
    ...['---', 'po_plan_version: "0.1"', 'name: Finish the files', 'cwd: ..', 'tasks:'],
    task('a', 'writes: ["*.txt"], model: haiku'),
    task('b', 'writes: [b.txt]'),
    task('c', 'depends_on: [a, b]'),
    ...['---', 'Say done.'],
  ].join('\n');
  const repo = smallRepo({ 'reports/work.md': plan });
  const run = (...flags) =>
    stack.cli('run', join(repo, 'reports/work.md'), '--repo', repo, '--no-review', ...flags);

  const { stdout } = await run('--dry-run');
  expect(stdout).toContain('  a\n  └─ c (also after b)\n  b\n');
  expect(stdout).toContain('a writes *.txt and b writes b.txt. They will run one at a time.');
  const { graph } = (await call(stack, `/v1/runs/${/run_\w+/.exec(stdout)![0]}`)).json;
  expect(graph.overlaps).toEqual([
    { criteria: ['a', 'b'], writes: ['*.txt', 'b.txt'], ordered: false },
  ]);

  const agent = `grep -q 'Say done' && ! grep -rq 'grep -qx' . && ${WRITES_ITS_FILE}`;
  const report = reportOf(await run('--agent-command', agent, '--json'));
  expect(git(repo, 'diff', '--name-only', 'main', report.branch)).toBe('a.txt\nb.txt\nc.txt');
});

it.concurrent(
  'audits from a goal alone, and approves source in which nothing is found',
  async () => {
    const token = `ghp_${'aB3dE6gH9'.repeat(4)}`;
    const { mark, asked } = cast({
      voter: () => ({ json: { reason: `It holds, for all its ${token} there.`, approve: true } }),
    });
    const flags = [
      '--repo',
      project({ 'logo.png': '\0\x01' }),
      '--type',
      'security-audit',
      '--json',
    ];
    const report = reportOf(
      await stack.cli('auto', `Look for injection ${mark}`, ...flags),
      'approved',
    );
    expect(report).toMatchObject({ branch: null, criteria: [{ basis: 'reviewed', attempts: 0 }] });
    expect(report).not.toHaveProperty('interview_id');
    expect(asked('securityReviewer')[0]!.text).toContain('+sum() {');
    expect(report.review.ballot.votes[0].reason).toBe('It holds, for all its [masked] there.');
  },
);

it.concurrent('passes no audit that leaves a folder unread, or has no reviewer', async () => {
  const repo = project();
  const seed = {
    goal: 'Look for injection',
    task_type: 'security-audit',
    audit_paths: ['./tests/', 'scr'],
    acceptance_criteria: ['No input is evaluated'],
  };
  const misspelt = reportOf(await stack.run(repo, seed, undefined), 'error', 2);
  expect(misspelt.reason).toContain('There is no file to audit in "scr"');
  const flags = ['--repo', repo, '--base=main', '--head=main', '--no-review'];
  expect((await stack.cli('verify', seedFile(seed), ...flags)).stderr).toContain('needs a model');
});
