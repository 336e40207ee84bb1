import { backUp, keysIn, openBackup, prepareFolder, restore, type Summary } from '#backup';
import { plural, printable, Refusal } from '#common';
import { serviceSchemas } from '#service';
import { type Env, replaceSecrets } from '#stack';
import { type JsonOption, note, print, printJson } from '../output';
import { homeInUse, isUsed, withServers, withStores } from './stores';

function report(
  summary: Summary,
  { json }: JsonOption,
  sentence: (what: string) => string,
): number {
  const { runs, rows, blobs, blob_bytes, warnings } = summary;
  for (const warning of warnings) note(printable(`Warning: ${warning}`));
  const parts = `${plural(rows, 'row')}, ${plural(blobs, 'blob')} of ${blob_bytes.toLocaleString('en')} bytes`;
  if (json) printJson(summary);
  else print(printable(sentence(`${plural(runs, 'run')} (${parts})`)));
  return 0;
}

export async function backup(dir: string, flags: JsonOption & { keys: boolean }): Promise<number> {
  const home = homeInUse(process.env);
  if (home && !isUsed(home)) throw new Refusal('invalid', `${home} holds no stack to back up.`);
  await prepareFolder(dir);
  const from = (env: Env): Promise<Summary> =>
    withStores(env, (stores) => backUp(stores, dir, { keys: keysIn(env), withKeys: flags.keys }));
  const summary = await (home ? withServers(home, from) : from(process.env));
  const keys = flags.keys
    ? 'It holds the keys to sealed checks and credentials, so guard it as you guard them.'
    : 'It does not hold the keys, and cannot be restored without them.';
  return report(summary, flags, (what) => `Backed up ${what} to ${dir}.\n${keys}`);
}

export async function restoreBackup(dir: string, flags: JsonOption): Promise<number> {
  const home = homeInUse(process.env);
  const found = await openBackup(dir, serviceSchemas(), keysIn(process.env));
  const into = (env: Env, isRunning = false): Promise<Summary> => {
    if (isRunning)
      throw new Refusal('conflict', 'The stack is running. Run `proofloop down` first.');
    return withStores(env, (stores) =>
      restore(stores, found, () => home && replaceSecrets(home, found.keys)),
    );
  };
  const summary = await (home ? withServers(home, into) : into(process.env));
  const next = home ? 'Start the stack with `proofloop up`.' : 'Start the services.';
  return report(summary, flags, (what) => `Restored ${what}, as of ${summary.created_at}. ${next}`);
}
