import { createHash } from 'node:crypto';
import type { Complexity } from '#contracts';

export const PREFIX_LENGTH = 200;
/** How many past criteria a new one is compared with. */
export const HISTORY_LENGTH = 1000;

const SHORT = 200;
const LONG = 800;
const LENDS_ITS_CLASS = 0.8;
const ADDS_CONFIDENCE = 0.6;

const HARD_WORD =
  /^(refactor(s|ed|ing)?|redesign(s|ed|ing)?|migrat(e[sd]?|ing|ions?)|security|concurren(t|cy))$/;
const EASY_WORD = /^(typos?|renam(e[sd]?|ing)|docs?|documentation|docstrings?|comments?)$/;

/** What is kept of a criterion's description. */
export interface Likeness {
  title: string;
  /** Absent for a criterion of a run that began before these were kept. */
  digest?: string | null;
  complexity: Complexity;
}

export interface Classed {
  complexity: Complexity;
  /** What past criteria had to say, if anything. */
  remark?: string;
}

/** Whole words, so that "docker" is no "doc". */
export function complexityOf(description: string): Complexity {
  const words = description.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  if (description.length >= LONG || words.some((word) => HARD_WORD.test(word))) return 'complex';
  return description.length < SHORT && words.some((word) => EASY_WORD.test(word))
    ? 'simple'
    : 'medium';
}

export function digestOf(description: string): string {
  return createHash('sha256').update(description).digest('hex').slice(0, 16);
}

/** Letters and not words, since many languages put no spaces between those. */
function triples(text: string): Set<string> {
  const padded = ` ${text.slice(0, PREFIX_LENGTH).toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 2 }, (_, i) => padded.slice(i, i + 3)));
}

/** Dice's coefficient, from 0 to 1. */
function overlap(ours: Set<string>, theirs: Set<string>): number {
  let shared = 0;
  for (const triple of ours) if (theirs.has(triple)) shared++;
  return (2 * shared) / (ours.size + theirs.size || 1);
}

/** `history` is newest first. Near twins share a class, so that they share their evidence. */
export function classifier(history: Likeness[]): (criterion: Likeness) => Classed {
  const known = history.map((past) => ({ ...past, triples: triples(past.title) }));
  return ({ title, digest, complexity }) => {
    const same = digest ? known.find((past) => past.digest === digest) : undefined;
    if (same) return { complexity: same.complexity };
    const ours = triples(title);
    const { score, past } = known
      .map((each) => ({ score: overlap(ours, each.triples), past: each.complexity }))
      .reduce((best, next) => (next.score > best.score ? next : best), {
        score: 0,
        past: complexity,
      });
    const remark = `like a past criterion, by ${score.toFixed(2)}`;
    if (score >= LENDS_ITS_CLASS) return { complexity: past, remark };
    return score >= ADDS_CONFIDENCE && past === complexity
      ? { complexity, remark }
      : { complexity };
  };
}
