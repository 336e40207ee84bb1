import { z } from 'zod';

/** A request and its reply, over NATS. */
export interface Question<Input, Output> {
  subject: string;
  input: z.ZodType<Input>;
  output: z.ZodType<Output>;
}

export type InputOf<Q> = Q extends Question<infer Input, unknown> ? Input : never;
export type OutputOf<Q> = Q extends Question<unknown, infer Output> ? Output : never;

export function question<Input, Output>(
  name: string,
  input: z.ZodType<Input>,
  output: z.ZodType<Output>,
): Question<Input, Output> {
  return { subject: `proofloop.ask.${name}`, input, output };
}

export const nothing = z.object({});
