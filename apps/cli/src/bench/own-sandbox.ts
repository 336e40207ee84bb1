import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { openSandbox, type Sandbox } from '#sandbox';
import { loadSettings, type SandboxSettings } from '#settings';
import { ensurePrograms } from '#stack';
import { hostEnvironment } from '../stack/environment';

/** A sandbox such as a worker has, for what a benchmark runs outside any stack. */
export async function openOwnSandbox(
  dir: string,
): Promise<{ sandbox: Sandbox; settings: SandboxSettings }> {
  const env = hostEnvironment(process.env);
  const { sandbox: chosen } = loadSettings(env);
  const found = await ensurePrograms(['bwrap', 'socat'], { env });
  const settings = {
    ...chosen,
    bubblewrap: chosen.bubblewrap ?? found.bwrap,
    socat: chosen.socat ?? found.socat,
  };
  const scratchDir = await mkdtemp(join(dir, 'scratch-'));
  const privatePaths = [env.PROOFLOOP_HOME];
  return { settings, sandbox: await openSandbox({ settings, env, scratchDir, privatePaths }) };
}
