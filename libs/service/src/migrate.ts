import { Refusal } from '#common';
import { Database, type Schema } from '#database';
import { type Environment, loadSettings, requiredVariable } from '#settings';
import { definitionOf, SERVICE_NAMES, type ServiceName } from './host';

export function serviceSchemas(): Schema[] {
  return SERVICE_NAMES.flatMap((owner) => {
    const { migrations } = definitionOf(owner);
    return migrations ? { owner, migrations } : [];
  });
}

/** Brings the tables of these services, or of all, up to date, and starts nothing. */
export async function migrateServices(names: string[], env: Environment): Promise<ServiceName[]> {
  const owners = SERVICE_NAMES.filter((name) => definitionOf(name).migrations);
  const unknown = names.find((name) => !owners.some((owner) => owner === name));
  if (unknown !== undefined) {
    throw new Refusal(
      'invalid',
      `"${unknown}" is no service with tables. Choose from ${owners.join(', ')}.`,
    );
  }
  const url = requiredVariable(loadSettings(env), 'PROOFLOOP_DATABASE_URL');
  const chosen = owners.filter((owner) => names.length === 0 || names.includes(owner));
  for (const owner of chosen) {
    const { migrations = [] } = definitionOf(owner);
    await (await Database.open(url, { owner, migrations })).close();
  }
  return chosen;
}
