import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { ModelRole, ModelUsage, ProviderFailure } from '#contracts';
import { Database } from '#database';
import { sha256 } from '#service';

export interface Grant {
  token_hash: string;
  tenant: string;
  run_id: string;
  role: ModelRole;
  upstream: string;
  model: string;
}

export interface Spent extends ModelUsage {
  failure: ProviderFailure | null;
}

export interface CallRecord {
  inputTokens: number;
  outputTokens: number;
  /** A call that its caller gave up says nothing about the provider. */
  outcome: ProviderFailure | 'ok' | 'abandoned';
}

@Injectable()
export class GrantRepository {
  constructor(private readonly database: Database) {}

  /** Returns the token, which is kept only as its hash. */
  async create(grant: Omit<Grant, 'token_hash'>, ttlSeconds: number): Promise<string> {
    const token = `plm_${randomBytes(24).toString('hex')}`;
    const { tenant, run_id, role, upstream, model } = grant;
    await this.database.rows(
      `INSERT INTO model_grants (token_hash, tenant, run_id, role, upstream, model, expires_at)
       VALUES ($1, $2, $3, $4, $5, $6, now() + make_interval(secs => $7))`,
      [sha256(token), tenant, run_id, role, upstream, model, ttlSeconds],
    );
    return token;
  }

  async findLive(token: string): Promise<Grant | undefined> {
    const [grant] = await this.database.rows<Grant>(
      `SELECT token_hash, tenant, run_id, role, upstream, model FROM model_grants
       WHERE token_hash = $1 AND expires_at > now()`,
      [sha256(token)],
    );
    return grant;
  }

  async record(grant: Grant, { inputTokens, outputTokens, outcome }: CallRecord): Promise<void> {
    await this.database.rows(
      `UPDATE model_grants
       SET calls = calls + 1, input_tokens = input_tokens + $2, output_tokens = output_tokens + $3,
           last_failure = CASE $4::text WHEN 'abandoned' THEN last_failure ELSE nullif($4, 'ok') END
       WHERE token_hash = $1`,
      [grant.token_hash, inputTokens, outputTokens, outcome],
    );
  }

  /** The row stays, so that a second release gets the same answer. */
  async release(token: string): Promise<Spent | undefined> {
    const [spent] = await this.database.rows<Spent>(
      `UPDATE model_grants SET expires_at = least(expires_at, now()) WHERE token_hash = $1
       RETURNING calls, input_tokens::float8, output_tokens::float8, last_failure AS failure`,
      [sha256(token)],
    );
    return spent;
  }
}
