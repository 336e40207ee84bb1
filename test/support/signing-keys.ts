import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { programPath } from '#forge';
import { git, tempDir, writeFiles } from './temp';

const run = (program: string, ...args: string[]) =>
  execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });

/** Each gives git's own verdict on the commits of a range: `G` is a good signature. */
const verdicts = (settings: string[]) => (repo: string, range: string) =>
  git(repo, ...settings.flatMap((each) => ['-c', each]), 'log', '--format=%G?', range).split('\n');

export async function sshKey(passphrase = '') {
  const keygen = await programPath('ssh-keygen', process.env);
  const dir = tempDir();
  const file = join(dir, 'key');
  run(keygen, '-q', '-t', 'ed25519', '-N', passphrase, '-f', file);
  writeFiles(dir, { signers: `* ${readFileSync(`${file}.pub`, 'utf8')}` });
  return {
    secret: readFileSync(file, 'utf8').trim(),
    verdicts: verdicts([`gpg.ssh.program=${keygen}`, `gpg.ssh.allowedSignersFile=${dir}/signers`]),
  };
}

export async function gpgKey() {
  const gpg = await programPath('gpg', process.env);
  const dir = tempDir();
  const own = ['--homedir', dir, '--batch', '--pinentry-mode', 'loopback', '--passphrase', ''];
  run(gpg, ...own, '--quick-generate-key', 'Bot <bot@example.invalid>', 'ed25519', 'sign');
  const secret = run(gpg, ...own, '--armor', '--export-secret-keys').trim();
  run(await programPath('gpgconf', process.env), '--homedir', dir, '--kill', 'gpg-agent');
  writeFiles(dir, { verify: `#!/bin/sh\nexec ${gpg} --homedir ${dir} --no-autostart "$@"\n` });
  return { secret, verdicts: verdicts([`gpg.program=${dir}/verify`]) };
}
