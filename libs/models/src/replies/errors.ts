import { clip, oneLine } from '#common';
import type { ProviderFailure } from '#contracts';
import { at, hasText } from './frame';

export interface Failure {
  kind: ProviderFailure;
  message: string;
  /** How long the provider asked us to wait. */
  retryAfterMs?: number | undefined;
}

export interface ReplyHead {
  status: number;
  headers: Record<string, string | string[] | undefined>;
}

/** The type of the error with which the proxy refuses a call that a budget does not allow. */
export const BUDGET_ERROR = 'proofloop_budget';

const HOUR_MS = 3_600_000;

// Google words a full minute and a spent day alike; only the quota's name tells them apart.
const SHORT_WINDOW = /per.?min|per.?second|concurren/i;
const LONG_WINDOW = /per.?(day|week|month)|daily|weekly|monthly|insufficient.?quota/i;
const QUOTA =
  /credit balance|insufficient.?(quota|credits?|balance|funds)|billing.?(error|hard.?limit)|(usage|spend(ing)?).?limit|budget.{0,12}exceeded|exceeded.{0,20}(quota|budget)|(quota|allowance|credits?).{0,12}(exceeded|exhausted|depleted)/i;
const PRESSURE = /rate.?limit|too.many.(concurrent.)?requests|resource.?exhausted/i;
const BAD_KEY = /api.?key.?(not.valid|invalid|expired)|invalid.{0,3}api.?key/i;
const AUTH = /authentication|unauthenticated|permission.?(error|denied)/i;
const BAD_REQUEST = /invalid.?(request|argument|prompt)|context.?length|not.?found/i;
const POLICY = /content.?(filter|policy)|usage polic/i;

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function retryAfterMs(
  { headers }: ReplyHead,
  body: string,
  now: number,
): number | undefined {
  const number = (text: unknown): number => (hasText(text) ? Number(text) : NaN);
  const after = headers['retry-after'];
  const waits = [
    number(headers['retry-after-ms']),
    number(after) * 1000,
    hasText(after) && /[a-z]/i.test(after) ? Date.parse(after) - now : NaN,
    number(/"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1]) * 1000,
  ];
  const wait = waits.find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

function kindOf(status: number | undefined, text: string, waitMs: number): ProviderFailure {
  if (status === 401 || BAD_KEY.test(text)) return 'auth';
  if (status === 402) return 'quota';
  if (status === 429 || (status === undefined && PRESSURE.test(text))) {
    if (waitMs >= HOUR_MS || LONG_WINDOW.test(text)) return 'quota';
    return QUOTA.test(text) && !SHORT_WINDOW.test(text) ? 'quota' : 'rate-limit';
  }
  if (QUOTA.test(text)) return 'quota';
  if (status === 403) return 'auth';
  if (status === 408 || status === 409 || (status ?? 0) >= 500) return 'unavailable';
  if (POLICY.test(text)) return 'refusal';
  if (status !== undefined) return 'bad-request';
  if (AUTH.test(text)) return 'auth';
  return BAD_REQUEST.test(text) ? 'bad-request' : 'unavailable';
}

/** Classes an error body. `status` is absent for an error inside a reply that began with 200. */
export function failureOfError(body: string, status?: number, waitMs?: number): Failure {
  const parsed = parseJson(body);
  const outer = Array.isArray(parsed) ? (parsed[0] as unknown) : parsed;
  const error = at(outer, 'error') ?? outer;
  const code = at(error, 'code');
  const stated = typeof code === 'number' && code >= 400 && code < 600 ? code : undefined;
  const said = [at(error, 'message'), error, at(outer, 'detail')].find(hasText) ?? body;
  if (at(error, 'type') === BUDGET_ERROR) return { kind: 'budget', message: clip(said, 1000) };
  return {
    kind: kindOf(status ?? stated, body.slice(0, 20_000), waitMs ?? 0),
    message: `The provider answered ${status ?? 'with an error'}: ${clip(oneLine(said), 400)}`,
    retryAfterMs: waitMs,
  };
}
