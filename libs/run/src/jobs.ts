import type { Job, RunContext } from '#contracts';
import { commitMessage } from './branch';
import type { RunEvent } from './events';
import { hasRetryLeft, type RunState, type Task, taskOf, writtenChecks } from './state';

function contextOf({ spec }: RunState): RunContext {
  const { tenant, run_id, seed_id, repository, base, agent, policy } = spec;
  return { tenant, run_id, seed_id, repository, base, agent, policy };
}

/** The work that an event asks for. `state` is the run just after that event. */
export function jobFor(state: RunState, { type, data, at }: RunEvent): Job | undefined {
  const { spec, head, landings, workerVendors: worker_vendors } = state;
  const run = contextOf(state);
  const briefed = { run, brief: state.prepared?.brief ?? '' };
  const on = ({ id, criteria }: Task): typeof briefed & { task: string; criteria: string[] } => ({
    ...briefed,
    task: id,
    criteria,
  });
  switch (type) {
    case 'run-started':
      return { kind: 'prepare', input: { run } };
    case 'checks-requested':
      return { kind: 'author', input: { ...briefed, ...data } };
    case 'attempt-started': {
      const task = taskOf(state, data.task);
      const { setback, history, failures } = task;
      const input = {
        ...on(task),
        ...data,
        last_try: failures > 0 && !hasRetryLeft(state, task),
        hint: setback?.hint,
        previous: setback && { reason: setback.reason, patch: history.at(-2)?.patch },
        notes: writtenChecks(state).map(({ criterion, note }) => ({ criterion, note })),
      };
      return { kind: 'attempt', input };
    }
    case 'candidate-submitted': {
      const task = taskOf(state, data.task);
      return { kind: 'check', input: { ...on(task), from: task.from ?? head, tree: data.tree } };
    }
    case 'merge-started': {
      const { from = head, candidate = head } = taskOf(state, data.task);
      return { kind: 'merge', input: { run, task: data.task, head, from, candidate } };
    }
    case 'dispute-opened': {
      const task = taskOf(state, data.task);
      const { from = head, candidate: tree, setback } = task;
      const candidate = tree === undefined ? undefined : { from, tree };
      const complaint = setback?.reason ?? '';
      const blocked = task.history.at(-1)?.result === 'blocked';
      const input = { ...on(task), blocked, complaint, candidate, worker_vendors };
      return { kind: 'dispute', input };
    }
    case 'final-started':
      return { kind: 'final', input: { ...briefed, tree: head, landings } };
    case 'review-started':
      return (
        state.final && {
          kind: 'review',
          input: { ...briefed, ...state.final, tree: head, worker_vendors },
        }
      );
    case 'delivery-started': {
      const commits = landings.map(({ task, tree }) => ({
        tree,
        message: commitMessage(spec, taskOf(state, task)),
      }));
      return { kind: 'deliver', input: { run, author: spec.author, at, commits } };
    }
    default:
      return undefined;
  }
}
