import { Readable } from 'node:stream';
import { z } from 'zod';
import { clip, Refusal } from '#common';
import { DEFAULT_BODY_LIMIT, type ListedRoute } from '#contracts';
import { parseRequest } from '#service';
import type { AuthenticatedRequest } from '../auth/caller';

const keyHeader = z.object({ 'idempotency-key': z.string().min(1).max(255).optional() });

/** What an id is of, by the word before it: "run" in /runs/{id}. */
function nounOf(path: string, param: string): string {
  const parts = path.split('/');
  const many = parts[parts.indexOf(`{${param}}`) - 1] ?? param;
  return many === 'seeds' ? 'Seed' : many.replace(/ies$/, 'y').replace(/s$/, '');
}

/** An id of the wrong shape names nothing, just as another tenant's does. */
function readParams({ params, path }: ListedRoute, given: Record<string, string>): unknown {
  const result = params?.safeParse(given);
  if (!result?.error) return result?.data;
  const name = String(result.error.issues[0]?.path[0]);
  throw new Refusal(
    'not-found',
    `There is no ${nounOf(path, name)} ${clip(given[name] ?? '', 80)}.`,
  );
}

async function readWhole(stream: Readable, limit: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes > limit)
      throw new Refusal('too-large', `The body is over the limit of ${limit} bytes.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function readBody({ body, bodyLimit }: ListedRoute, given: unknown): unknown {
  const isStream = given instanceof Readable;
  if (body === 'raw') return readWhole(given as Readable, bodyLimit ?? DEFAULT_BODY_LIMIT);
  if (body === 'bytes') {
    if (isStream) return given;
    throw new Refusal('invalid', 'Send the body as application/octet-stream.');
  }
  if (isStream) throw new Refusal('invalid', 'Send the body as application/json.');
  return body && parseRequest(body, given);
}

export async function readCall(route: ListedRoute, request: AuthenticatedRequest): Promise<object> {
  const { caller, headers } = request;
  const params = readParams(route, request.params as Record<string, string>);
  const lastSeen = route.query?.shape.after ? headers['last-event-id'] : undefined;
  const query = { ...(request.query as object), ...(lastSeen && { after: lastSeen }) };
  return {
    route: route.key,
    caller,
    params,
    query: route.query && parseRequest(route.query, query),
    body: await readBody(route, request.body),
    headers,
    idempotencyKey: route.creates && parseRequest(keyHeader, headers)['idempotency-key'],
  };
}
