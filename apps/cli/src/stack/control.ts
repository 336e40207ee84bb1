import { join } from 'node:path';
import {
  createHome,
  endOrphans,
  endProcess,
  forgetStack,
  holderOf,
  hostLock,
  type RunningStack,
  runningStack,
  withLock,
} from '#stack';

const STOP_GRACE_MS = 60_000;

/** Commands start, join and stop a home's stack one at a time. */
export function inControl<T>(home: string, work: () => T | Promise<T>): Promise<T> {
  createHome(home);
  return withLock(join(home, 'run', 'control'), work);
}

/** Ends the host and whatever a dead one left. Tells whether there was anything to end. */
export async function stopStack(home: string): Promise<boolean> {
  const host = holderOf(hostLock(home));
  if (host) await endProcess(host, 'SIGTERM', STOP_GRACE_MS);
  const orphans = await withLock(hostLock(home), () => endOrphans(home));
  forgetStack(home);
  return host !== undefined || orphans > 0;
}

/** The running stack. Where there is none, what is left of an earlier one is cleared away. */
export async function settledStack(home: string): Promise<RunningStack | undefined> {
  const stack = runningStack(home);
  if (!stack) await stopStack(home);
  return stack;
}
