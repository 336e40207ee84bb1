import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import {
  ClaimJob,
  CompleteJob,
  ExtendJob,
  FailJob,
  type JobInput,
  type JobKind,
  type JobLease,
  type JobOutput,
  JOBS,
  jobTicket,
  runEnded,
} from '#contracts';
import { Bus, WorkQueues } from '#messaging';
import { Context, Questions } from '#service';
import { timer } from '#telemetry';
import { failureOf } from './job-failure';

/** It may run more than once for one job, and must stop when the signal aborts. */
export type Handler<K extends JobKind> = (
  input: JobInput<K>,
  signal: AbortSignal,
) => Promise<JobOutput<K>>;

const BEATS_PER_LEASE = 4;
const REPORT_TRIES = 60;
const REPORT_PAUSE_MS = 1000;

const jobSeconds = timer('job_seconds', 'Time that workers spent on jobs.', ['kind', 'result']);

@Injectable()
export class JobWorker {
  constructor(
    private readonly context: Context,
    private readonly bus: Bus,
    private readonly questions: Questions,
  ) {}

  /** Works on jobs of one kind, up to `slots` at once, until the service stops. */
  serve<K extends JobKind>(kind: K, slots: number, handler: Handler<K>): void {
    const { stopping, log } = this.context;
    setMaxListeners(0, stopping);
    const accept = async (message: unknown): Promise<(() => Promise<void>) | undefined> => {
      const ticket = jobTicket.safeParse(message).data;
      const claim = ticket && (await this.questions.ask(ClaimJob, ticket)).claim;
      if (!ticket || !claim) return undefined;
      const work = (signal: AbortSignal): Promise<unknown> =>
        handler(JOBS[kind].input.parse(claim.input) as JobInput<K>, signal);
      return () =>
        this.carryOut(kind, { ...ticket, fence: claim.fence }, claim.lease_seconds, work);
    };
    const onError = (err: unknown): void =>
      log.warn({ err, kind }, 'could not take or report a job');
    this.context.keep(
      new WorkQueues(this.bus).pull({ queue: kind, slots, accept, onError, signal: stopping }),
    );
  }

  private async carryOut(
    kind: JobKind,
    lease: JobLease,
    leaseSeconds: number,
    work: (signal: AbortSignal) => Promise<unknown>,
  ): Promise<void> {
    const { stopping, log } = this.context;
    const job = new AbortController();
    setMaxListeners(0, job.signal);
    const callOff = (): void => job.abort(new Error('the job was called off'));
    const stopListening = this.bus.listen(runEnded(lease.run_id), callOff);
    stopping.addEventListener('abort', callOff);
    const heartbeat = setInterval(
      () => {
        // An orchestrator that does not answer has not given the job to anybody else.
        this.questions.ask(ExtendJob, lease).then(
          ({ held }) => held || callOff(),
          () => undefined,
        );
      },
      (leaseSeconds * 1000) / BEATS_PER_LEASE,
    );
    const stopTimer = jobSeconds.startTimer({ kind });
    try {
      const output = await work(job.signal);
      stopTimer({ result: 'done' });
      await this.report(() => this.questions.ask(CompleteJob, { ...lease, output }));
    } catch (err) {
      const calledOff = job.signal.aborted;
      stopTimer({ result: calledOff ? 'called-off' : 'failed' });
      if (!calledOff) log.warn({ err, kind, ...lease }, 'job failed');
      const failure = failureOf(calledOff ? job.signal.reason : err);
      await this.report(() => this.questions.ask(FailJob, { ...lease, ...failure }));
    } finally {
      // Ends whatever the job had started side by side with the part that failed.
      callOff();
      clearInterval(heartbeat);
      stopping.removeEventListener('abort', callOff);
      stopListening();
    }
  }

  /** An agent's hour of work is worth waiting for an orchestrator to come back. */
  private async report(send: () => Promise<unknown>): Promise<void> {
    for (let tries = 1; ; tries++) {
      try {
        await send();
        return;
      } catch (error) {
        if (tries >= REPORT_TRIES || this.context.stopping.aborted) throw error;
        await sleep(REPORT_PAUSE_MS);
      }
    }
  }
}
