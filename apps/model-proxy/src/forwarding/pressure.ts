import type { Ending } from '#concurrency';
import { failureOf, type Reading } from '#models';

const FIRST_WAIT_MS = 500;
const LONGEST_WAIT_MS = 30_000;

/** What a reply means for the window. A refusal or a cut reply is still a call that was served. */
export function endingOf(reading: Reading): Ending {
  const { inputTokens, cacheReadTokens, outputTokens, error } = reading;
  const used = inputTokens > 0 && {
    tokens: Math.max(0, inputTokens - cacheReadTokens) + outputTokens,
  };
  if (error?.pressure)
    return { tokens: 0, ...used, signal: 'pressure', retryAfterMs: error.retryAfterMs };
  if (error?.kind === 'quota') return { tokens: 0, signal: 'quota' };
  const failed = error !== undefined || failureOf(reading)?.kind === 'unavailable';
  return { ...used, signal: failed ? 'neutral' : 'success' };
}

/** A call's own wait after a refusal, which grows, and is never less than the provider asks. */
export function backoffMs(retryAfterMs: number | undefined, earlierRefusals: number): number {
  const first = retryAfterMs || FIRST_WAIT_MS;
  return Math.max(first, Math.min(first * 1.5 ** earlierRefusals, LONGEST_WAIT_MS));
}
