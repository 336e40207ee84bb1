import { focusManager } from '@tanstack/react-query';
import { useEffect, useRef, useState, useSyncExternalStore } from 'react';
import type { RunReport } from '#contracts';
import type { RunEvent } from '#run';
import { api, REFRESH_MS } from '../api';

/** Events come in bursts, and each drawing of them asks for a new report. */
const BATCH_MS = 400;

const onFocus = (changed: () => void): (() => void) => focusManager.subscribe(changed);

/** All of a run's events so far, kept up to date. */
export function useEvents({ run_id: id, state, version }: RunReport): {
  events: RunEvent[];
  connected: boolean;
} {
  const received = useRef<RunEvent[]>([]);
  const [events, setEvents] = useState<RunEvent[]>([]);
  const [connected, setConnected] = useState(true);
  const [tries, setTries] = useState(0);
  // A browser allows six connections to a host, so a tab in the background gives its own up.
  const inView = useSyncExternalStore(onFocus, () => focusManager.isFocused());
  const endedAt = state === 'ended' ? version : undefined;

  useEffect(() => {
    if (!inView) return undefined;
    const stop = new AbortController();
    const all = received.current;
    const show = (): void => setEvents((shown) => (shown.length === all.length ? shown : [...all]));
    const batches = setInterval(show, BATCH_MS);
    const follow = async (): Promise<void> => {
      const input = { params: { id }, query: { after: all.length }, signal: stop.signal };
      setConnected(true);
      for await (const event of api.events('/runs/{id}/events', {
        ...input,
        onConnection: setConnected,
      })) {
        if (event.version === all.length + 1) all.push(event as RunEvent);
      }
      show();
    };
    follow().catch(() => {
      if (stop.signal.aborted) return;
      setConnected(false);
      setTimeout(() => setTries((before) => before + 1), REFRESH_MS);
    });
    return () => {
      stop.abort();
      clearInterval(batches);
    };
  }, [id, inView, endedAt, tries]);

  return { events, connected };
}
