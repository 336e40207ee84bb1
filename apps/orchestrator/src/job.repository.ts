import { Injectable } from '@nestjs/common';
import type { Job, JobKind, JobLease, JobTicket } from '#contracts';
import type { Sql } from '#database';
import type { RunKey } from './run.repository';

export interface QueuedJob extends JobLease {
  kind: JobKind;
}

const TICKET = 'tenant, run_id, id AS job_id, fence, kind';
const THIS_JOB = 'tenant = $1 AND run_id = $2 AND id = $3';
const STILL_HELD = `${THIS_JOB} AND fence = $4 AND leased_until IS NOT NULL`;
/** A new job is sent at once. Marking that would cost a write, so the sweep waits this long. */
const FIRST_SWEEP_SECONDS = 2;

function held({ tenant, run_id, job_id, fence }: JobLease): unknown[] {
  return [tenant, run_id, job_id, fence];
}

/** Outstanding work: the outbox for NATS, and the truth about who holds what. */
@Injectable()
export class JobRepository {
  async add(sql: Sql, key: RunKey, jobs: (Job & { id: string })[]): Promise<QueuedJob[]> {
    if (jobs.length === 0) return [];
    return sql.rows(
      `INSERT INTO jobs (tenant, run_id, id, kind, input, due_at)
       SELECT $1, $2, id, kind, input::json, now() + make_interval(secs => $6)
       FROM unnest($3::text[], $4::text[], $5::text[]) AS job(id, kind, input)
       RETURNING ${TICKET}`,
      [
        key.tenant,
        key.run_id,
        jobs.map((job) => job.id),
        jobs.map((job) => job.kind),
        jobs.map((job) => JSON.stringify(job.input)),
        FIRST_SWEEP_SECONDS,
      ],
    );
  }

  async claim(
    sql: Sql,
    { tenant, run_id, job_id }: JobTicket,
    seconds: number,
  ): Promise<{ fence: number; input: unknown } | undefined> {
    const [claim] = await sql.rows<{ fence: number; input: unknown }>(
      `UPDATE jobs SET fence = fence + 1, leased_until = now() + make_interval(secs => $4)
       WHERE ${THIS_JOB} AND leased_until IS NULL AND due_at <= now() + make_interval(secs => $5)
       RETURNING fence, input`,
      [tenant, run_id, job_id, seconds, FIRST_SWEEP_SECONDS],
    );
    return claim;
  }

  async extend(sql: Sql, lease: JobLease, seconds: number): Promise<boolean> {
    const rows = await sql.rows(
      `UPDATE jobs SET leased_until = now() + make_interval(secs => $5)
       WHERE ${STILL_HELD} RETURNING id`,
      [...held(lease), seconds],
    );
    return rows.length > 0;
  }

  /** Nothing is returned to a worker whose lease has passed on. */
  async remove(sql: Sql, lease: JobLease): Promise<Job | undefined> {
    const [job] = await sql.rows<Job>(
      `DELETE FROM jobs WHERE ${STILL_HELD} RETURNING kind, input`,
      held(lease),
    );
    return job;
  }

  async removeAll(sql: Sql, { tenant, run_id }: RunKey, kind?: JobKind): Promise<void> {
    await sql.rows(
      'DELETE FROM jobs WHERE tenant = $1 AND run_id = $2 AND kind = coalesce($3, kind)',
      [tenant, run_id, kind ?? null],
    );
  }

  /** Puts a job back, to be sent after a pause that doubles, unless it has had all its tries. */
  async release(sql: Sql, lease: JobLease, tries: number): Promise<boolean> {
    const rows = await sql.rows(
      `UPDATE jobs SET leased_until = NULL, sent_to = NULL, failures = failures + 1,
         due_at = now() + make_interval(secs => least(0.25 * 2 ^ failures, 8))
       WHERE ${STILL_HELD} AND failures + 1 < $5 RETURNING id`,
      [...held(lease), tries],
    );
    return rows.length > 0;
  }

  /** Puts a job back until a given time, which is no failure of its own. */
  async defer(sql: Sql, lease: JobLease, until: string): Promise<Job | undefined> {
    const [job] = await sql.rows<Job>(
      `UPDATE jobs SET leased_until = NULL, sent_to = NULL, due_at = $5
       WHERE ${STILL_HELD} RETURNING kind, input`,
      [...held(lease), until],
    );
    return job;
  }

  /** Their workers lose their leases. The delivery of what had landed goes on. */
  async parkAll(sql: Sql, { tenant, run_id }: RunKey): Promise<void> {
    await sql.rows(
      `UPDATE jobs SET leased_until = NULL, due_at = 'infinity'
       WHERE tenant = $1 AND run_id = $2 AND kind <> 'deliver'`,
      [tenant, run_id],
    );
  }

  /** The fence is raised because it is part of a message's id, and NATS drops an id that it has seen. */
  async wakeAll(sql: Sql, { tenant, run_id }: RunKey): Promise<void> {
    await sql.rows(
      `UPDATE jobs SET due_at = now(), sent_to = NULL, failures = 0, fence = fence + 1
       WHERE tenant = $1 AND run_id = $2 AND leased_until IS NULL`,
      [tenant, run_id],
    );
  }

  lapsed(sql: Sql): Promise<QueuedJob[]> {
    return sql.rows(`SELECT ${TICKET} FROM jobs WHERE leased_until < now()`);
  }

  async lapseAll(sql: Sql): Promise<void> {
    await sql.rows('UPDATE jobs SET leased_until = now() WHERE leased_until IS NOT NULL');
  }

  /** After a power cut, NATS may still have its stream and not the last messages in it. */
  async unsendAll(sql: Sql): Promise<void> {
    await sql.rows('UPDATE jobs SET sent_to = NULL WHERE sent_to IS NOT NULL');
  }

  /** Unclaimed jobs that this stream may not have: new, released, or sent to one that is lost. */
  unsent(sql: Sql, stream: string): Promise<QueuedJob[]> {
    return sql.rows(
      `SELECT ${TICKET} FROM jobs
       WHERE leased_until IS NULL AND due_at <= now() AND sent_to IS DISTINCT FROM $1
       ORDER BY due_at LIMIT 1000`,
      [stream],
    );
  }

  async markSent(sql: Sql, job: QueuedJob, stream: string): Promise<void> {
    await sql.rows(`UPDATE jobs SET sent_to = $5 WHERE ${THIS_JOB} AND fence = $4`, [
      ...held(job),
      stream,
    ]);
  }
}
