import type { z } from 'zod';
import { clip, Refusal } from '#common';

/** An id of the wrong shape names nothing, just as another tenant's does. */
export function pathId(schema: z.ZodType<string>, noun: string, value: string): string {
  if (schema.safeParse(value).success) return value;
  throw new Refusal('not-found', `There is no ${noun} ${clip(value, 80)}.`);
}
