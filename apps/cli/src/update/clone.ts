import { join } from 'node:path';
import { Refusal } from '#common';
import { isAncestor, type Offer, run } from './offer';

/** A clone moves forwards along the branch that it follows, so no commit or edit of its own is lost. */
export async function cloneOffer(root: string): Promise<Offer> {
  const git = (...args: string[]): Promise<string> => run(root, 'git', ...args);
  const source = await git('rev-parse', '--abbrev-ref', '@{upstream}').catch(() => {
    throw new Refusal('invalid', `The clone at ${root} is not on a branch that follows another.`);
  });
  await git('fetch', '--quiet');
  const [installed = '', latest = ''] = (await git('rev-parse', 'HEAD', '@{upstream}')).split('\n');
  const apply = async (): Promise<void> => {
    await git('merge', '--ff-only', latest);
    // Its next command would install and build. A failure of that belongs to this one.
    await run(root, process.execPath, join(root, 'bin', 'proofloop'), '--version');
  };
  return {
    source,
    installed,
    latest,
    ...(!(await isAncestor(root, latest, installed)) && { apply }),
  };
}
