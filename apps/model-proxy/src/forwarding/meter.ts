import { failureOf, type Reading, UNREAD } from '#models';
import { counter, type Logger, timer } from '#telemetry';
import type { CallRecord, Grant, GrantRepository } from '../grants/grant.repository';

// Upstreams are named by the operator. Tenants, runs and models have no bound, so are no labels.
const calls = counter('model_calls_total', 'Model calls, by how they ended.', [
  'upstream',
  'role',
  'outcome',
]);
const tokens = counter('model_tokens_total', 'Tokens that providers reported.', [
  'upstream',
  'role',
  'direction',
]);
const seconds = timer('model_call_seconds', 'Time from a model call to the end of its reply.', [
  'upstream',
]);

/** Accounts for one call, once. */
export class Meter {
  reading: Reading = UNREAD;
  private readonly startedAt = performance.now();

  constructor(
    private readonly grant: Grant,
    private readonly grants: GrantRepository,
    private readonly log: Logger,
    /** False from the start for a call that is no model's turn. */
    private open: boolean,
  ) {}

  /** Comes before the caller sees the reply's end, since it may release its grant at once. */
  async settle(ending?: CallRecord['outcome']): Promise<void> {
    if (!this.open) return;
    this.open = false;
    const { tenant, run_id, upstream, role } = this.grant;
    const { inputTokens, outputTokens } = this.reading;
    const outcome = ending ?? failureOf(this.reading)?.kind ?? 'ok';
    calls.inc({ upstream, role, outcome });
    tokens.inc({ upstream, role, direction: 'input' }, inputTokens);
    tokens.inc({ upstream, role, direction: 'output' }, outputTokens);
    seconds.observe({ upstream }, (performance.now() - this.startedAt) / 1000);
    // A provider's message can quote the prompt, so only the class is logged.
    const level = outcome === 'ok' || outcome === 'abandoned' ? 'debug' : 'warn';
    this.log[level]({ tenant, run_id, upstream, role, outcome }, 'model call ended');
    await this.grants
      .record(this.grant, { inputTokens, outputTokens, outcome })
      .catch((err: unknown) => this.log.error({ err, run_id }, 'usage was not recorded'));
  }
}
