import { once } from 'node:events';
import type { OutgoingHttpHeaders, ServerResponse } from 'node:http';
import type { Dispatcher } from 'undici';
import { Refusal } from '#common';
import { isEventStream, readEvents, readReply, type ReplyHead, type WireFormat } from '#models';
import type { Meter } from './meter';
import { withoutKey } from './redact';

export interface Relay {
  format: WireFormat;
  key: string | undefined;
  meter: Meter;
  response: ServerResponse;
  signal: AbortSignal;
}

const MAX_BYTES = 64 * 1024 ** 2;
const HEADERS =
  /^(content-type|retry-after(-ms)?|x-should-retry|(x-)?request-id|(x|anthropic)-ratelimit-.*)$/;

function tooLarge(what: string): Refusal {
  return new Refusal('too-large', `${what} is over the limit of ${MAX_BYTES / 1024 ** 2} MiB.`);
}

export async function readWhole(body: AsyncIterable<Buffer>, what: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body) {
    if ((size += chunk.length) > MAX_BYTES) throw tooLarge(what);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** Regroups a stream so that no piece ends inside an event, nor therefore inside a key. */
export async function* wholeEvents(body: AsyncIterable<Buffer>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  let held = '';
  let tail = '';
  for await (const chunk of body) {
    const text = decoder.decode(chunk, { stream: true });
    const ends = [...(tail + text).matchAll(/\n\r?\n|\r\r/g)];
    const end = Math.max(
      0,
      ...ends.slice(-1).map((gap) => gap.index + gap[0].length - tail.length),
    );
    if (end > 0) {
      yield held + text.slice(0, end);
      held = tail = '';
    }
    held += text.slice(end);
    tail = (tail + text.slice(end)).slice(-2);
    if (held.length > MAX_BYTES) throw tooLarge('One event of the reply');
  }
  if (held) yield held;
}

function headersOf({ headers }: ReplyHead, key: string | undefined): OutgoingHttpHeaders {
  const kept = Object.entries(headers).filter(([name]) => HEADERS.test(name));
  return Object.fromEntries(
    kept.map(([name, value]) => [name, withoutKey(String(value), key, false)]),
  );
}

/** Passes the upstream's reply to the caller: events as they come, and any other body whole. */
export async function relayReply(
  { statusCode: status, headers, body }: Dispatcher.ResponseData,
  { format, key, meter, response, signal }: Relay,
): Promise<void> {
  const head = { status, headers };
  meter.billed = status < 300;
  if (!isEventStream(head)) {
    const text = (await readWhole(body, 'The reply')).toString();
    meter.reading = readReply(format, head, text, Date.now());
    await meter.settle();
    const clean = withoutKey(text, key, meter.reading.error !== undefined);
    response.writeHead(status, headersOf(head, key)).end(clean);
    return;
  }
  response.writeHead(status, headersOf(head, key)).flushHeaders();
  for await (const events of wholeEvents(body)) {
    meter.reading = readEvents(format, meter.reading, events);
    if (meter.reading.over) await meter.settle();
    const clean = withoutKey(events, key, meter.reading.error !== undefined);
    if (!response.write(clean)) await once(response, 'drain', { signal });
  }
  await meter.settle();
  response.end();
}
