import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Gate } from '#concurrency';
import { Database } from '#database';

export interface Stored {
  gate: Gate;
  version: string;
}

const NOW = '(extract(epoch FROM clock_timestamp()) * 1000)::float8 AS now';

/** One row for each credential. It is swapped, not locked, so a frozen replica holds nobody up. */
@Injectable()
export class GateRepository {
  private skewMs = 0;

  constructor(private readonly database: Database) {}

  /** The database's clock, which is the one that all replicas have. */
  now(): number {
    return Math.round(Date.now() + this.skewMs);
  }

  async load(credential: string): Promise<Stored | undefined> {
    const [row] = await this.database.rows<{ now: number; stored: Stored | null }>(
      `SELECT ${NOW}, (SELECT json_build_object('gate', gate, 'version', version)
                       FROM model_gates WHERE credential = $1) AS stored`,
      [credential],
    );
    if (row) this.skewMs = row.now - Date.now();
    return row?.stored ?? undefined;
  }

  /** Absent when another replica has written since `before` was read. */
  async swap(
    credential: string,
    before: Stored | undefined,
    gate: Gate,
  ): Promise<Stored | undefined> {
    const version = randomUUID();
    const [row] = await this.database.rows<{ now: number }>(
      `INSERT INTO model_gates AS g (credential, version, gate) VALUES ($1, $2, $3)
       ON CONFLICT (credential) DO UPDATE SET version = $2, gate = $3 WHERE g.version = $4
       RETURNING ${NOW}`,
      [credential, version, JSON.stringify(gate), before?.version],
    );
    if (row) this.skewMs = row.now - Date.now();
    return row && { gate, version };
  }
}
