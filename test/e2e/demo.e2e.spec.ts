import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { runningStack } from '#stack';
import { cleanEnv, startCli } from '#test/cli';
import { filesOn } from '#test/runs';
import { tempDir } from '#test/temp';

test('the demo starts a stack, catches a wrong attempt, ends verified and stops', async () => {
  const [home, temp] = [tempDir(), tempDir()];
  const env = cleanEnv({ PROOFLOOP_HOME: home, TMPDIR: temp });
  const { code, stdout, stderr } = await startCli(['demo'], env).finished;

  expect(stderr).toContain('the agent is a script');
  expect(stdout).toMatch(/2 attempts[^]*Attempt 1, failed[^]*\nverified: 4 criteria/);
  expect(stdout).toContain('run seed.yaml --repo /path/to/your/repository');
  expect(code).toBe(0);
  const repo = readdirSync(temp).find((name) => name.startsWith('proofloop-example-'))!;
  expect(filesOn(join(temp, repo), /Branch: (\S+)/.exec(stdout)![1]!)).toContain('cli.js');
  expect(runningStack(home)).toBeUndefined();
});
