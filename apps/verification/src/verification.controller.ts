import { Controller, type OnApplicationBootstrap } from '@nestjs/common';
import { Context } from '#service';
import { JobWorker } from '#worker';
import { PrepareService } from './checks/prepare.service';
import { JudgementService } from './judgement.service';

@Controller()
export class VerificationController implements OnApplicationBootstrap {
  constructor(
    private readonly context: Context,
    private readonly worker: JobWorker,
    private readonly base: PrepareService,
    private readonly judgements: JudgementService,
  ) {}

  onApplicationBootstrap(): void {
    // A job spends part of its time outside a sandbox, so there are more jobs than sandboxes.
    const slots = this.context.settings.jobs.check_slots * 2;
    this.worker.serve('prepare', slots, (job, signal) => this.base.prepare(job, signal));
    this.worker.serve('check', slots, (job, signal) => this.judgements.check(job, signal));
    this.worker.serve('final', slots, (job, signal) => this.judgements.final(job, signal));
  }
}
