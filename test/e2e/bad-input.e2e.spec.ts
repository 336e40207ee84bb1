import { readdirSync } from 'node:fs';
import { cleanEnv, seedFile, startCli } from '#test/cli';
import { fileCriterion, seedOf, smallRepo } from '#test/runs';
import { tempDir } from '#test/temp';

const repo = smallRepo();
const good = seedFile(seedOf(fileCriterion('a')));
const run = (seed: string, ...flags: string[]) => ['run', seed, '--agent-command=true', ...flags];
const runText = (seed: object | string) => run(seedFile(seed));
const needing = (id: string, need: string) => fileCriterion(id, { depends_on: [need] });
const sealing = (path: string) => fileCriterion('a', { verify_files: { [path]: 'x' } });

const CASES: [string, string[], RegExp, Record<string, string>?][] = [
  ['a missing Seed', run('nope.yaml'), /nope\.yaml: no such file/],
  ['a folder as the Seed', run(repo), /is a folder/],
  ['an empty Seed', runText(''), /seed\.yaml.*empty/],
  ['broken YAML', runText('goal: x\nacceptance_criteria: [a,\n  b: }'), /seed\.yaml, line \d/],
  ['no criteria', runText({ goal: 'x' }), /criteri/],
  ['an unknown dependency', runText(seedOf(needing('a', 'ghost'))), /ghost/],
  ['a cycle', runText(seedOf(needing('egg', 'hen'), needing('hen', 'egg'))), /egg.*hen/],
  ['a sealed file outside the tree', runText(seedOf(sealing('../x'))), /verify_files/],
  ['a Seed over 1 MB', runText(`goal: ${'x'.repeat(1_100_000)}`), /1 MB/],
  ['a folder that is no repository', run(good, '--repo', tempDir()), /not a git repository/],
  ['an unknown base', run(good, '--base=--all'), /"--all" is not a branch/],
  ['no workers', run(good, '--workers=0'), /--workers.*from 1/],
  ['a misspelt flag', run(good, '--retrys', '1'), /--retries/],
  ['two agents', run(good, '--agent=claude'), /cannot be used with/],
  ['an unknown agent', ['run', good, '--agent=cluade'], /cluade.*claude/],
  ['a missing mount', run(good, '--agent-mount=nope'), /--agent-mount nope/],
  ['an empty sealed folder', run(good, '--sealed', tempDir()), /holds no files/],
  ['a report that cannot be written', run(good, '--junit=nope/r.xml'), /Cannot write/],
  ['a report under a file', run(good, '--junit=README.md/r.xml'), /Cannot write/],
  ['a report of a detached run', run(good, '--detach', '--junit=r.xml'), /--junit/],
  ['an unknown head', ['verify', good, '--base=main', '--head=nope'], /"nope" is not a branch/],
  ['a run id of the wrong shape', ['wait', '..'], /no run "\.\."/],
  ['an artifact id of the wrong shape', ['artifacts', 'fetch', 'x'], /no artifact "x"/],
  ['an unknown service', ['serve', 'nope'], /no service "nope"/],
  ['a gateway with no token', ['status'], /PROOFLOOP_TOKEN/, { PROOFLOOP_URL: 'http://a.invalid' }],
];

test.concurrent.each(CASES.map(([name, args, cause, env]) => ({ name, args, cause, env })))(
  '$name exits 2 with its cause and starts nothing',
  async ({ args, cause, env }) => {
    const home = tempDir();
    const { finished } = startCli(args, cleanEnv({ PROOFLOOP_HOME: home, ...env }), repo);
    const { code, stdout, stderr } = await finished;
    expect(stderr).toMatch(cause);
    expect(stderr).not.toMatch(/\n +at /);
    expect({ code, stdout, started: readdirSync(home) }).toEqual({
      code: 2,
      stdout: '',
      started: [],
    });
  },
);

test.concurrent.each([[run('nope.yaml')], [run(good, '--workers=x')]])(
  'with --json, a refusal is JSON too (%#)',
  async (args) => {
    const env = cleanEnv({ PROOFLOOP_HOME: tempDir() });
    const { code, json } = await startCli([...args, '--json'], env, repo).finished;
    expect(code).toBe(2);
    expect(json.error).toEqual({ code: 'invalid', message: expect.stringMatching(/nope|workers/) });
  },
);
