import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { Refusal } from '#common';
import { Context } from '#service';
import type { Environment } from '#settings';

// A model may think for many minutes before its first byte.
const SILENCE_MS = 15 * 60_000;
const TIMEOUTS = { headersTimeout: SILENCE_MS, bodyTimeout: SILENCE_MS };
const LOOPBACK = /^(localhost|127\.[\d.]+|\[::1\])$/;

function proxyOf(env: Environment, name: string): string {
  const given = env[name.toLowerCase()] || env[name] || '';
  const url = !given || given.includes('://') ? given : `http://${given}`;
  if (url && !(/^https?:/.test(url) && URL.canParse(url))) {
    throw new Refusal('invalid', `${name} must be the http:// or https:// URL of a proxy.`);
  }
  return url;
}

/** Connections to the upstreams, through the operator's outbound proxy if there is one. */
@Injectable()
export class Dispatchers implements OnApplicationShutdown {
  private readonly direct = new Agent(TIMEOUTS);
  private proxied: Dispatcher | undefined;

  constructor(private readonly context: Context) {}

  for(url: URL): Dispatcher {
    if (LOOPBACK.test(url.hostname)) return this.direct;
    const { env } = this.context.settings;
    const httpProxy = proxyOf(env, 'HTTP_PROXY');
    const httpsProxy = proxyOf(env, 'HTTPS_PROXY');
    if (!httpProxy && !httpsProxy) return this.direct;
    const noProxy = env.no_proxy || env.NO_PROXY || '';
    return (this.proxied ??= new EnvHttpProxyAgent({
      ...TIMEOUTS,
      httpProxy,
      httpsProxy,
      noProxy,
    }));
  }

  async onApplicationShutdown(): Promise<void> {
    await Promise.all([this.direct.destroy(), this.proxied?.destroy()]);
  }
}
