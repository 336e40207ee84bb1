import type { Plan } from '../plan';
import type { Tools } from './tools';

export async function learnGo(tools: Tools, plan: Plan): Promise<void> {
  const answer = await tools.ask('go', 'env', 'GOPROXY', 'GOSUMDB', 'GONOSUMDB', 'GONOPROXY');
  if (answer === undefined) return;
  const [proxies = '', sumDb = '', GONOSUMDB, GONOPROXY] = answer.split('\n');
  const open = (source: string): string =>
    /^(?:direct|off)$/.test(source)
      ? source
      : plan.source(source.includes('://') ? source : `https://${source}`);

  // The checksum database is `name`, `name+key` or `name+key url`.
  const [key = '', url] = sumDb.split(' ');
  if (!url && key !== 'off') plan.allowed.add(`https://${key.replace(/\+.*/, '')}`);
  plan.set({
    GOPROXY: proxies.replace(/[^,|\s]+/g, open),
    GOSUMDB: url ? `${key} ${open(url)}` : key,
    GONOSUMDB,
    GONOPROXY,
  });
}
