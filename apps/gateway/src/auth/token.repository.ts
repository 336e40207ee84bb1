import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Context, sha256 } from '#service';
import { requiredVariable } from '#settings';
import type { Caller } from './caller';

const OPERATOR: Caller = { tenant: 'default', role: 'operator', operator: true, actor: 'operator' };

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

  async create(tenant: string): Promise<string> {
    const token = `plt_${randomBytes(32).toString('base64url')}`;
    await this.database.transaction(async (sql) => {
      await sql.rows('INSERT INTO tenants (id) VALUES ($1) ON CONFLICT DO NOTHING', [tenant]);
      await sql.rows('INSERT INTO tokens (hash, tenant) VALUES ($1, $2)', [sha256(token), tenant]);
    });
    return token;
  }

  async callerOf(token: string): Promise<Caller | undefined> {
    const hash = sha256(token);
    if (hash === this.adminHash) return OPERATOR;
    const [row] = await this.database.rows<{ tenant: string }>(
      'SELECT tenant FROM tokens WHERE hash = $1',
      [hash],
    );
    return (
      row && {
        tenant: row.tenant,
        role: 'member',
        operator: false,
        actor: `tok_${hash.slice(0, 16)}`,
      }
    );
  }
}
