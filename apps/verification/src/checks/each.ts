import pLimit from 'p-limit';

/** Enough to keep the sandboxes busy, and few enough that outputs do not pile up in memory. */
const AT_ONCE = 16;

export function each<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const limit = pLimit(AT_ONCE);
  return Promise.all(items.map((item) => limit(work, item)));
}
