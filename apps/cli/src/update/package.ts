import { createHash } from 'node:crypto';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { messageOf, Refusal } from '#common';
import { isAncestor, type Offer, run } from './offer';
import { type Origin, type Place, withoutLogin } from './origin';

type Of<Kind> = Extract<Origin, { kind: Kind }>;

function install({ dir, global }: Place, address: string): Promise<string> {
  // Without --install-links, npm cannot build a package from git for a global install.
  const where = global ? ['--global', '--install-links'] : [];
  return run(dir, 'npm', 'install', '--prefix', dir, ...where, '--', address);
}

async function gitOffer({ url, ref, commit }: Of<'git'>, place: Place): Promise<Offer> {
  const dir = await mkdtemp(join(tmpdir(), 'proofloop-update-'));
  try {
    await run(dir, 'git', 'clone', '--quiet', '--bare', '--filter=tree:0', '--', url, '.');
    const wanted = `${ref ?? 'HEAD'}^{commit}`;
    const latest = await run(dir, 'git', 'rev-parse', '--verify', '--end-of-options', wanted);
    const source = withoutLogin(url) + (ref ? `#${ref}` : '');
    if (commit && !(await isAncestor(dir, commit, latest))) {
      const advice = 'Name the branch or tag with --from URL#REF.';
      throw new Refusal('conflict', `${source} does not lead on from ${commit}. ${advice}`);
    }
    const apply = (): Promise<string> =>
      install(place, `git+${url}${ref ? `#${ref}` : ''}`.replace(/^git\+git:/, 'git:'));
    return { source, installed: commit ?? '', latest, ...(latest !== commit && { apply }) };
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

async function bytesAt(address: string): Promise<Buffer> {
  if (!/^https?:/.test(address)) return readFile(address);
  const response = await fetch(address);
  if (!response.ok) throw new Error(`status ${response.status}`);
  return Buffer.from(await response.arrayBuffer());
}

async function tarballOffer({ address, integrity }: Of<'tarball'>, place: Place): Promise<Offer> {
  const source = withoutLogin(address);
  const bytes = await bytesAt(address).catch((error: unknown) => {
    const cause = messageOf(error).replaceAll(address, source);
    const advice = 'Name a newer tarball with --from.';
    throw new Refusal('unavailable', `${source} cannot be read (${cause}). ${advice}`);
  });
  const latest = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
  const apply = (): Promise<string> => install(place, address);
  return { source, installed: integrity ?? '', latest, ...(latest !== integrity && { apply }) };
}

export function packageOffer(origin: Origin, place: Place): Promise<Offer> {
  return origin.kind === 'git' ? gitOffer(origin, place) : tarballOffer(origin, place);
}
