import { Injectable } from '@nestjs/common';
import {
  type Agent,
  type AgentOptions,
  type AgentResult,
  type Assignment,
  explainFailure,
  resolveAgent,
} from '#agents';
import type { AgentChoice, AttemptTrace, ModelRole, RunContext } from '#contracts';
import { Context } from '#service';
import { JobFailure, quotaSpent } from './job-failure';
import { ModelBroker, type Wanted } from './model-broker';

export interface Turn extends Pick<Assignment, 'workspace' | 'prompt' | 'env' | 'signal'> {
  role: ModelRole;
  model?: string;
  /** What its calls are charged to. */
  charge: Pick<Wanted, 'criterion' | 'attempt'>;
}

export type TurnResult = AgentResult & Pick<AttemptTrace, 'model' | 'vendor' | 'usage'>;

const PASSING_TROUBLE = ['rate-limit', 'unavailable'];

@Injectable()
export class AgentRunner {
  constructor(
    private readonly context: Context,
    private readonly models: ModelBroker,
  ) {}

  options(auth: AgentOptions['auth']): AgentOptions {
    const { agents, env } = this.context.settings;
    return { settings: agents, env, auth };
  }

  resolve(choice: AgentChoice, auth: AgentOptions['auth']): Agent {
    return resolveAgent(choice, this.options(auth));
  }

  /** A provider's trouble is no fault of the agent's: it fails the job, and so uses no retry. */
  async run(
    run: RunContext,
    agent: Agent,
    { role, model, charge, ...turn }: Turn,
  ): Promise<TurnResult> {
    const { stall_seconds, attempt_seconds, has_model, agent_auth } = run.policy;
    const assignment = {
      ...turn,
      stallMs: stall_seconds * 1000,
      timeoutMs: attempt_seconds * 1000,
    };
    let result: TurnResult;
    if (has_model && agent_auth === 'proxy') {
      const wanted = {
        ...charge,
        role,
        model,
        protocols: agent.protocols,
        seconds: attempt_seconds,
      };
      const lent = await this.models.lend(run, wanted, (access) =>
        agent.work({ ...assignment, model: access }),
      );
      // A command decides for itself what a failed call means.
      const failure = explainFailure(
        lent.value,
        agent.protocols || lent.value.failure ? lent.failure : undefined,
      );
      const { vendor, model: used } = lent.access;
      result = {
        ...lent.value,
        failure,
        usage: lent.usage,
        ...(lent.usage.calls > 0 && { model: used, vendor }),
      };
    } else result = await agent.work(assignment);

    const { kind = '', message = '' } = result.failure ?? {};
    if (kind === 'quota') throw quotaSpent();
    if (PASSING_TROUBLE.includes(kind) || kind === 'auth') {
      throw new JobFailure({ cause: 'provider', message }, kind === 'auth');
    }
    return result;
  }
}
