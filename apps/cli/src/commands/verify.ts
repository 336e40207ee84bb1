import { realpathSync } from 'node:fs';
import { dirname, posix, relative, resolve } from 'node:path';
import { Refusal } from '#common';
import { Checkout } from '#git';
import { readSeed } from '#seed';
import { withApi } from '../api';
import { chooseAgent } from '../runs/choose-agent';
import { checkWritable, conclude, type ReportFlags } from '../runs/conclude';
import { followOwn } from '../runs/follow';
import { type FolderFile, readSealedFolder } from '../runs/sealed-folder';
import { type RunFlags, type SeedSource, type Submission, submit } from '../runs/submit';
import { readSeedFile } from '../seed-file';

interface VerifyOptions extends RunFlags, ReportFlags {
  base: string;
  head: string;
}

interface Sides {
  checkout: Checkout;
  base: string;
  head: string;
}

function realOrSame(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return path;
  }
}

/** Links above the repository are followed. Those inside it are not, since the change controls them. */
function pathInside({ root }: Checkout, path: string): string | undefined {
  const ancestors = [resolve(path)];
  for (const ancestor of ancestors)
    if (dirname(ancestor) !== ancestor) ancestors.push(dirname(ancestor));
  const top = ancestors.findLast((ancestor) => realOrSame(ancestor) === realOrSame(root));
  if (top !== undefined) return relative(top, resolve(path));
  const real = realOrSame(resolve(path));
  return real.startsWith(`${realOrSame(root)}/`) ? relative(realOrSame(root), real) : undefined;
}

/** What judges a change may come from the base or from an untracked file, never from the change. */
async function refuseFromHead(
  { checkout, head }: Sides,
  path: string,
  inside: string,
): Promise<void> {
  const target = relative(realOrSame(checkout.root), realOrSame(resolve(path)));
  const isTracked =
    (await checkout.readFile(head, inside)) ?? (await checkout.readFolder(head, inside))[0];
  if (isTracked || target !== inside) {
    throw new Refusal(
      'invalid',
      `${path} is not a plain file or folder on the base, and a change cannot bring its own checks. Commit it to the base, or keep it outside the repository.`,
    );
  }
}

async function seedBytes(sides: Sides, path: string): Promise<Buffer> {
  const inside = pathInside(sides.checkout, path);
  if (inside !== undefined) {
    const bytes = await sides.checkout.readFile(sides.base, inside);
    if (bytes) {
      readSeed(bytes, `${path} (on the base)`);
      return bytes;
    }
    await refuseFromHead(sides, path, inside);
  }
  return (await readSeedFile(path)).bytes;
}

async function sealedFiles(sides: Sides, dir: string): Promise<FolderFile[]> {
  const inside = pathInside(sides.checkout, dir);
  if (inside !== undefined) {
    const files = await sides.checkout.readFolder(sides.base, inside);
    if (files.length > 0)
      return files.map((file) => ({ ...file, path: posix.relative(inside, file.path) }));
    await refuseFromHead(sides, dir, inside);
  }
  return readSealedFolder(dir);
}

/** The Seed is the path of a file, or one that is stored. */
export async function verification(
  given: string | SeedSource,
  options: VerifyOptions,
): Promise<Submission> {
  const checkout = await Checkout.open(options.repo);
  const base = await checkout.resolve(await checkout.mergeBase(options.base, options.head));
  const [tip, head] = await Promise.all([
    checkout.resolve(options.base),
    checkout.resolve(options.head),
  ]);
  const sides = { checkout, base: tip.commit ?? options.base, head: head.commit ?? options.head };
  const seed =
    typeof given === 'string' ? { path: given, bytes: await seedBytes(sides, given) } : given;
  const sealed = options.sealed === undefined ? [] : await sealedFiles(sides, options.sealed);
  const agent = await chooseAgent(options);
  return {
    mode: 'verify',
    checkout,
    seed,
    sealed,
    base,
    head,
    agent,
    warnings: [],
    flags: options,
  };
}

export async function verify(path: string, options: VerifyOptions): Promise<number> {
  await checkWritable(options.markdown, options.junit);
  const submission = await verification(path, options);
  return withApi(async (api) =>
    conclude(await followOwn(api, await submit(api, submission)), options),
  );
}
