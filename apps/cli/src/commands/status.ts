import { clip, oneLine } from '#common';
import type { RunReport, RunSummary } from '#contracts';
import { age } from '#report';
import { runPath, withApi } from '../api';
import { type JsonOption, print, printJson } from '../output';
import { printReport } from '../runs/conclude';

function row({ run_id, outcome, started_at, goal }: RunSummary): string {
  const when = `${age(started_at, Date.now())} ago`;
  return `${run_id}  ${(outcome ?? 'running').padEnd(10)}  ${when.padStart(11)}  ${clip(oneLine(goal), 70)}`;
}

export function status(run: string | undefined, options: JsonOption): Promise<number> {
  return withApi(async ({ http }) => {
    if (run !== undefined) {
      printReport(await http.json<RunReport>(runPath(run)), options);
      return 0;
    }
    const list = await http.json<{ runs: RunSummary[] }>('/runs');
    if (options.json) printJson(list);
    else
      print(
        list.runs.map(row).join('\n') ||
          'There are no runs yet. Start one with: proofloop run SEED',
      );
    return 0;
  });
}
