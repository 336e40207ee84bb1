import { clip, messageOf, Refusal } from '#common';
import type { Fault } from '#contracts';
import { ModelError } from '#models';

const MESSAGE_LENGTH = 2000;

/** Thrown by a job that knows whose fault it is, and whether another try could help. */
export class JobFailure extends Error {
  override readonly name = 'JobFailure';

  constructor(
    readonly fault: Fault,
    readonly permanent = true,
  ) {
    super(fault.message);
  }
}

export function failureOf(error: unknown): { fault: Fault; permanent: boolean } {
  if (error instanceof JobFailure) return { fault: error.fault, permanent: error.permanent };
  const message = clip(messageOf(error), MESSAGE_LENGTH);
  // The model layer has retried already.
  if (error instanceof ModelError)
    return { fault: { cause: 'provider', message }, permanent: true };
  if (error instanceof Refusal && error.kind !== 'unavailable') {
    return {
      fault: { cause: error.kind === 'invalid' ? 'input' : 'platform', message },
      permanent: true,
    };
  }
  return { fault: { cause: 'platform', message }, permanent: false };
}
