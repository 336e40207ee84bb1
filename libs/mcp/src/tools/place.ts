import { z } from 'zod';
import { Refusal } from '#common';
import type { InterviewRequest } from '#contracts';
import type { Local } from '../session';
import type { Context } from '../tool';

export const argument = z
  .string()
  .min(1)
  .max(4096)
  .regex(/^[^\0]*$/, 'must not hold a NUL');

export const repo = argument
  .optional()
  .describe('Over stdio only: a local checkout. The default is the working folder.');

/** How a caller names a repository. */
export const place = { repo };
export type Place = z.output<z.ZodObject<typeof place>>;

export function localOnly({ local }: Context): Local {
  if (local) return local;
  throw new Refusal(
    'invalid',
    'Over HTTP the server opens no path. Use `proofloop mcp` over stdio.',
  );
}

/** What an interview reads. Without any, it is about a new project. */
export async function codeAt(
  { repo }: Place,
  context: Context,
): Promise<Pick<InterviewRequest, 'code'>> {
  if (repo === undefined && !context.local) return {};
  return { code: await localOnly(context).code(repo) };
}
