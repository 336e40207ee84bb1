import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { printable, Refusal } from '#common';
import type { Manifest } from '#contracts';
import { runPath, withApi } from '../api';
import { type JsonOption, print, printJson } from '../output';
import { checkWritable } from '../runs/conclude';

export function listArtifacts(run: string, { json }: JsonOption): Promise<number> {
  return withApi(async ({ http }) => {
    const list = await http.json<{ artifacts: Manifest[] }>(`${runPath(run)}/artifacts`);
    if (json) printJson(list);
    else
      for (const { id, kind, bytes } of list.artifacts)
        print(`${id}  ${kind.padEnd(10)}  ${bytes}`);
    return 0;
  });
}

export async function fetchArtifact(
  id: string,
  { json, out }: JsonOption & { out?: string },
): Promise<number> {
  await checkWritable(out);
  const body = await withApi(async ({ http }) => {
    const response = await http.stream(`/artifacts/${encodeURIComponent(id)}`);
    // A corrupt body is known only at its end, where the server can do no more than hang up.
    return buffer(response).catch(() => {
      throw new Refusal(
        'corrupt',
        `Artifact ${id} broke off: it is corrupt, or the connection was lost.`,
      );
    });
  });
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
