import { headroomIn } from './rate-headers';

it("reads OpenAI's durations and Anthropic's times, and skips what it cannot read", () => {
  const headers = {
    'x-ratelimit-remaining-requests': '0',
    'x-ratelimit-reset-requests': '6m0s',
    'x-ratelimit-remaining-tokens': '-1',
    'x-ratelimit-reset-tokens': '9ms',
    'anthropic-ratelimit-requests-remaining': '3',
    'anthropic-ratelimit-input-tokens-remaining': '500',
    'anthropic-ratelimit-input-tokens-reset': '2030-01-01T00:00:20Z',
  };
  expect(headroomIn(headers, Date.parse('2030-01-01T00:00:00Z'), 5)).toEqual([
    { unit: 'requests', remaining: 0, seenAt: 5, resetAt: 60_005 },
    { unit: 'tokens', remaining: 500, seenAt: 5, resetAt: 20_005 },
  ]);
});
