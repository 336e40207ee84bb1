import { unique } from '#common';
import type { AttemptTrace, RunSpec } from '#contracts';
import type { RunEvent, TaskEvent } from './events';
import { evolveTask } from './evolve-task';
import { planTasks } from './plan';
import type { RunState } from './state';

function initialState(spec: RunSpec, at: string): RunState {
  return {
    spec,
    startedAt: at,
    pending: 'prepare',
    rulings: [],
    tasks: planTasks(spec.criteria).map((task) =>
      spec.head ? { ...task, phase: 'landed' } : task,
    ),
    head: (spec.head ?? spec.base).tree,
    landings: [],
    mergeQueue: [],
    workerVendors: [],
    usage: { calls: 0, input_tokens: 0, output_tokens: 0 },
  };
}

function metered(state: RunState, { usage, vendor }: AttemptTrace): Partial<RunState> {
  return {
    workerVendors: vendor ? unique([...state.workerVendors, vendor]) : state.workerVendors,
    usage: {
      calls: state.usage.calls + (usage?.calls ?? 0),
      input_tokens: state.usage.input_tokens + (usage?.input_tokens ?? 0),
      output_tokens: state.usage.output_tokens + (usage?.output_tokens ?? 0),
    },
  };
}

/** What an event changes in the run, apart from its task. */
function changes(state: RunState, { type, data, at }: RunEvent): Partial<RunState> {
  switch (type) {
    case 'base-examined':
      return { pending: undefined, prepared: data };
    case 'checks-requested':
      return { pending: 'author' };
    case 'checks-written':
      return { pending: undefined, written: data.written };
    case 'attempt-started':
      return { final: undefined, review: undefined };
    case 'attempt-failed':
    case 'attempt-blocked':
    case 'candidate-submitted':
      return metered(state, data.trace);
    case 'candidate-passed':
      return { mergeQueue: [...state.mergeQueue, data.task] };
    case 'merge-conflicted':
      return { mergeQueue: state.mergeQueue.slice(1) };
    case 'task-landed':
      return {
        mergeQueue: state.mergeQueue.slice(1),
        head: data.tree,
        landings: data.tree === state.head ? state.landings : [...state.landings, data],
      };
    case 'dispute-settled':
      return {
        rulings: [...state.rulings, ...data.rulings],
        written: state.written?.map(
          (old) => data.rewritten.find((check) => check.criterion === old.criterion) ?? old,
        ),
      };
    case 'final-started':
      return { pending: 'final' };
    case 'final-examined':
      return { pending: undefined, final: data };
    case 'review-started':
      return { pending: 'review' };
    case 'review-finished':
      return { pending: undefined, review: data };
    case 'delivery-started':
      return { pending: 'deliver', branch: data.branch };
    case 'branch-delivered':
      return { pending: undefined, delivery: data };
    case 'run-faulted':
      return { pending: undefined, fault: state.fault ?? data };
    case 'run-ended':
      return { pending: undefined, end: { ...data, at } };
    default:
      return {};
  }
}

function isTaskEvent(event: RunEvent): event is TaskEvent {
  return 'task' in event.data;
}

export function evolve(state: RunState | undefined, event: RunEvent): RunState {
  if (event.type === 'run-started') return initialState(event.data, event.at);
  if (!state) throw new Error(`A run cannot begin with ${event.type}.`);
  const tasks = isTaskEvent(event)
    ? state.tasks.map((task) =>
        task.id === event.data.task ? evolveTask(state, task, event) : task,
      )
    : state.tasks;
  return { ...state, ...changes(state, event), tasks };
}
