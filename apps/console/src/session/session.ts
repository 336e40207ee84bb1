import { useSyncExternalStore } from 'react';

// Kept in storage and not in a cookie: a cookie for 127.0.0.1 goes to every port of the machine.
const KEY = 'proofloop.session';
const CHANGED = 'storage';

export function currentSession(): string | null {
  return localStorage.getItem(KEY);
}

export function setSession(token: string | null): void {
  if (token) localStorage.setItem(KEY, token);
  else localStorage.removeItem(KEY);
  // The browser tells only the other tabs.
  dispatchEvent(new Event(CHANGED));
}

function subscribe(changed: () => void): () => void {
  addEventListener(CHANGED, changed);
  return () => removeEventListener(CHANGED, changed);
}

export function useSession(): string | null {
  return useSyncExternalStore(subscribe, currentSession);
}
