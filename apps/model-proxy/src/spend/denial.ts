import { Refusal } from '#common';

/** A call that the proxy does not send. */
export class Denial extends Refusal {
  constructor(
    readonly failure: 'budget' | 'quota' | 'rate-limit',
    readonly detail: string,
    readonly resumeAt?: Date,
  ) {
    super('forbidden', detail);
  }
}
