import type { RunReport } from '#contracts';
import { runPath, withApi } from '../api';
import { type JsonOption, print, printJson } from '../output';

export function cancel(run: string, { json }: JsonOption): Promise<number> {
  return withApi(async ({ http }) => {
    const report = await http.json<RunReport>(`${runPath(run)}/cancel`, { method: 'POST' });
    if (json) printJson(report);
    else if (report.outcome === 'cancelled') print(`${run} is cancelled.`);
    else print(`${run} had already ended as ${report.outcome ?? ''}.`);
    return 0;
  });
}
