import { randomBytes } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Refusal } from '#common';
import {
  CheckWorker,
  DescribeModels,
  type ExportedCheck,
  GetRun,
  RequireTrees,
  type RunRequest,
  type RunSpec,
  StartRun,
} from '#contracts';
import type { HttpClient } from '#http';
import { planOf } from '#seed';
import { Context, internalClient, Questions, sha256 } from '#service';
import type { Caller } from '../auth/caller';
import { SeedService } from '../seeds/seed.service';
import { refuseHostAccess } from './admission';

@Injectable()
export class RunService {
  private readonly verification: HttpClient;

  constructor(
    private readonly context: Context,
    private readonly questions: Questions,
    private readonly seeds: SeedService,
  ) {
    this.verification = internalClient(context, 'verification');
  }

  async start(caller: Caller, request: RunRequest, key?: string): Promise<{ run_id: string }> {
    refuseHostAccess(request, this.context.settings.embedded && caller.operator);
    const spec = await this.specOf(caller.tenant, request);
    const idempotency =
      key === undefined ? undefined : { key, fingerprint: sha256(JSON.stringify(request)) };
    return this.questions.ask(StartRun, { spec, idempotency });
  }

  async writtenChecks(tenant: string, run_id: string): Promise<{ checks: ExportedCheck[] }> {
    await this.questions.ask(GetRun, { tenant, run_id });
    return this.verification.json(`/tenants/${tenant}/runs/${run_id}/checks`);
  }

  /** Everything that can be refused is refused here, before the run exists. */
  private async specOf(tenant: string, request: RunRequest): Promise<RunSpec> {
    const { seed_id, repository, base, head, mode, options } = request;
    const trees = head ? [base.tree, head.tree] : [base.tree];
    const [seed, { protocols }] = await Promise.all([
      this.seeds.projection(tenant, seed_id),
      this.questions.ask(DescribeModels, { tenant }),
      this.questions.ask(RequireTrees, { tenant, repository, trees }),
    ]);
    const auth = options.agent_auth;
    const review = options.review && (protocols.length > 0 || auth === 'own');
    if (!review && (mode === 'prove' || options.request_consensus)) {
      throw new Refusal(
        'invalid',
        'This needs a model. Start the stack with a provider key or PROOFLOOP_MODEL_URL set, or pass --agent-auth own.',
      );
    }
    const needsAgent = mode === 'run' || auth === 'own' || request.agent !== undefined;
    const { agent } = await this.questions.ask(CheckWorker, {
      sandbox: options.sandbox,
      needs: needsAgent ? { agent: request.agent, auth, protocols } : undefined,
    });
    const { runs } = this.context.settings;
    const plan = planOf(seed_id, seed);
    return {
      tenant,
      run_id: `run_${randomBytes(8).toString('hex')}`,
      ...plan,
      repository,
      base,
      head,
      mode,
      agent,
      author: request.author,
      warnings: [...request.warnings, ...plan.warnings],
      policy: {
        ...options,
        review,
        workers: options.workers ?? runs.workers,
        concurrency_groups: runs.concurrency_groups,
        has_model: protocols.length > 0,
      },
    };
  }
}
