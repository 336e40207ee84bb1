import { z } from 'zod';
import { ballot, checkEvidence, review, treeAudit } from './evidence';
import { artifactId, gitId, repositoryKey, runId, seedId } from './ids';
import { fault } from './jobs';
import { modelUsage } from './models';
import { revision, runMode } from './run-spec';

/** `planned` ends a run that was asked to do no work. */
export const outcome = z.enum([
  'verified',
  'approved',
  'unverified',
  'blocked',
  'rejected',
  'error',
  'cancelled',
  'planned',
]);
export type Outcome = z.infer<typeof outcome>;

export const taskPhase = z.enum([
  'waiting',
  'working',
  'checking',
  'queued',
  'merging',
  'landed',
  /** Out of retries, but a free retry or a dispute may still follow. */
  'spent',
  'disputing',
  'blocked',
  'failed',
]);
export type TaskPhase = z.infer<typeof taskPhase>;

export const attemptRecord = z.object({
  attempt: z.int(),
  /** `interrupted` is one that was under way when the run ended. */
  result: z.enum(['running', 'interrupted', 'passed', 'failed', 'conflict', 'blocked']),
  reason: z.string().optional(),
  transcript: artifactId.optional(),
  patch: artifactId.optional(),
  log: artifactId.optional(),
});
export type AttemptRecord = z.infer<typeof attemptRecord>;

export const criterionReport = z.object({
  id: z.string(),
  description: z.string(),
  status: z.enum(['pass', 'fail', 'unverified']),
  basis: z.enum(['proven', 'invariant', 'reviewed']).nullable(),
  attempts: z.int(),
  reason: z.string(),
  phase: taskPhase,
  /** When its latest attempt began. */
  started_at: z.string().optional(),
  depends_on: z.array(z.string()),
  /** Criteria that were one attempt with it. */
  shared_with: z.array(z.string()),
  baseline: z.enum(['red', 'green', 'none', 'unrunnable']).optional(),
  /** Whether it has a check that can prove it, as far as the base shows. */
  provable: z.boolean().optional(),
  checks: z.array(checkEvidence),
  /** For a check that a model wrote. */
  written_check: z.object({ model: z.string(), note: z.string() }).optional(),
  /** Consensus on whether that check was wrong. */
  dispute: ballot.optional(),
  history: z.array(attemptRecord),
});
export type CriterionReport = z.infer<typeof criterionReport>;

export const runSummary = z.object({
  run_id: runId,
  state: z.enum(['running', 'ended']),
  outcome: outcome.nullable(),
  mode: runMode,
  goal: z.string(),
  started_at: z.string(),
  ended_at: z.string().nullable(),
});
export type RunSummary = z.infer<typeof runSummary>;

export const runReport = runSummary.extend({
  reason: z.string(),
  branch: z.string().nullable(),
  commit: gitId.nullable(),
  /** The tree that the evidence is about. */
  tree: gitId,
  /** The git pack that holds the branch's commits. */
  pack: artifactId.nullable(),
  seed_id: seedId,
  repository: repositoryKey,
  base: revision,
  agent: z.string().nullable(),
  sealed: z.boolean(),
  stage: z.enum(['prepare', 'author', 'work', 'final', 'review', 'deliver', 'ended']),
  criteria: z.array(criterionReport),
  audit: treeAudit.omit({ culprit: true, warnings: true }).optional(),
  review: review.omit({ reopen: true }).optional(),
  error: fault.optional(),
  usage: modelUsage,
  warnings: z.array(z.string()),
  /** The number of events that this report reflects. */
  version: z.int(),
});
export type RunReport = z.infer<typeof runReport>;

export const recordedEvent = z.object({
  version: z.int(),
  type: z.string(),
  at: z.string(),
  schema_version: z.int(),
  data: z.unknown(),
});
export type RecordedEvent = z.infer<typeof recordedEvent>;
