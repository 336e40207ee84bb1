import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { realPath, textOf } from '../../paths';
import type { Env } from '../../sandbox';
import type { Plan } from '../plan';
import type { Tools } from './tools';

type Npmrc = Record<string, string | undefined>;

const SCOPES_FILE = '/sandbox/npmrc';
const listingSchema = z.object({
  registry: z.string(),
  userconfig: z.string(),
  globalconfig: z.string(),
  cafile: z.string().nullish(),
  'npm-version': z.string().default('0'),
});

/** npm, and pnpm, Yarn and Corepack, which use the same registries. */
export async function learnNpm(tools: Tools, plan: Plan): Promise<void> {
  const [answer, yarnRegistry] = await Promise.all([
    tools.ask('npm', 'config', 'list', '--json'),
    // Corepack's stand-in for Yarn fails until Yarn has been downloaded.
    tools.ask('yarn', 'config', 'get', 'registry').catch(() => undefined),
  ]);
  if (answer === undefined) return;
  const listing = listingSchema.parse(JSON.parse(answer));
  // npm's listing leaves credentials out, so its files are read as well.
  const npmrc = readNpmrc([listing.globalconfig, listing.userconfig].map(textOf), tools.env);
  const open = (url: string): string =>
    plan.source(url, { authorization: npmAuthorization(npmrc, url) });

  // A login to npm's own registry is there for publishing, and is left unused.
  if (!npmrc.registry) plan.allowed.add(listing.registry);
  const mirror = npmrc.registry && open(npmrc.registry);
  const registry = (mirror ?? listing.registry).replace(/\/$/, '');
  const yarnHasItsOwn =
    !mirror &&
    /^https:\/\/[^@\s]+$/.test(yarnRegistry ?? '') &&
    plan.allowed.add(yarnRegistry ?? '');
  plan.set({
    npm_config_registry: mirror,
    pnpm_config_registry: mirror,
    COREPACK_NPM_REGISTRY: registry,
    COREPACK_INTEGRITY_KEYS: tools.env.COREPACK_INTEGRITY_KEYS,
    YARN_REGISTRY: yarnHasItsOwn ? undefined : registry,
    YARN_NPM_REGISTRY_SERVER: registry,
    YARN_UNSAFE_HTTP_WHITELIST: registry.startsWith('http:')
      ? new URL(registry).hostname
      : undefined,
    YARN_HTTP_PROXY: plan.relayUrl,
    YARN_HTTPS_PROXY: plan.relayUrl,
  });
  plan.trust('npm_config_cafile', listing.cafile ?? undefined);

  const scopes = Object.entries(npmrc)
    .flatMap(([key, url]) => (/^@.+:registry$/.test(key) && url ? [`${key}=${open(url)}\n`] : []))
    .join('');
  if (scopes) {
    plan.files[SCOPES_FILE] = scopes;
    plan.set({ npm_config_globalconfig: SCOPES_FILE });
  }
  // The relay's address means nothing outside a sandbox, so it must stay out of lock files.
  if ((registry + scopes).includes(plan.relayUrl))
    plan.set({ npm_config_omit_lockfile_registry_resolved: 'true' });
  if (registry.startsWith(plan.relayUrl)) plan.set({ npm_config_replace_registry_host: 'always' });

  // Native addons build against the installed headers, as their download host is no registry.
  const prefix = dirname(dirname(realPath(tools.find('node') ?? process.execPath) ?? '/'));
  if (existsSync(join(prefix, 'include/node/node.h'))) {
    const warnsOfUnknownSettings = parseInt(listing['npm-version']) >= 11;
    plan.set({
      [warnsOfUnknownSettings ? 'npm_package_config_node_gyp_nodedir' : 'npm_config_nodedir']:
        prefix,
    });
  }
}

/** Later texts win, and the environment wins over them all. */
export function readNpmrc(texts: string[], env: Env): Npmrc {
  const npmrc: Npmrc = {};
  for (const [, key = '', value = ''] of texts
    .join('\n')
    .matchAll(/^[ \t]*([^#;=\s]+)[ \t]*=(.*)$/gm)) {
    npmrc[key] = value
      .trim()
      .replace(/^(["'])(.*)\1$/, '$2')
      .replace(/\$\{(\w+)\??\}/g, (_, name: string) => env[name] ?? '');
  }
  for (const [name, value] of Object.entries(env)) {
    const key = /^npm_config_(.+)/i.exec(name)?.[1];
    if (key && value) npmrc[key.startsWith('//') ? key : key.toLowerCase()] = value;
  }
  return npmrc;
}

/** The credentials set for the longest start of the registry's address. */
export function npmAuthorization(npmrc: Npmrc, registry: string): string | undefined {
  const { host, pathname } = new URL(registry);
  for (const parts = [host, ...pathname.split('/').filter(Boolean)]; parts.length; parts.pop()) {
    const [token, basic, username, password] = ['_authToken', '_auth', 'username', '_password'].map(
      (field) => npmrc[`//${parts.join('/')}/:${field}`] ?? npmrc[`//${parts.join('/')}:${field}`],
    );
    if (token) return `Bearer ${token}`;
    if (basic) return `Basic ${basic}`;
    if (username && password) {
      const login = `${username}:${Buffer.from(password, 'base64').toString()}`;
      return `Basic ${Buffer.from(login).toString('base64')}`;
    }
  }
  return undefined;
}
