import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { PassThrough, type Readable } from 'node:stream';
import { Inject, Injectable } from '@nestjs/common';
import { type Dispatcher, request as send } from 'undici';
import { clip, codeOf, messageOf, Refusal } from '#common';
import { Context } from '#service';
import { CATALOG, type Catalog } from '../catalog/catalog';
import type { Upstream } from '../catalog/upstream';
import { type Grant, GrantRepository } from '../grants/grant.repository';
import { Dispatchers } from './dispatcher';
import { type Endpoint, endpointOf } from './endpoints';
import { Meter } from './meter';
import { outgoingHeaders, outgoingUrl, tokenOf, withAliasResolved } from './outgoing';
import { withoutKey } from './redact';
import { readWhole, relayReply } from './relay';

/** A call that has been admitted. */
interface Call {
  grant: Grant;
  upstream: Upstream;
  endpoint: Endpoint;
  key: string | undefined;
  url: URL;
}

interface Payload {
  headers: IncomingHttpHeaders;
  body: Readable | Buffer | null;
}

async function payloadOf(
  { upstream, endpoint, key }: Call,
  from: IncomingMessage,
): Promise<Payload> {
  const headers = outgoingHeaders(upstream, endpoint, from.headers, key);
  const unsized = { ...headers, 'content-length': undefined };
  if (from.method === 'GET') return { headers: unsized, body: null };
  // A failed call destroys its body, and the caller's connection must outlive that to be told.
  const body = from.pipe(new PassThrough());
  from.once('error', () => body.destroy());
  if (upstream.aliases.size === 0 || endpoint.model) return { headers, body };
  const whole = await readWhole(body, 'The request');
  return { headers: unsized, body: withAliasResolved(upstream, whole) };
}

/** A call is admitted, sent and relayed. A Refusal before the first byte is the caller's answer. */
@Injectable()
export class Forwarder {
  constructor(
    @Inject(CATALOG) private readonly catalog: Catalog,
    private readonly grants: GrantRepository,
    private readonly dispatchers: Dispatchers,
    private readonly context: Context,
  ) {}

  async forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const callerLeft = new AbortController();
    const { signal } = callerLeft;
    response.once('close', () => callerLeft.abort());
    const call = await this.admit(request);
    const payload = await payloadOf(call, request);
    const { grant, endpoint, key } = call;
    const meter = new Meter(grant, this.grants, this.context.log, endpoint.generates);
    try {
      const reply = await this.send(call, payload, signal);
      await relayReply(reply, { format: endpoint.format, key, meter, response, signal });
    } catch (error) {
      // Some callers hang up as soon as they have read the stop reason.
      if (signal.aborted) return meter.settle(meter.reading.stop ? undefined : 'abandoned');
      await meter.settle('unavailable');
      const cause = withoutKey(messageOf(error), key, true);
      this.context.log.warn({ upstream: grant.upstream, code: codeOf(error) }, 'upstream failed');
      throw new Refusal('unavailable', `The upstream ${grant.upstream} failed: ${cause}`);
    }
  }

  private async admit({ method = '', url = '', headers }: IncomingMessage): Promise<Call> {
    const [path = '', search] = url.split(/\?(.*)/);
    const query = new URLSearchParams(search);
    const token = tokenOf(headers, query);
    const grant = token && (await this.grants.findLive(token));
    if (!grant) throw new Refusal('unauthorized', 'The model token is missing, ended or unknown.');
    const upstream = this.catalog.upstreams.find(({ name }) => name === grant.upstream);
    const credential = upstream?.credentialOf(grant.tenant);
    if (!upstream || !credential) {
      throw new Refusal('forbidden', `The upstream ${grant.upstream} is no longer set up.`);
    }
    const endpoint = endpointOf(upstream.protocol, method, path);
    if (!endpoint) {
      const asked = `${method} ${clip(path, 200)}`;
      throw new Refusal('not-found', `${asked} is no model call of the ${upstream.protocol} API.`);
    }
    const target = outgoingUrl(upstream, endpoint, query);
    return { grant, upstream, endpoint, key: credential(), url: target };
  }

  private async send(
    { url }: Call,
    { headers, body }: Payload,
    signal: AbortSignal,
  ): Promise<Dispatcher.ResponseData> {
    const dispatcher = this.dispatchers.for(url);
    const method = body ? 'POST' : 'GET';
    const reply = await send(url, { method, headers, body, signal, dispatcher });
    if (reply.statusCode >= 300 && reply.statusCode < 400) {
      await reply.body.dump();
      throw new Error(
        'it redirects, and a key is never sent on. Set its URL to the final address.',
      );
    }
    return reply;
  }
}
