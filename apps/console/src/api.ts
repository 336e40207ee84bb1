import { QueryClient } from '@tanstack/react-query';
import { ApiError, Client, fetchTransport } from '#client';
import { currentSession, setSession } from './session/session';

export function clientWith(token: string): Client {
  return new Client(fetchTransport({ url: '', token }));
}

export const api = new Client(async (request) => {
  const token = currentSession() ?? '';
  try {
    return await fetchTransport({ url: '', token })(request);
  } catch (error) {
    // A late refusal of an old session must not end a new one.
    if (error instanceof ApiError && error.status === 401 && token === currentSession())
      setSession(null);
    throw error;
  }
});

/** How often a page asks again while it is in view. */
export const REFRESH_MS = 5000;

export function createCache(): QueryClient {
  const retry = (failures: number, error: Error): boolean =>
    failures < 1 && error instanceof ApiError && error.kind === 'unavailable';
  // A gateway on loopback can be reached when the browser thinks itself offline.
  const networkMode = 'always';
  return new QueryClient({
    defaultOptions: { queries: { retry, networkMode }, mutations: { networkMode } },
  });
}
