import type {
  AttemptRecord,
  Ballot,
  Fault,
  JobOutput,
  ModelUsage,
  Outcome,
  RunSpec,
  TaskPhase,
  WrittenCheck,
} from '#contracts';

/** What one agent is given: a criterion, or several that cannot be proved apart. */
export interface Task {
  /** The id of its first criterion. */
  id: string;
  criteria: string[];
  /** Positions, in `RunState.tasks`, of the tasks that must land first. */
  needs: number[];
  writes: string[];
  groups: string[];
  /** It holds on the base already, so it gets an agent only if other work breaks it. */
  standing: boolean;
  phase: TaskPhase;
  history: AttemptRecord[];
  /** Counted against the retries. Conflicts and platform faults are not. */
  failures: number;
  startedAt?: string;
  /** The head that its latest attempt was cut from. */
  from?: string;
  candidate?: string;
  /** How many landings there were at its latest attempt's start, and its own since. */
  landingsSeen: number;
  /** Why it has to be tried again, or cannot be. */
  setback?: { reason: string; hint?: string };
  conflicted: boolean;
  freeRetryUsed: boolean;
  disputed: boolean;
}

export interface Landing {
  task: string;
  tree: string;
}

/** Plain JSON, so that it can be stored as a snapshot. */
export interface RunState {
  spec: RunSpec;
  startedAt: string;
  /** The job for the run as a whole that is out. No task moves meanwhile. */
  pending?: 'prepare' | 'author' | 'final' | 'review' | 'deliver';
  prepared?: JobOutput<'prepare'>;
  written?: WrittenCheck[];
  rulings: { criterion: string; ballot: Ballot }[];
  tasks: Task[];
  head: string;
  landings: Landing[];
  /** Tasks that passed their checks, in the order they will be merged. */
  mergeQueue: string[];
  /** Both are forgotten when another attempt starts. */
  final?: JobOutput<'final'>;
  review?: JobOutput<'review'>;
  branch?: string;
  delivery?: JobOutput<'deliver'>;
  workerVendors: string[];
  usage: ModelUsage;
  fault?: Fault;
  end?: { outcome: Outcome; reason: string; at: string };
}

export function taskOf(state: RunState, id: string): Task {
  const task = state.tasks.find((candidate) => candidate.id === id);
  if (!task) throw new Error(`Run ${state.spec.run_id} has no task ${id}.`);
  return task;
}

export function hasRetryLeft(state: RunState, task: Task): boolean {
  return task.failures < state.spec.policy.retries;
}

/** The written checks that are in force. */
export function writtenChecks(state: RunState): Extract<WrittenCheck, { note: string }>[] {
  return (state.written ?? []).filter((check) => 'note' in check);
}
