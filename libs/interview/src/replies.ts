import { z } from 'zod';
import { oneLine } from '#common';
import type { InterviewQuestion } from '#contracts';
import type { Interview, InterviewEvent } from './state';

export const sentence = z.string().trim().min(1).max(2000);

const plainQuestion = z.object({
  question: sentence,
  suggestions: z.array(sentence).min(2).max(5),
});
const productQuestion = plainQuestion.extend({ for_engineers: z.array(sentence).max(5) });
export type QuestionReply = z.infer<typeof plainQuestion> & { for_engineers?: string[] };

export function questionReplyOf({ mode }: Interview): z.ZodType<QuestionReply> {
  return mode === 'product' ? productQuestion : plainQuestion;
}

const NEEDS_A_PERSON = {
  credentials: 'credentials (do not give the secret itself)',
  payments: 'a payment',
  destructive: 'a destructive action',
  production: 'an action in production',
  legal: 'legal judgement',
  medical: 'medical judgement',
};

/** What the model that answers for `auto` returns. */
export const standInReply = z
  .object({
    needs_person: z.enum(Object.keys(NEEDS_A_PERSON) as (keyof typeof NEEDS_A_PERSON)[]).nullable(),
    answer: z.string().trim().max(2000),
    file: z.string().nullable(),
  })
  .refine(({ needs_person, answer }) => needs_person !== null || answer !== '', {
    error: 'give an answer',
  });

export function withSuggestions({ text, suggestions }: InterviewQuestion): string {
  return oneLine(`${text} (${suggestions.join(' / ')})`);
}

/** An answer is the repository's only when it names a file that the model was shown. */
export function standInEvent(
  { survey }: Interview,
  question: InterviewQuestion,
  { needs_person, answer: text, file }: z.infer<typeof standInReply>,
): InterviewEvent {
  const { round } = question;
  if (needs_person) {
    const reason = `This involves ${NEEDS_A_PERSON[needs_person]}, so a person must answer: ${withSuggestions(question)}`;
    return { type: 'blocked', round, reason };
  }
  const answer =
    file !== null && survey.files.some(({ path }) => path === file)
      ? { text, source: 'repository' as const, file }
      : { text, source: 'default' as const };
  return { type: 'answered', round, answer };
}
