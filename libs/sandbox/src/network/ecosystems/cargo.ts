import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { z } from 'zod';
import { textOf } from '../../paths';
import type { Plan } from '../plan';
import { basicAuthorization } from '../upstream';
import type { Tools } from './tools';

/** Cargo reads this in every folder above the workspace, and the project's own file wins. */
const CONFIG_FILE = '/.cargo/config.toml';

const text = z.string().optional();
const configSchema = z.object({
  source: z
    .record(
      z.string(),
      z.object({ 'replace-with': text, registry: text, directory: text, 'local-registry': text }),
    )
    .default({}),
  registries: z.record(z.string(), z.object({ index: text, token: text })).default({}),
  http: z.object({ cainfo: text }).default({}),
});

export async function learnCargo(tools: Tools, plan: Plan): Promise<void> {
  if (!tools.find('cargo')) return;
  const home = tools.env.CARGO_HOME ?? join(tools.home, '.cargo');
  const read = (name: string): z.infer<typeof configSchema> =>
    configSchema.parse(parse(textOf(join(home, name)) || textOf(join(home, `${name}.toml`))));
  const { source, registries, http } = read('config');
  const tokens = read('credentials').registries;

  const open = (index: string, token?: string): string => {
    const address = index.replace(/^sparse\+/, '');
    if (address === index) return /^(?:https?|file):/.test(index) ? plan.source(index) : index;
    const url = new URL('config.json', address.replace(/\/?$/, '/'));
    const authorization = token ?? basicAuthorization(url);
    plan.downloadHints.push({ url: new URL(url.pathname, url.origin), authorization });
    return `sparse+${plan.source(address, { authorization, scope: /\/index\/?$/.test(address) ? '..' : '.' })}`;
  };
  for (const entry of Object.values(source)) {
    if (entry.registry) entry.registry = open(entry.registry);
    for (const folder of [entry.directory, entry['local-registry']]) if (folder) plan.show(folder);
  }
  const named = Object.entries(registries).flatMap(([name, { index, token }]) => {
    const variable = `CARGO_REGISTRIES_${name.toUpperCase().replaceAll('-', '_')}_TOKEN`;
    const secret = tools.env[variable] ?? tokens[name]?.token ?? token;
    return index ? [[name, { index: open(index, secret) }] as const] : [];
  });
  if (named.length + Object.keys(source).length > 0) {
    plan.files[CONFIG_FILE] = stringify({ source, registries: Object.fromEntries(named) });
  }
  plan.trust('CARGO_HTTP_CAINFO', http.cainfo);

  if (source['crates-io']?.['replace-with']) return;
  const builtIn = await builtInIndex(tools);
  if (builtIn) open(builtIn);
}

/** No command of Cargo's prints its default index, so the address is read from the program. */
async function builtInIndex(tools: Tools): Promise<string | undefined> {
  const file = (await tools.ask('rustup', 'which', 'cargo')) ?? tools.find('cargo');
  if (!file) return undefined;
  const program = await readFile(file);
  const scheme = 'sparse+https://';
  for (let at = program.indexOf(scheme); at >= 0; at = program.indexOf(scheme, at + 1)) {
    const index = /^sparse\+https:\/\/index(?:\.[a-z]+)+\//.exec(
      program.toString('latin1', at, at + 80),
    );
    if (index) return index[0];
  }
  return undefined;
}
