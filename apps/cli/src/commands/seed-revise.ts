import { oneLine, Refusal } from '#common';
import { seedId } from '#contracts';
import type { HttpClient } from '#http';
import {
  detailsOf,
  diffWholeSeeds,
  projectSeed,
  reviseSeed,
  type Seed,
  type SeedChange,
} from '#seed';
import { withApi } from '../api';
import { type AskingFlags, askingOf } from '../interview/client';
import { whileWaiting } from '../interview/screen';
import { changesText, isStored, putSeed, type SeedView, storedSeed } from '../interview/seeds';
import { type JsonOption, note, print, printJson } from '../output';
import { checkWritable } from '../runs/conclude';
import { readSeedFile } from '../seed-file';

type Flags = AskingFlags & JsonOption & { change?: string; out?: string };

/** A file that an earlier revision wrote keeps its place in the lineage, where that is stored here. */
async function storeFile(http: HttpClient, file: { bytes: Buffer; seed: Seed }): Promise<string> {
  const named = seedId.safeParse(detailsOf(projectSeed(file.seed)).parent_id).data;
  const parent =
    named &&
    (await storedSeed(http, named).catch((error: unknown) => {
      if (error instanceof Refusal && error.kind === 'not-found') return undefined;
      throw error;
    }));
  const body = {
    content_base64: file.bytes.toString('base64'),
    ...(parent && { parent_id: named, sealed_files: parent.sealed_files }),
  };
  return (await http.json<SeedView>('/seeds', { body })).seed_id;
}

function keptChecks(changes: SeedChange[], { criteria }: Seed): string[] {
  const changed = (part: SeedChange['part'], id: string): boolean =>
    changes.some(
      (one) =>
        one.part === part && one.name === id && (part === 'check' || one.change === 'changed'),
    );
  return criteria
    .filter(({ id, check }) => check.command && changed('criterion', id) && !changed('check', id))
    .map(({ id }) => `${id} is reworded and keeps its check. See that the check still fits.`);
}

export async function seedRevise(
  name: string,
  editedPath: string | undefined,
  flags: Flags,
): Promise<number> {
  const { change, out } = flags;
  if ((editedPath === undefined) === (change === undefined))
    throw new Refusal('invalid', 'Give either an edited file or --change TEXT.');
  await checkWritable(out);
  const file = isStored(name) ? undefined : await readSeedFile(name);
  const edited = editedPath === undefined ? undefined : (await readSeedFile(editedPath)).seed;

  return withApi(async ({ http }) => {
    const parent_id = file ? await storeFile(http, file) : name;
    const parent = await storedSeed(http, parent_id);
    const storing = edited
      ? http.json<SeedView>('/seeds', {
          body: {
            content: reviseSeed(edited, { revised: [], removed: [], added: [] }, parent_id),
            sealed_files: parent.sealed_files,
            parent_id,
          },
        })
      : http.json<SeedView>(`/seeds/${parent_id}/revisions`, {
          body: { change, ...askingOf(flags) },
        });
    const { seed_id } = await whileWaiting('Revising…', storing);
    const child = await storedSeed(http, seed_id);
    if (out !== undefined) await putSeed(child.bytes.toString(), out);
    const changes = diffWholeSeeds(parent.seed, child.seed);
    const warnings = keptChecks(changes, child.seed);
    if (flags.json) printJson({ seed_id, parent_id, changes, warnings });
    else {
      print(`${changesText(changes)}\n\nStored ${seed_id}, a revision of ${parent_id}.`);
      for (const warning of warnings) note(`Warning: ${oneLine(warning)}`);
      if (out === undefined) note(`Save it: proofloop seed export ${seed_id} --out seed.yaml`);
    }
    return 0;
  });
}
