import type { IncomingMessage, ServerResponse } from 'node:http';
import { Inject, Injectable } from '@nestjs/common';
import { type Dispatcher, request as send } from 'undici';
import { clip, codeOf, messageOf, Refusal } from '#common';
import { Context } from '#service';
import { CATALOG, type Catalog } from '../catalog/catalog';
import { credentialId } from '../catalog/upstream';
import { GrantRepository } from '../grants/grant.repository';
import { Budgets } from '../spend/budgets';
import { Denial } from '../spend/denial';
import { Quotas } from '../spend/quotas';
import type { Call } from './call';
import { Dispatchers } from './dispatcher';
import { endpointOf } from './endpoints';
import { type Meter, Meters } from './meter';
import { outgoingHeaders, outgoingUrl, tokenOf } from './outgoing';
import { payloadOf } from './payload';
import { withoutKey } from './redact';
import { readWhole, relayReply } from './relay';

/** A call is admitted, sent and relayed. A Refusal before the first byte is the caller's answer. */
@Injectable()
export class Forwarder {
  constructor(
    @Inject(CATALOG) private readonly catalog: Catalog,
    private readonly grants: GrantRepository,
    private readonly budgets: Budgets,
    private readonly quotas: Quotas,
    private readonly meters: Meters,
    private readonly dispatchers: Dispatchers,
    private readonly context: Context,
  ) {}

  async forward(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const callerLeft = new AbortController();
    const { signal } = callerLeft;
    response.once('close', () => callerLeft.abort());
    const call = await this.admit(request);
    const meter = this.meters.open(call);
    if (!call.endpoint.generates) return this.exchange(call, meter, response, signal);
    try {
      await this.quotas.check(call.credential, call.upstream.name);
      await this.budgets.hold(meter.claim, signal);
      await this.exchange(call, meter, response, signal);
    } catch (error) {
      if (error instanceof Denial) await this.grants.refuse(call.grant, error);
      throw error;
    } finally {
      await this.budgets.release(meter.claim);
    }
  }

  private async exchange(
    call: Call,
    meter: Meter,
    response: ServerResponse,
    signal: AbortSignal,
  ): Promise<void> {
    const { grant, endpoint, key } = call;
    signal.throwIfAborted();
    try {
      const reply = await this.send(call, signal);
      await relayReply(reply, { format: endpoint.format, key, meter, response, signal });
    } catch (error) {
      // A provider charges for what it has begun, whether or not anybody waits for it.
      meter.billed ||= signal.aborted;
      // Some callers hang up as soon as they have read the stop reason.
      if (signal.aborted) return meter.settle(meter.reading.stop ? undefined : 'abandoned');
      await meter.settle('unavailable');
      const cause = withoutKey(messageOf(error), key, true);
      this.context.log.warn({ upstream: grant.upstream, code: codeOf(error) }, 'upstream failed');
      throw new Refusal('unavailable', `The upstream ${grant.upstream} failed: ${cause}`);
    }
  }

  private async admit(request: IncomingMessage): Promise<Call> {
    const { method = '', url = '', headers } = request;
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
    const key = credential();
    // The caller's connection must outlive a body that is too large, to be told so.
    const body = await readWhole(request.iterator({ destroyOnReturn: false }), 'The request');
    return {
      grant,
      upstream,
      endpoint,
      key,
      credential: credentialId(upstream, key),
      method: method === 'GET' ? method : 'POST',
      url: outgoingUrl(upstream, endpoint, query),
      headers: outgoingHeaders(upstream, endpoint, headers, key),
      payload: payloadOf(upstream, endpoint, body),
    };
  }

  private async send(
    { method, url, headers, payload }: Call,
    signal: AbortSignal,
  ): Promise<Dispatcher.ResponseData> {
    const dispatcher = this.dispatchers.for(url);
    const body = method === 'GET' ? null : payload.body;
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
