import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { printable, Refusal } from '#common';
import { type Api, withApi } from '../api';
import { type JsonOption, print, printJson } from '../output';
import { checkWritable } from '../runs/conclude';

export function list(id: string, { json }: JsonOption): Promise<number> {
  return withApi(async ({ client }) => {
    const found = await client.get('/runs/{id}/artifacts', { params: { id } });
    if (json) printJson(found);
    else
      for (const { id, kind, bytes, pruned_at } of found.artifacts)
        print(`${id}  ${kind.padEnd(10)}  ${bytes}${pruned_at ? '  pruned' : ''}`);
    return 0;
  });
}

export async function bodyOf({ client }: Api, id: string): Promise<Buffer> {
  return buffer(await client.bytes('/artifacts/{id}', { params: { id } })).catch(() => {
    throw new Refusal('unavailable', `Artifact ${id} broke off before its end. Try again.`);
  });
}

export async function fetch(
  id: string,
  { json, out }: JsonOption & { out?: string },
): Promise<number> {
  await checkWritable(out);
  const body = await withApi((api) => bodyOf(api, id));
  if (out !== undefined) await writeFile(out, body);
  if (json) {
    const content = isUtf8(body)
      ? { content: body.toString() }
      : { content_base64: body.toString('base64') };
    const about = { id: createHash('sha256').update(body).digest('hex'), bytes: body.length };
    printJson(out === undefined ? { ...about, ...content } : about);
  } else if (out === undefined) {
    process.stdout.write(process.stdout.isTTY ? printable(body.toString()) : body);
  }
  return 0;
}
