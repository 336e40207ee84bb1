import { openSandbox, type Sandbox, type SandboxOptions } from '#sandbox';
import { type SandboxSettings, sandboxSettingsSchema } from '#settings';
import { ensurePrograms } from '#stack';
import { tempDir } from './temp';

let programs: Promise<Record<'bwrap' | 'socat', string>> | undefined;

/** The default settings, with bubblewrap and socat found or installed. */
export async function testSandboxSettings(
  overrides: Partial<SandboxSettings> = {},
): Promise<SandboxSettings> {
  const { bwrap, socat } = await (programs ??= ensurePrograms(['bwrap', 'socat'], {
    env: process.env,
  }));
  return sandboxSettingsSchema.parse({ bubblewrap: bwrap, socat, ...overrides });
}

/** A real sandbox, which the test must close. Takes settings and options side by side. */
export async function testSandbox({
  env = process.env,
  scratchDir = tempDir(),
  privatePaths = [],
  ...settings
}: Partial<SandboxSettings & Omit<SandboxOptions, 'settings'>> = {}): Promise<Sandbox> {
  return openSandbox({
    settings: await testSandboxSettings(settings),
    env,
    scratchDir,
    privatePaths,
  });
}
