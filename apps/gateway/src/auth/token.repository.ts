import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#common';
import type { BodyOf, TokenRecord } from '#contracts';
import { Database } from '#database';
import { Context, sha256 } from '#service';
import { requiredVariable } from '#settings';
import type { Caller } from './caller';

const OPERATOR: Caller = { tenant: 'default', role: 'operator', operator: true, actor: 'operator' };
const COLUMNS = 'id AS token_id, tenant, role, name, created_at, expires_at, revoked_at';

/** Only hashes are kept and compared, so neither the table nor timing gives a token away. */
@Injectable()
export class TokenRepository {
  private readonly adminHash: string;

  constructor(
    { settings }: Context,
    private readonly database: Database,
  ) {
    this.adminHash = sha256(requiredVariable(settings, 'PROOFLOOP_ADMIN_TOKEN'));
  }

  async create(
    tenant: string,
    { role, name, expires_in_days }: BodyOf<'POST /tokens'>,
  ): Promise<TokenRecord & { token: string }> {
    const token = `plt_${randomBytes(32).toString('base64url')}`;
    const [record] = await this.database.rows<TokenRecord>(
      `WITH made AS (INSERT INTO tenants (id) VALUES ($2) ON CONFLICT DO NOTHING)
       INSERT INTO tokens (hash, tenant, role, name, expires_at)
       VALUES ($1, $2, $3, $4, now() + $5::float * interval '24 hours') RETURNING ${COLUMNS}`,
      [sha256(token), tenant, role, name, expires_in_days],
    );
    if (!record) throw new Error('The token was not stored.');
    return { ...record, token };
  }

  list(tenant: string, limit: number, before?: string): Promise<TokenRecord[]> {
    return this.database.rows(
      `SELECT ${COLUMNS} FROM tokens WHERE tenant = $1 AND ($2::text IS NULL
         OR (created_at, id) < (SELECT created_at, id FROM tokens WHERE tenant = $1 AND id = $2))
       ORDER BY created_at DESC, id DESC LIMIT $3`,
      [tenant, before, limit],
    );
  }

  /** Its row stays, since the audit trail names it. */
  async revoke({ tenant, operator }: Caller, id: string): Promise<TokenRecord> {
    const [record] = await this.database.rows<TokenRecord>(
      `UPDATE tokens SET revoked_at = coalesce(revoked_at, now())
       WHERE id = $1 AND (tenant = $2 OR $3) RETURNING ${COLUMNS}`,
      [id, tenant, operator],
    );
    if (!record) throw new Refusal('not-found', `There is no token ${id}.`);
    return record;
  }

  isAdminToken(token: string): boolean {
    return sha256(token) === this.adminHash;
  }

  async callerOf(token: string): Promise<Caller> {
    if (this.isAdminToken(token)) return OPERATOR;
    const [row] = await this.database.rows<TokenRecord & { expired: boolean | null }>(
      `SELECT ${COLUMNS}, expires_at <= now() AS expired FROM tokens WHERE hash = $1`,
      [sha256(token)],
    );
    if (!row) throw new Refusal('unauthorized', 'The token is not known to this gateway.');
    if (row.revoked_at) throw new Refusal('unauthorized', 'The token has been revoked.');
    if (row.expired) throw new Refusal('unauthorized', 'The token has expired.');
    return { tenant: row.tenant, role: row.role, operator: false, actor: row.token_id };
  }
}
