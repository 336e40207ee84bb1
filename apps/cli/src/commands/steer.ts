import type { RunReport } from '#contracts';
import { command, withApi } from '../api';
import { type JsonOption, print, printJson } from '../output';
import { type LimitFlags, limitsOf } from '../runs/submit';

// What a person can say to a run. Each returns at once, and `wait` follows the run from there.

function steer(run: string, action: string, body: object, { json }: JsonOption): Promise<number> {
  return withApi(async (api) => {
    const report = await command(api, run, action, body);
    if (json) printJson(report);
    else print(standing(report));
    return 0;
  });
}

function standing({ run_id, outcome }: RunReport): string {
  if (outcome === 'rejected' || outcome === 'unverified')
    return `${run_id} is ${outcome}. Go on with: proofloop evolve ${run_id}`;
  return outcome
    ? `${run_id} is ${outcome}.`
    : `${run_id} is running. Follow it with: proofloop wait ${run_id}`;
}

type Addressed = JsonOption & { criterion?: string };

export function approve(run: string, options: JsonOption): Promise<number> {
  return steer(run, 'approve', {}, options);
}

export function refuse(run: string, options: JsonOption & { reason?: string }): Promise<number> {
  return steer(run, 'refuse', { reason: options.reason }, options);
}

export function answer(run: string, text: string, options: Addressed): Promise<number> {
  return steer(run, 'answer', { text, criterion: options.criterion }, options);
}

export function note(run: string, text: string, options: Addressed): Promise<number> {
  return steer(run, 'note', { text, criterion: options.criterion }, options);
}

export function resume(run: string, options: JsonOption & LimitFlags): Promise<number> {
  return steer(run, 'resume', limitsOf(options), options);
}
