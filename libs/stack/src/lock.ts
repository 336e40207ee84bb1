import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '#common';

const STALE_MS = 20_000;

/** Runs `work` while no other process holds the lock at `path`, waiting for as long as one does. */
export async function withLock<T>(path: string, work: () => Promise<T>): Promise<T> {
  const { lock } = await import('proper-lockfile');
  for (;;) {
    const options = { realpath: false, stale: STALE_MS, onCompromised: () => undefined };
    const release = await lock(path, options).catch((error: unknown) => {
      if (codeOf(error) !== 'ELOCKED') throw error;
    });
    if (release) return work().finally(() => release().catch(() => undefined));
    await sleep(100);
  }
}
