import type { RefusalKind } from '#common';

/** What the hosting process tells the command that started it. */
export type HostMessage =
  | { type: 'progress'; text: string }
  | { type: 'ready' }
  | { type: 'failed'; kind: RefusalKind; text: string };

/**
 * How long a stack lives: until `down`, until the `up` that started it ends, or until no command
 * and no run needs it.
 */
export type Lifetime = 'detached' | 'foreground' | 'on-demand';
