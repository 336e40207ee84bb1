import { Injectable } from '@nestjs/common';
import type { Budget } from '#contracts';
import { Database, type Sql } from '#database';
import type { Account } from './allowance';
import type { Amount } from './charge';

export interface Payer {
  tenant: string;
  lineage_id: string;
}

export type Standing = Omit<Account, 'title'>;

/** An account's scope is a lineage's id or a month. */
export const THIS_MONTH = "to_char(now() AT TIME ZONE 'UTC', 'YYYY-MM')";

/** Running totals, so that admitting a call never adds up the ledger. */
@Injectable()
export class AccountRepository {
  constructor(private readonly database: Database) {}

  async setBudget({ tenant, lineage_id }: Payer, { usd, tokens }: Budget): Promise<void> {
    await this.database.rows(
      `INSERT INTO model_accounts AS a (tenant, scope, budget_usd, budget_tokens)
       VALUES ($1, $2, $3, $4)
       ON CONFLICT (tenant, scope) DO UPDATE SET
         budget_usd = coalesce($3, a.budget_usd), budget_tokens = coalesce($4, a.budget_tokens)`,
      [tenant, lineage_id, usd, tokens],
    );
  }

  /** One statement, so that a call which ends meanwhile is seen as either held or spent. */
  async standing(
    { tenant, lineage_id }: Payer,
    sql: Sql = this.database,
  ): Promise<[lineage: Standing, month: Standing]> {
    const rows = await sql.rows<Standing>(
      `SELECT json_strip_nulls(json_build_object('usd', budget_usd, 'tokens', budget_tokens)) AS budget,
              json_build_object('usd', coalesce(usd, 0), 'tokens', coalesce(tokens, 0)) AS spent,
              (SELECT json_build_object('usd', coalesce(sum(h.usd), 0), 'tokens', coalesce(sum(h.tokens), 0))
               FROM model_holds h
               WHERE h.tenant = $1 AND expires_at > now() AND (monthly OR lineage_id = $2)) AS held
       FROM (VALUES (false, $2::text), (true, ${THIS_MONTH})) AS wanted (monthly, scope)
       LEFT JOIN model_accounts a ON a.tenant = $1 AND a.scope = wanted.scope
       ORDER BY monthly`,
      [tenant, lineage_id],
    );
    return rows as [Standing, Standing];
  }

  /** Sets an amount aside if `allowed` says so. A tenant's calls decide this one at a time. */
  hold(
    payer: Payer,
    { id, tokens, usd, seconds }: Amount & { id: string; seconds: number },
    allowed: (standing: [Standing, Standing]) => boolean,
  ): Promise<boolean> {
    return this.database.transaction(async (sql) => {
      await sql.rows(
        // A replica that freezes here must not keep the lock.
        `SELECT set_config('idle_in_transaction_session_timeout', '10s', true),
                pg_advisory_xact_lock(hashtext('model holds'), hashtext($1))`,
        [payer.tenant],
      );
      if (!allowed(await this.standing(payer, sql))) return false;
      await sql.rows(
        `INSERT INTO model_holds (id, tenant, lineage_id, tokens, usd, expires_at)
         VALUES ($1, $2, $3, $4, $5, now() + make_interval(secs => $6))`,
        [id, payer.tenant, payer.lineage_id, tokens, usd, seconds],
      );
      return true;
    });
  }

  /** Also clears away what dead replicas left. */
  async renew(ids: string[], seconds: number): Promise<void> {
    await this.database.rows(
      `WITH stale AS (
         DELETE FROM model_holds WHERE expires_at < now() - interval '1 hour' AND id <> ALL($1)
       )
       UPDATE model_holds SET expires_at = now() + make_interval(secs => $2) WHERE id = ANY($1)`,
      [ids, seconds],
    );
  }

  async drop(id: string): Promise<void> {
    await this.database.rows('DELETE FROM model_holds WHERE id = $1', [id]);
  }
}
