import type { AttemptRecord, AttemptTrace } from '#contracts';
import type { TaskEvent } from './events';
import { hasRetryLeft, type RunState, type Task } from './state';

function recorded(task: Task, change: Partial<AttemptRecord>): Task {
  const last = task.history.at(-1);
  return last ? { ...task, history: task.history.with(-1, { ...last, ...change }) } : task;
}

function traced(task: Task, { transcript, patch }: AttemptTrace): Task {
  return recorded(task, { transcript, patch });
}

/** Uses up a retry. */
function setBack(state: RunState, task: Task, reason: string, hint?: string): Task {
  return {
    ...task,
    phase: hasRetryLeft(state, task) ? 'waiting' : 'spent',
    failures: task.failures + 1,
    setback: { reason, hint },
  };
}

export function evolveTask(state: RunState, task: Task, { type, data, at }: TaskEvent): Task {
  switch (type) {
    case 'attempt-started':
      return {
        ...task,
        phase: 'working',
        history: [...task.history, { attempt: data.attempt, result: 'running' }],
        startedAt: at,
        from: data.from,
        candidate: undefined,
        landingsSeen: state.landings.length,
      };
    case 'attempt-failed': {
      const failed = recorded(traced(task, data.trace), { result: 'failed', reason: data.reason });
      // What the checks said of an earlier attempt is still the best guide for the next one.
      return setBack(state, failed, data.reason, task.setback?.hint);
    }
    case 'attempt-blocked':
      return {
        ...recorded(traced(task, data.trace), { result: 'blocked', reason: data.reason }),
        phase: 'blocked',
        setback: { reason: data.reason },
      };
    case 'candidate-submitted':
      return { ...traced(task, data.trace), phase: 'checking', candidate: data.tree };
    case 'candidate-passed':
      return { ...recorded(task, { result: 'passed' }), phase: 'queued' };
    case 'candidate-failed': {
      const {
        reason = '',
        hint,
        checks = [],
      } = data.findings.find((f) => f.grade === 'failed') ?? {};
      const log = checks.find((check) => check.candidate?.passed === false)?.candidate?.log;
      return setBack(state, recorded(task, { result: 'failed', reason, log }), reason, hint);
    }
    case 'merge-started':
      return { ...task, phase: 'merging' };
    case 'merge-conflicted': {
      const reason = `Other work landed first and changed the same lines of ${data.paths.join(', ')}.`;
      return {
        ...recorded(task, { result: 'conflict', reason }),
        phase: 'waiting',
        conflicted: true,
        setback: { reason, hint: task.setback?.hint },
      };
    }
    case 'task-landed':
      return {
        ...task,
        phase: 'landed',
        setback: undefined,
        landingsSeen: task.landingsSeen + (data.tree === state.head ? 0 : 1),
      };
    case 'free-retry-granted':
      return { ...task, phase: 'waiting', freeRetryUsed: true };
    case 'dispute-opened':
      return { ...task, phase: 'disputing', disputed: true };
    case 'dispute-settled':
      if (data.rewritten.length > 0) {
        const reason = 'The check that it was judged by was found wrong, and has been replaced.';
        return { ...task, phase: 'waiting', failures: 0, setback: { reason } };
      }
      return { ...task, phase: task.history.at(-1)?.result === 'blocked' ? 'blocked' : 'spent' };
    case 'task-failed':
      return { ...task, phase: 'failed' };
    case 'task-regressed':
    case 'task-reopened':
      return setBack(state, task, data.reason, data.hint);
    case 'task-recovered':
      return { ...task, phase: 'landed', setback: undefined };
  }
}
