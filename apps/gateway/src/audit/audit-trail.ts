import { Injectable } from '@nestjs/common';
import { type AuditEntry, pageOf, type QueryOf, type ResponseOf } from '#contracts';
import { Database } from '#database';
import { Context } from '#service';
import { randomId } from '../ids';

@Injectable()
export class AuditTrail {
  constructor(
    private readonly context: Context,
    private readonly database: Database,
  ) {}

  /** What it tells of has happened, so an entry that cannot be stored goes to the log instead. */
  async record(tenant: string, entry: Omit<AuditEntry, 'entry_id' | 'at'>): Promise<void> {
    const { actor, role, action, path, status, created, address } = entry;
    await this.database
      .rows(
        `INSERT INTO audit_entries (id, tenant, actor, role, action, path, status, created, address)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
        [randomId('aud'), tenant, actor, role, action, path, status, created, address],
      )
      .catch((err: unknown) => this.context.log.error({ err, tenant, entry }, 'not audited'));
  }

  async list(
    tenant: string,
    { limit, cursor, actor }: QueryOf<'GET /audit'>,
  ): Promise<ResponseOf<'GET /audit'>> {
    const rows = await this.database.rows<AuditEntry>(
      `SELECT id AS entry_id, at, actor, role, action, path, status, created, address
       FROM audit_entries
       WHERE tenant = $1 AND ($2::text IS NULL OR actor = $2) AND ($3::text IS NULL
         OR position < (SELECT position FROM audit_entries WHERE tenant = $1 AND id = $3))
       ORDER BY position DESC LIMIT $4`,
      [tenant, actor, cursor, limit + 1],
    );
    const { items: entries, next_cursor } = pageOf(rows, limit, (row) => row.entry_id);
    return { entries, next_cursor };
  }
}
