import type { AttemptTrace, Fault, Finding, JobOutput, Outcome, RunSpec } from '#contracts';

/** Raised when the meaning of a stored event changes, together with code that reads the old one. */
export const EVENT_SCHEMA_VERSION = 1;

type Empty = Record<string, never>;

interface EventData {
  'run-started': RunSpec;
  'base-examined': JobOutput<'prepare'>;
  'checks-requested': { criteria: string[] };
  'checks-written': JobOutput<'author'>;
  'attempt-started': { task: string; attempt: number; from: string };
  'attempt-failed': { task: string; class: string; reason: string; trace: AttemptTrace };
  'attempt-blocked': { task: string; reason: string; trace: AttemptTrace };
  'candidate-submitted': { task: string; tree: string; trace: AttemptTrace };
  'candidate-passed': { task: string; findings: Finding[] };
  'candidate-failed': { task: string; findings: Finding[] };
  'merge-started': { task: string };
  'merge-conflicted': { task: string; paths: string[] };
  'task-landed': { task: string; tree: string };
  'free-retry-granted': { task: string };
  'dispute-opened': { task: string };
  'dispute-settled': { task: string } & JobOutput<'dispute'>;
  'task-failed': { task: string };
  'final-started': { tree: string };
  'final-examined': JobOutput<'final'>;
  /** Its work had landed, and its check fails on the final tree. */
  'task-regressed': { task: string; reason: string; hint?: string };
  /** Its check holds, and the mechanical stage or a review asks for more. */
  'task-reopened': { task: string; reason: string; hint: string };
  /** It had failed, and others' work has made its check pass. */
  'task-recovered': { task: string };
  'review-started': Empty;
  'review-finished': JobOutput<'review'>;
  'delivery-started': { branch: string };
  'branch-delivered': JobOutput<'deliver'>;
  'run-faulted': Fault;
  'run-ended': { outcome: Outcome; reason: string };
}

/** An event before it is given its time. */
export type Fact = { [T in keyof EventData]: { type: T; data: EventData[T] } }[keyof EventData];

export type RunEvent = Fact & { at: string };

export type TaskEvent = Extract<RunEvent, { data: { task: string } }>;
