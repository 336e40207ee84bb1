import { Refusal } from '#common';

/** A call that is not sent, and that sending again cannot help. */
export class Denial extends Refusal {
  constructor(
    readonly failure: 'budget' | 'quota',
    readonly detail: string,
    readonly resumeAt?: Date,
  ) {
    super('forbidden', detail);
  }
}
