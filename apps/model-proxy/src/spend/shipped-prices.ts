import type { Price } from '#settings';

function claude(input: number, cache_read: number, output: number): Price {
  return { input, output, cache_read, cache_write: input * 1.25, cache_write_1h: input * 2 };
}

/** List prices in US dollars for a million tokens, each from its vendor's own page. */
export const SHIPPED_PRICES = new Map<string, Price>([
  // https://platform.claude.com/docs/en/about-claude/pricing
  ['claude-fable-5-1', claude(10, 0.25, 50)],
  ['claude-fable-5', claude(10, 1, 50)],
  ['claude-opus-5-5', claude(4, 0.2, 20)],
  ['claude-opus-5', claude(5, 0.5, 25)],
  ['claude-opus-4-8', claude(5, 0.5, 25)],
  ['claude-opus-4-7', claude(5, 0.5, 25)],
  ['claude-opus-4-6', claude(5, 0.5, 25)],
  ['claude-opus-4-5', claude(5, 0.5, 25)],
  ['claude-sonnet-5-5', claude(2, 0.2, 10)],
  ['claude-sonnet-5', claude(2, 0.2, 10)],
  ['claude-sonnet-4-6', claude(3, 0.3, 15)],
  ['claude-sonnet-4-5', claude(3, 0.3, 15)],
  ['claude-haiku-4-5', claude(1, 0.1, 5)],
]);
