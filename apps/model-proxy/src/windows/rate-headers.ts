import type { Headroom } from '#concurrency';
import { type ReplyHead, waitMsOf } from '#models';

// Each name has a twin with `reset` in the place of `remaining`.
const REMAINING: [string, Headroom['unit']][] = [
  ['x-ratelimit-remaining-requests', 'requests'],
  ['x-ratelimit-remaining-tokens', 'tokens'],
  ['anthropic-ratelimit-requests-remaining', 'requests'],
  ['anthropic-ratelimit-tokens-remaining', 'tokens'],
  ['anthropic-ratelimit-input-tokens-remaining', 'tokens'],
];

// A limit that takes longer to come back is a quota, which the provider's refusal will name.
const LONGEST_MS = 60_000;

/** `now` is on this machine's clock, and `seenAt` is the same moment on the gate's. */
export function headroomIn(headers: ReplyHead['headers'], now: number, seenAt: number): Headroom[] {
  return REMAINING.flatMap(([name, unit]) => {
    const remaining = String(headers[name]);
    const waitMs = waitMsOf(headers[name.replace('remaining', 'reset')], now);
    if (!/^\d{1,15}$/.test(remaining) || !(waitMs > 0)) return [];
    const resetAt = seenAt + Math.min(waitMs, LONGEST_MS);
    return [{ unit, remaining: Number(remaining), seenAt, resetAt }];
  });
}
