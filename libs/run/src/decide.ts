import type { Fault, JobDone, JobKind, RunSpec } from '#contracts';
import { branchName } from './branch';
import type { Fact, RunEvent } from './events';
import { evolve } from './evolve';
import { conclusionOf, objections } from './outcome';
import { afterFinal, afterReview, lastChances } from './reopen';
import { isActive, startableTasks } from './schedule';
import { type RunState, taskOf } from './state';

export type Input = { at: string } & (
  | { type: 'start'; spec: RunSpec }
  | { type: 'job-done'; job: JobDone }
  | { type: 'job-lost'; kind: JobKind; fault: Fault }
  | { type: 'cancel' }
);

/** Records what a worker reports. */
function factsOf(state: RunState, { kind, input, output }: JobDone): Fact[] {
  switch (kind) {
    case 'interview':
      return [];
    case 'prepare':
      return [{ type: 'base-examined', data: output }];
    case 'author':
      return [{ type: 'checks-written', data: output }];
    case 'attempt': {
      const about = { task: input.task, trace: output.trace };
      if (output.result === 'candidate') {
        return [{ type: 'candidate-submitted', data: { ...about, tree: output.tree } }];
      }
      const { reason } = output;
      return output.result === 'blocked'
        ? [{ type: 'attempt-blocked', data: { ...about, reason } }]
        : [{ type: 'attempt-failed', data: { ...about, reason, class: output.class } }];
    }
    case 'check': {
      const failed = output.findings.some((finding) => finding.grade === 'failed');
      const data = { task: input.task, ...output };
      return [{ type: failed ? 'candidate-failed' : 'candidate-passed', data }];
    }
    case 'merge':
      return 'tree' in output
        ? [{ type: 'task-landed', data: { task: input.task, tree: output.tree } }]
        : [{ type: 'merge-conflicted', data: { task: input.task, paths: output.conflicts } }];
    case 'dispute':
      return [{ type: 'dispute-settled', data: { task: input.task, ...output } }];
    case 'final':
      return [{ type: 'final-examined', data: output }, ...afterFinal(state, output)];
    case 'review':
      return [{ type: 'review-finished', data: output }, ...afterReview(state, output)];
    case 'deliver':
      return [{ type: 'branch-delivered', data: output }];
  }
}

function reactTo(state: RunState | undefined, input: Input): Fact[] {
  if (input.type === 'start') return state ? [] : [{ type: 'run-started', data: input.spec }];
  if (!state || state.end) return [];
  if (input.type === 'cancel') {
    return [{ type: 'run-ended', data: { outcome: 'cancelled', reason: 'It was cancelled.' } }];
  }
  // After a fault, only the delivery of what had landed is still of interest.
  const kind = input.type === 'job-done' ? input.job.kind : input.kind;
  if (state.fault && kind !== 'deliver') return [];
  return input.type === 'job-done'
    ? factsOf(state, input.job)
    : [{ type: 'run-faulted', data: input.fault }];
}

function writeMissingChecks({ spec, prepared, written }: RunState): Fact[] | undefined {
  if (written || !spec.policy.review || spec.mode === 'dry-run' || spec.mode === 'verify') return;
  const criteria = prepared?.baselines.filter((b) => b.lacks_proof).map((b) => b.criterion) ?? [];
  return criteria.length > 0 ? [{ type: 'checks-requested', data: { criteria } }] : undefined;
}

/** One merge at a time. Where nothing landed since the attempt began, there is nothing to merge. */
function mergeNext(state: RunState): Fact[] {
  const [first] = state.mergeQueue;
  if (first === undefined) return [];
  const { id: task, phase, from, candidate = state.head } = taskOf(state, first);
  if (phase === 'merging') return [];
  if (from === state.head) return [{ type: 'task-landed', data: { task, tree: candidate } }];
  if (from === candidate) return [{ type: 'task-landed', data: { task, tree: state.head } }];
  return [{ type: 'merge-started', data: { task } }];
}

function work(state: RunState): Fact[] | undefined {
  if (state.spec.mode !== 'run') return undefined;
  const merging = mergeNext(state);
  if (merging.length > 0) return merging;
  const starting = startableTasks(state).map(({ id, history }): Fact => ({
    type: 'attempt-started',
    data: { task: id, attempt: history.length + 1, from: state.head },
  }));
  if (starting.length > 0 || state.tasks.some(isActive)) return starting;
  const chances = lastChances(state);
  return chances.length > 0 ? chances : undefined;
}

/** Cheapest first, and a stage that fails ends the evaluation. */
function evaluate(state: RunState): Fact[] | undefined {
  const { spec, head } = state;
  if (spec.mode === 'dry-run' || spec.mode === 'prove') return undefined;
  if (!state.final) return [{ type: 'final-started', data: { tree: head } }];
  const isReviewable =
    head !== spec.base.tree &&
    state.tasks.every((task) => task.phase === 'landed') &&
    objections(state).length === 0;
  if (spec.policy.review && isReviewable && !state.review) {
    return [{ type: 'review-started', data: {} }];
  }
  return undefined;
}

function finish(state: RunState): Fact[] {
  if (state.landings.length > 0 && state.branch === undefined) {
    return [{ type: 'delivery-started', data: { branch: branchName(state.spec) } }];
  }
  return [{ type: 'run-ended', data: conclusionOf(state) }];
}

/** A run from top to bottom. A stage returns nothing when it is over, and no facts while it waits. */
function nextStep(state: RunState): Fact[] {
  if (state.end || state.pending) return [];
  if (state.fault) return finish(state);
  return writeMissingChecks(state) ?? work(state) ?? evaluate(state) ?? finish(state);
}

/** Everything that follows from one input, up to the point where the run must wait for a worker. */
export function decide(state: RunState | undefined, input: Input): RunEvent[] {
  const events: RunEvent[] = [];
  let current = state;
  let facts = reactTo(state, input);
  while (facts.length > 0) {
    const batch = facts.map((fact) => ({ ...fact, at: input.at }));
    events.push(...batch);
    current = batch.reduce(evolve, current);
    facts = current ? nextStep(current) : [];
  }
  return events;
}
