import type { ServerResponse } from 'node:http';
import { Injectable } from '@nestjs/common';
import { type Dispatcher, request } from 'undici';
import { codeOf, messageOf, Refusal } from '#common';
import { Context } from '#service';
import type { Call } from './call';
import { Dispatchers } from './dispatcher';
import type { Meter } from './meter';
import { withoutKey } from './redact';
import { type Relay, relayReply } from './relay';

/** Whoever made a call. `signal` aborts when it hangs up. */
export interface Caller {
  response: ServerResponse;
  signal: AbortSignal;
}

export interface Hooks extends Pick<Relay, 'keepsBack' | 'onOver'> {
  onReply?(headers: Dispatcher.ResponseData['headers']): void;
}

/** Sends a call once, and relays the reply. */
@Injectable()
export class Exchange {
  constructor(
    private readonly dispatchers: Dispatchers,
    private readonly context: Context,
  ) {}

  /** False when the reply was kept back, so that the caller still waits for one. */
  async run(call: Call, meter: Meter, caller: Caller, hooks: Hooks): Promise<boolean> {
    const { grant, endpoint, key, payload } = call;
    const { signal } = caller;
    signal.throwIfAborted();
    try {
      const reply = await this.send(call, signal);
      hooks.onReply?.(reply.headers);
      const relay = { format: endpoint.format, key, meter, hidesUsage: 'plainBody' in payload };
      return await relayReply(reply, { ...relay, ...caller, ...hooks });
    } catch (error) {
      if (signal.aborted) {
        // A provider charges for what it has begun, whether or not anybody waits for it.
        meter.billed = true;
        // Some callers hang up as soon as they have read the stop reason.
        await meter.settle(meter.reading.stop ? undefined : 'abandoned');
        return true;
      }
      await meter.settle('unavailable');
      const cause = withoutKey(messageOf(error), key, true);
      this.context.log.warn({ upstream: grant.upstream, code: codeOf(error) }, 'upstream failed');
      throw new Refusal('unavailable', `The upstream ${grant.upstream} failed: ${cause}`);
    }
  }

  private async send(call: Call, signal: AbortSignal): Promise<Dispatcher.ResponseData> {
    const { method, url, headers, payload } = call;
    const dispatcher = this.dispatchers.for(url);
    const body = method === 'GET' ? null : payload.body;
    const reply = await request(url, { method, headers, body, signal, dispatcher });
    if (reply.statusCode >= 300 && reply.statusCode < 400) {
      await reply.body.dump();
      throw new Error(
        'it redirects, and a key is never sent on. Set its URL to the final address.',
      );
    }
    return reply;
  }
}
