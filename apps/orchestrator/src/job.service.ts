import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import {
  type ClaimJob,
  type Fault,
  type JobDone,
  type JobLease,
  JOBS,
  type JobTicket,
  type OutputOf,
} from '#contracts';
import { Database } from '#database';
import { Context } from '#service';
import { counter } from '#telemetry';
import { Decisions } from './decisions';
import { JobRepository } from './job.repository';
import { Outbox } from './outbox';
import { RunRepository } from './run.repository';

/** With the pauses between them, about half a minute: long enough for a server to restart. */
const TRIES = 9;
const SWEEP_MS = 500;

const faultsTotal = counter('job_faults_total', 'Jobs that a worker failed or lost.', ['cause']);

@Injectable()
export class JobService implements OnApplicationBootstrap {
  private readonly leaseSeconds: number;

  constructor(
    private readonly context: Context,
    private readonly database: Database,
    private readonly jobs: JobRepository,
    private readonly runs: RunRepository,
    private readonly decisions: Decisions,
    private readonly outbox: Outbox,
  ) {
    this.leaseSeconds = context.settings.jobs.lease_seconds;
  }

  async onApplicationBootstrap(): Promise<void> {
    // The embedded stack's only workers died with the last process, so their leases are void.
    if (this.context.settings.embedded) await this.jobs.lapseAll(this.database);
    await this.jobs.unsendAll(this.database);
    this.context.keep(this.sweepUntilStopped());
  }

  async claim(ticket: JobTicket): Promise<OutputOf<typeof ClaimJob>> {
    const claim = await this.jobs.claim(this.database, ticket, this.leaseSeconds);
    return { claim: claim && { ...claim, lease_seconds: this.leaseSeconds } };
  }

  extend(lease: JobLease): Promise<boolean> {
    return this.jobs.extend(this.database, lease, this.leaseSeconds);
  }

  complete(lease: JobLease, output: unknown): Promise<void> {
    return this.decisions.apply(lease, async (sql) => {
      const job = await this.jobs.remove(sql, lease);
      if (!job) return undefined;
      const done = { ...job, output: JOBS[job.kind].output.parse(output) } as JobDone;
      return { type: 'job-done', job: done };
    });
  }

  /** The decider hears of it only when the job is given up, so a fault uses no retry. */
  async fail(lease: JobLease, fault: Fault, permanent: boolean): Promise<void> {
    faultsTotal.inc({ cause: fault.cause });
    const { resume_at: until, message: reason } = fault;
    if (!until && !permanent && (await this.jobs.release(this.database, lease, TRIES))) return;
    await this.decisions.apply(lease, async (sql) => {
      if (until)
        return (await this.jobs.defer(sql, lease, until)) && { type: 'job-paused', until, reason };
      // The job is kept for `resume`. A delivery is not, since the run asks for a fresh one.
      const job = await this.jobs.defer(sql, lease, 'infinity');
      if (job?.kind === 'deliver') await this.jobs.removeAll(sql, lease, job.kind);
      return job && { type: 'job-lost', kind: job.kind, fault };
    });
  }

  private async sweepUntilStopped(): Promise<void> {
    const { stopping, log } = this.context;
    while (!stopping.aborted) {
      await this.sweep().catch((err: unknown) => log.warn({ err }, 'sweep failed'));
      await sleep(SWEEP_MS, undefined, { signal: stopping }).catch(() => undefined);
    }
  }

  private async sweep(): Promise<void> {
    for (const job of await this.jobs.lapsed(this.database)) {
      const message = `Workers kept falling silent on the ${job.kind} job.`;
      await this.fail(job, { cause: 'platform', message }, false);
    }
    for (const run of await this.runs.overdue(this.database))
      await this.decisions.tell(run, { type: 'deadline' });
    await this.outbox.sendOverdue();
  }
}
