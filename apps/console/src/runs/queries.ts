import {
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query';
import type { QueryOf, RunReport, RunSummary } from '#contracts';
import { api, REFRESH_MS } from '../api';

const PAGE = 25;

export type RunFilter = Pick<QueryOf<'GET /runs'>, 'state' | 'outcome' | 'search' | 'evolved'>;

export function useRuns(filter: RunFilter): UseInfiniteQueryResult<RunSummary[]> {
  return useInfiniteQuery({
    queryKey: ['runs', filter],
    queryFn: ({ pageParam: cursor, signal }) =>
      api.get('/runs', { query: { ...filter, cursor, limit: PAGE }, signal }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.next_cursor,
    select: ({ pages }) => pages.flatMap(({ runs }) => runs),
    refetchInterval: REFRESH_MS,
  });
}

/** A run that has ended is asked about too, since someone else may resume or approve it. */
export function useRun(id: string, refetchInterval = REFRESH_MS): UseQueryResult<RunReport> {
  return useQuery({
    queryKey: ['run', id],
    queryFn: ({ signal }) => api.get('/runs/{id}', { params: { id }, signal }),
    refetchInterval,
  });
}
