import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { type Gate, loadOf } from '#concurrency';
import { CONCURRENCY_HISTORY_SECONDS, CONCURRENCY_STEP_SECONDS, type Traffic } from '#contracts';
import { Database } from '#database';
import { Context } from '#service';
import { GateRepository } from './gate.repository';

export type Point = Traffic & { step: number };
type Row = Point & { credential: string; tenant: string };

export const STEP_MS = CONCURRENCY_STEP_SECONDS * 1000;
const STEPS_KEPT = CONCURRENCY_HISTORY_SECONDS / CONCURRENCY_STEP_SECONDS;
const WRITE_MS = 1000;
/** No tenant has this name. */
const EVERYBODY = '*';

// Every replica sees the whole gate, so peaks are not added up. Each counts its own refusals.
const WRITE = `
  WITH old AS (DELETE FROM model_traffic WHERE step < $2)
  INSERT INTO model_traffic AS t
  SELECT * FROM json_populate_recordset(NULL::model_traffic, $1) ORDER BY credential, tenant, step
  ON CONFLICT (credential, tenant, step) DO UPDATE SET "window" = excluded."window",
    in_flight = greatest(t.in_flight, excluded.in_flight),
    queued = greatest(t.queued, excluded.queued), pressure = t.pressure + excluded.pressure`;

/** The recent traffic under each credential. It is for people to look at, and decides nothing. */
@Injectable()
export class TrafficLog implements OnApplicationBootstrap {
  private readonly unwritten = new Map<string, Row>();
  private readonly latest = new Map<string, Gate>();

  constructor(
    private readonly context: Context,
    private readonly database: Database,
    private readonly gates: GateRepository,
  ) {}

  onApplicationBootstrap(): void {
    this.context.keep(this.writeUntilStopped());
  }

  observe(credential: string, gate: Gate): void {
    const before = this.latest.get(credential)?.tickets ?? [];
    this.latest.set(credential, gate);
    // With those whose last call has just ended, since that may have changed the window.
    const tenants = new Set([...before, ...gate.tickets].map(({ tenant }) => tenant));
    for (const tenant of [...tenants, undefined]) {
      const { window, in_flight, queued } = loadOf(gate, this.gates.now(), tenant);
      const row = this.rowOf(credential, tenant);
      row.window = window;
      row.in_flight = Math.max(row.in_flight, in_flight);
      row.queued = Math.max(row.queued, queued);
    }
  }

  notePressure(credential: string, tenant: string): void {
    for (const whose of [tenant, undefined]) this.rowOf(credential, whose).pressure += 1;
  }

  /** Oldest first, without the steps in which nothing happened. */
  read(credential: string, tenant = EVERYBODY): Promise<Point[]> {
    return this.database.rows(
      `SELECT step, "window", in_flight, queued, pressure FROM model_traffic
       WHERE credential = $1 AND tenant = $2 AND step > $3 ORDER BY step`,
      [credential, tenant, this.step() - STEPS_KEPT],
    );
  }

  step(): number {
    return Math.floor(this.gates.now() / STEP_MS);
  }

  private rowOf(credential: string, tenant = EVERYBODY): Row {
    const step = this.step();
    const key = `${credential} ${tenant} ${step}`;
    const window = this.latest.get(credential)?.window.size ?? 0;
    const empty = { credential, tenant, step, window, in_flight: 0, queued: 0, pressure: 0 };
    const row = this.unwritten.get(key) ?? empty;
    this.unwritten.set(key, row);
    return row;
  }

  private async writeUntilStopped(): Promise<void> {
    const { stopping: signal, log } = this.context;
    while (await sleep(WRITE_MS, true, { signal }).catch(() => false)) {
      const rows = JSON.stringify([...this.unwritten.values()]);
      if (this.unwritten.size === 0) continue;
      this.unwritten.clear();
      await this.database
        .rows(WRITE, [rows, this.step() - STEPS_KEPT])
        .catch((err: unknown) => log.warn({ err }, 'the traffic was not recorded'));
    }
  }
}
