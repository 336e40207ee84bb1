import { readFileSync } from 'node:fs';
import { codeOf, Refusal } from '#common';
import type { ModelProtocol } from '#contracts';
import { sha256 } from '#service';
import type { CredentialSource, Environment, UpstreamSettings } from '#settings';
import { VENDORS } from './vendors';

/** Read at each call, so that a key in a file can be rotated. Absent where none is needed. */
export type Credential = () => string | undefined;

export interface Upstream {
  name: string;
  protocol: ModelProtocol;
  /** Ends where an endpoint's own path begins: with the API's version, as a rule. */
  root: URL;
  vendor: string | undefined;
  /** Its own default model, if the operator named one. */
  model: string | undefined;
  aliases: Map<string, string>;
  /** Absent for a tenant that may not use this upstream. */
  credentialOf(tenant: string): Credential | undefined;
}

/** People write base URLs with and without the version. `source` names the setting. */
export function apiRoot(protocol: ModelProtocol, text: string, source: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw new Refusal('invalid', `${source} must be a URL that begins with http:// or https://.`);
  }
  if (url.username || url.password) {
    throw new Refusal('invalid', `${source} must not hold a user name or a password.`);
  }
  const path = url.pathname.replace(/\/+$/, '');
  const bare = path.replace(/\/v1(beta)?$/, '');
  if (protocol === 'anthropic') url.pathname = `${bare}/v1`;
  else if (protocol === 'google') url.pathname = `${bare}/v1beta`;
  else url.pathname = /\/v\d\w*(\/|$)/.test(path) ? path : `${path}/v1`;
  return url;
}

function readKey(from: CredentialSource, env: Environment, source: string): string {
  const place = 'env' in from ? from.env : from.file;
  const refusal = (problem: string): Refusal =>
    new Refusal('invalid', `${source === place ? '' : `${source}: `}${place} ${problem}.`);
  let key: string | undefined;
  try {
    key = ('env' in from ? env[from.env] : readFileSync(from.file, 'utf8'))?.trim();
  } catch (error) {
    throw refusal(`cannot be read (${codeOf(error) ?? 'unknown error'})`);
  }
  if (!key) throw refusal('env' in from ? 'is not set' : 'is empty');
  if (/[^\x20-\x7e]/.test(key)) throw refusal('holds a character that no key has');
  return key;
}

/** Names of settings, for messages: those in the file, or the variables that stand in for them. */
export type SourceOf = (field: string) => string;

/** Refuses an upstream that is half set. */
export function upstreamOf(
  name: string,
  settings: UpstreamSettings,
  env: Environment,
  sourceOf: SourceOf,
): Upstream {
  const { protocol, vendor, model } = settings;
  const url = settings.url ?? VENDORS.get(protocol)?.url;
  if (!url) throw new Refusal('invalid', `${sourceOf('url')} is needed for ${protocol}.`);

  const checked = (from: CredentialSource, field: string): Credential => {
    const read = (): string => readKey(from, env, sourceOf(field));
    read();
    return read;
  };
  const tenants = new Map(
    Object.entries(settings.tenants).map(([id, from]) => [id, checked(from, `tenants.${id}`)]),
  );
  const keyless = !settings.credential && tenants.size === 0;
  if (keyless && !settings.url) {
    throw new Refusal('invalid', `${sourceOf('credential')} is needed for ${url}.`);
  }
  const aliases = new Map(Object.entries(settings.aliases));
  const chained = [...aliases].find(([, meant]) => (aliases.get(meant) ?? meant) !== meant);
  if (chained) {
    throw new Refusal('invalid', `${sourceOf(`aliases.${chained[0]}`)} names another alias.`);
  }
  const shared = settings.credential && checked(settings.credential, 'credential');
  return {
    name,
    protocol,
    root: apiRoot(protocol, url, sourceOf('url')),
    vendor,
    model,
    aliases,
    credentialOf: (tenant) => (keyless ? () => undefined : (tenants.get(tenant) ?? shared)),
  };
}

/** Names a key without holding it. A gateway that is listed once for each protocol has one name. */
export function credentialId({ root }: Upstream, key: string | undefined): string {
  return sha256(`${root.origin} ${key ?? ''}`);
}
