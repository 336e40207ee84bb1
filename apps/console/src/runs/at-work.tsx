import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { RunReport } from '#contracts';
import { api, REFRESH_MS } from '../api';
import { Badge } from '../ui/badge';
import { words } from '../ui/format';
import { Card, Table } from '../ui/layout';
import { Elapsed } from '../ui/time';

/** What each running agent last said that it was doing. */
export function AtWork({ run: { run_id: id } }: { run: RunReport }): ReactNode {
  const { data } = useQuery({
    queryKey: ['attempts', id],
    queryFn: () => api.get('/runs/{id}/attempts', { params: { id }, query: { state: 'running' } }),
    refetchInterval: REFRESH_MS / 2,
  });
  if (!data?.attempts.length) return null;
  return (
    <Card title="At work now" flush>
      <Table columns={['Criterion', 'Doing', 'Model', '#Attempt', '#For']}>
        {data.attempts.map(
          ({ role, criterion, attempt, step, stale, model, tier, choice, started_at }) => (
            <tr key={`${role} ${criterion} ${attempt}`}>
              <td>
                <code>{criterion}</code>
              </td>
              <td className="wide">
                {stale && <Badge label="No sign of life" tone="warn" />}{' '}
                {role === 'author' && 'Writing its check: '}
                {step && words(step)}
              </td>
              <td className="muted" title={choice ?? undefined}>
                {model ?? tier ?? '–'}
              </td>
              <td className="figure">{attempt}</td>
              <td className="figure muted">
                <Elapsed from={started_at} />
              </td>
            </tr>
          ),
        )}
      </Table>
    </Card>
  );
}
