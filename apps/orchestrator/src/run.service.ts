import { Injectable } from '@nestjs/common';
import { KeyedQueue, Refusal } from '#common';
import {
  type InputOf,
  type Job,
  type ListRuns,
  type OutputOf,
  type ReadEvents,
  runChanged,
  runEnded,
  type RunReport,
  type RunSummary,
  type StartRun,
} from '#contracts';
import { Database, type Sql } from '#database';
import { Bus } from '#messaging';
import { decide, evolve, type Input, jobFor, reportOf, type RunEvent, type RunState } from '#run';
import { Context } from '#service';
import { counter } from '#telemetry';
import { JobRepository, type QueuedJob } from './job.repository';
import { Outbox } from './outbox';
import { type RunKey, RunRepository } from './run.repository';

/** An input, before it is given its time. */
export type Happening = Input extends infer I ? (I extends Input ? Omit<I, 'at'> : never) : never;

interface Decided {
  state: RunState;
  version: number;
  events: RunEvent[];
  queued: QueuedJob[];
}

const EVENTS_PER_PAGE = 200;

const eventsTotal = counter('run_events_total', 'Events appended to runs.', ['type']);
const runsTotal = counter('runs_total', 'Runs that ended.', ['outcome']);

@Injectable()
export class RunService {
  // The row lock is what makes decisions safe. This only keeps waiters from using up the pool.
  private readonly turns = new KeyedQueue();

  constructor(
    private readonly context: Context,
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly runs: RunRepository,
    private readonly jobs: JobRepository,
    private readonly outbox: Outbox,
  ) {}

  async start({ spec, idempotency }: InputOf<typeof StartRun>): Promise<string> {
    let id = spec.run_id;
    await this.apply(
      spec,
      async (sql) => {
        const holder = await this.runs.create(sql, spec, idempotency);
        if (!holder || holder.id === spec.run_id) return { type: 'start', spec };
        if (holder.fingerprint !== idempotency?.fingerprint) {
          throw new Refusal('conflict', 'This Idempotency-Key was used with another request.');
        }
        id = holder.id;
        return undefined;
      },
      false,
    );
    return id;
  }

  async cancel(key: RunKey): Promise<RunReport> {
    await this.apply(key, () => Promise.resolve({ type: 'cancel' }));
    return this.report(key);
  }

  async report(key: RunKey): Promise<RunReport> {
    const { state, version } = await this.runs.load(this.database, key);
    if (!state) throw new Error(`Run ${key.run_id} has no events.`);
    return reportOf(state, version);
  }

  list(filter: InputOf<typeof ListRuns>): Promise<RunSummary[]> {
    return this.runs.list(this.database, filter);
  }

  async events({
    after,
    ...key
  }: InputOf<typeof ReadEvents>): Promise<OutputOf<typeof ReadEvents>> {
    const { version, ended } = await this.runs.position(this.database, key);
    const events = await this.runs.events(this.database, key, after, EVENTS_PER_PAGE);
    const more = after + events.length < version;
    return { events, more, ended: ended && !more };
  }

  /**
   * One decision. Whatever `happen` writes, the events and the jobs that they ask for are
   * committed together or not at all.
   */
  async apply(
    key: RunKey,
    happen: (sql: Sql) => Promise<Happening | undefined>,
    exists = true,
  ): Promise<void> {
    await this.turns.run(key.run_id, async () => {
      const decided = await this.database.transaction(async (sql) => {
        const run = exists ? await this.runs.load(sql, key, true) : { version: 0 };
        const happening = await happen(sql);
        const events = happening
          ? decide(run.state, { ...happening, at: new Date().toISOString() })
          : [];
        return this.record(sql, key, run, events);
      });
      if (decided) this.announce(key, decided);
    });
  }

  private async record(
    sql: Sql,
    key: RunKey,
    before: { state?: RunState; version: number },
    events: RunEvent[],
  ): Promise<Decided | undefined> {
    let { state, version } = before;
    const jobs: (Job & { id: string })[] = [];
    for (const event of events) {
      state = evolve(state, event);
      version += 1;
      const job = jobFor(state, event);
      if (job) jobs.push({ ...job, id: String(version) });
    }
    if (!state || events.length === 0) return undefined;
    await this.runs.append(sql, key, before.version, events, state);
    if (state.end) await this.jobs.removeAll(sql, key);
    return { state, version, events, queued: await this.jobs.add(sql, key, jobs) };
  }

  private announce({ tenant, run_id }: RunKey, { state, version, events, queued }: Decided): void {
    this.runs.remember({ tenant, run_id }, { state, version });
    this.outbox.sendSoon(queued);
    this.bus.notify(runChanged(run_id));
    for (const { type } of events) eventsTotal.inc({ type });
    if (!state.end) return;
    const { outcome } = state.end;
    this.bus.notify(runEnded(run_id));
    runsTotal.inc({ outcome });
    this.context.log.info({ tenant, run_id, outcome }, 'run ended');
  }
}
