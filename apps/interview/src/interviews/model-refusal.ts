import { Refusal } from '#common';
import { ModelError } from '#models';

/** Lets a model's failure reach the person who waits, who would otherwise see a bare 500. */
export function modelRefusal(error: unknown): never {
  if (!(error instanceof ModelError)) throw error;
  throw new Refusal('unavailable', `The model failed (${error.kind}): ${error.message}`);
}
