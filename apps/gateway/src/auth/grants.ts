import { isRecord } from '#common';
import { type Role, tenantId } from '#contracts';
import type { Grant } from '#settings';

type Claims = Record<string, unknown>;

function own(value: unknown, key: string): unknown {
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** A name with dots may be one claim, as a URL is, or a way into nested ones. */
export function claimAt(claims: Claims, name: string): unknown {
  return own(claims, name) ?? name.split('.').reduce<unknown>(own, claims);
}

/** The first grant that fits decides. */
export function grantFor(
  claims: Claims,
  grants: Grant[],
): { tenant: string; role: Role } | undefined {
  for (const { when, role, tenant: named, tenant_claim = '' } of grants) {
    const fits = Object.entries(when).every(([name, value]) =>
      [claimAt(claims, name)].flat().includes(value),
    );
    const { data: tenant } = tenantId.safeParse(named ?? claimAt(claims, tenant_claim));
    // The operator works in `default`, so only the operator's own words can lead there.
    if (fits && tenant && (named ?? tenant !== 'default')) return { tenant, role };
  }
  return undefined;
}
