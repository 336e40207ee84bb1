import { Injectable } from '@nestjs/common';
import { Database } from '#database';
import { Bus, WorkQueues } from '#messaging';
import { Context } from '#service';
import { JobRepository, type QueuedJob } from './job.repository';

/** Moves committed jobs onto their queues, at least once. A claim sorts out the duplicates. */
@Injectable()
export class Outbox {
  private readonly queues: WorkQueues;

  constructor(
    bus: Bus,
    private readonly context: Context,
    private readonly database: Database,
    private readonly jobs: JobRepository,
  ) {
    this.queues = new WorkQueues(bus);
  }

  /** The quick way, straight after a commit. What it fails to send, `sendOverdue` will. */
  sendSoon(jobs: QueuedJob[]): void {
    for (const job of jobs) {
      this.send(job).catch((err: unknown) => this.context.log.warn({ err }, 'job not sent yet'));
    }
  }

  async sendOverdue(): Promise<void> {
    const stream = await this.queues.identity();
    for (const job of await this.jobs.unsent(this.database, stream)) {
      await this.send(job);
      await this.jobs.markSent(this.database, job, stream);
    }
  }

  private send({ kind, fence, ...ticket }: QueuedJob): Promise<void> {
    return this.queues.send(kind, `${ticket.run_id}/${ticket.job_id}/${fence}`, ticket);
  }
}
