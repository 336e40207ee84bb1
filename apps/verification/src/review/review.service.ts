import { Injectable } from '@nestjs/common';
import { inBatches } from '#common';
import {
  type Ballot,
  decision as decisions,
  type JobInput,
  type Review,
  type SourceAssertion,
} from '#contracts';
import { ModelError } from '#models';
import { consensusTriggers, semanticRefusal } from '#review';
import { projectSeed } from '#seed';
import { counter, startAtZero } from '#telemetry';
import { JobFailure } from '#worker';
import { Outlet, told } from '../checks/outlet';
import type { Dossier } from '../dossier/dossier';
import { Dossiers } from '../dossier/dossier.service';
import { Vault } from '../vault/vault';
import { AssertionService } from './assertion.service';
import { asAudit, findingFacts, sourceOf } from './audit';
import { type CaseFile, caseText, factsOf } from './case-file';
import { type Change, changeOf } from './change';
import { ConsensusClient } from './consensus.client';
import { Inspector } from './inspector';
import { CRITERIA_PER_CALL, Reviewer } from './reviewer';

type Job = JobInput<'review'>;

const QUESTION =
  'Does this change meet every criterion and keep to the goal and its constraints, so that it can be called done?';

const reviewsTotal = counter('reviews_total', 'Reviews that came to a decision.', ['decision']);
startAtZero(reviewsTotal, { decision: decisions.options });

function unprovedIn({ findings }: Job): string[] {
  return findings
    .filter(({ grade }) => grade === 'weak' || grade === 'unchecked')
    .map(({ criterion }) => criterion);
}

function reasonOf({ mode, decision, votes, conditions }: Ballot): string {
  if (decision === 'conditional')
    return `Consensus would approve only on conditions: ${conditions.join(' ')}`;
  const yes = votes.filter(({ vote }) => vote === 'yes').length;
  const count =
    mode === 'vote' ? `, with ${yes} of ${votes.length} in favour` : ' after deliberation';
  const against = votes.findLast(({ vote }) => vote === 'no')?.reason ?? '';
  return decision === 'approved'
    ? `Consensus approved the work${count}.`
    : `Consensus refused the work${count}. ${against}`;
}

/** Semantic review, then consensus where something calls for it. A failed stage ends it. */
@Injectable()
export class ReviewService {
  constructor(
    private readonly dossiers: Dossiers,
    private readonly assertions: AssertionService,
    private readonly reviewer: Reviewer,
    private readonly inspector: Inspector,
    private readonly consensus: ConsensusClient,
    private readonly outlet: Outlet,
    private readonly vault: Vault,
  ) {}

  async review(job: Job, signal: AbortSignal): Promise<Review> {
    const dossier = await this.dossiers.open(job.run, signal, job.tree);
    try {
      const { review, file } = await this.examine(dossier, job);
      const decided =
        review.decision === 'approved' && review.triggers.length > 0
          ? await this.put(dossier, job, review, file)
          : review;
      reviewsTotal.inc({ decision: decided.decision });
      return { ...decided, reason: told(dossier, decided.reason, 1500) };
    } catch (error) {
      // A spent quota pauses the run, and is no failure of the reviewer's.
      if (!(error instanceof ModelError) || error.kind === 'quota') throw error;
      const advice =
        job.run.task_type === 'security-audit' ? '' : ' With --no-review, the checks alone decide.';
      const message = `The reviewer gave no usable answer: ${told(dossier, error.message)}${advice}`;
      throw new JobFailure({ cause: 'provider', message });
    }
  }

  private async examine(dossier: Dossier, job: Job): Promise<{ review: Review; file: CaseFile }> {
    const { run, tree } = job;
    const isAudit = run.task_type === 'security-audit';
    const isWhole = isAudit && tree === run.base.tree;
    const change = await (isWhole
      ? sourceOf(dossier, tree)
      : changeOf(dossier, run.base.tree, tree));
    if (change.paths.length === 0) {
      throw new JobFailure({
        cause: 'input',
        message: 'The change touches only files that hold checks, which no model may review.',
      });
    }
    const inspecting = this.inspector.inspect(dossier, tree, change);
    const audited = isWhole ? findingFacts((await inspecting).findings ?? []) : undefined;
    const [inspection, { review, file }] = await Promise.all([
      inspecting,
      this.semantic(dossier, job, change, audited),
    ]);
    const judged = isAudit ? asAudit(review, inspection.findings ?? []) : review;
    return { review: { ...judged, ...inspection }, file };
  }

  /** `audited` is what an audit found. It changed nothing, so nothing can have drifted. */
  private async semantic(
    dossier: Dossier,
    job: Job,
    change: Change,
    audited?: string[],
  ): Promise<{ review: Review; file: CaseFile }> {
    const { run, tree, findings, audit } = job;
    const unproved = unprovedIn(job);
    const assertions: SourceAssertion[] = [];
    for (const ids of inBatches(unproved, CRITERIA_PER_CALL)) {
      assertions.push(...(await this.assertions.test(dossier, ids, tree, change.paths)));
    }
    const facts = [...factsOf(audit, assertions), ...(audited ?? [])];
    const bare = { seed: dossier.publicSeed, findings, facts, audited: audited !== undefined };
    const { shown, parts } = await this.reviewer.read(dossier, bare, change);
    const file = { ...bare, ...shown };
    const first = await this.firstSeed(dossier, job);
    const [{ assessment, model }, drift] = await Promise.all([
      this.reviewer.assess(dossier, file, change, parts),
      audited ? { value: 0, reasons: [] } : this.reviewer.drift(dossier, { ...file, ...first }),
    ]);
    const { score, uncertainty, reward_hacking_risk } = assessment;
    const refusal = semanticRefusal(assessment);
    const behaviourChanged = audit.behaviour_changed !== undefined;
    const requested = run.policy.request_consensus;
    const review: Review = {
      decision: refusal === undefined ? 'approved' : 'rejected',
      reason: refusal ?? 'Review found nothing against the work.',
      ...{ model, score, uncertainty, reward_hacking_risk, assertions },
      drift: { ...drift, reasons: drift.reasons.map((reason) => told(dossier, reason)) },
      criteria: assessment.criteria.map(({ id, compliant, reason }) => ({
        criterion: id,
        compliant,
        reason: told(dossier, reason),
      })),
      ...consensusTriggers({
        requested,
        approach: job.approach?.name,
        unproved,
        behaviourChanged,
        drift: drift.value,
        uncertainty,
      }),
    };
    return { review, file };
  }

  /** Drift is measured from where the lineage began, or small steps could go anywhere. */
  private async firstSeed({ run }: Dossier, job: Job): Promise<Partial<CaseFile>> {
    if (job.first_seed_id === run.seed_id) return {};
    const seed = projectSeed((await this.vault.seed(run.tenant, job.first_seed_id)).seed);
    return {
      seed,
      findings: job.findings.filter(({ criterion }) =>
        seed.criteria.some(({ id }) => id === criterion),
      ),
    };
  }

  /** Voters are told why they were called, and not what the reviewer concluded. */
  private async put(dossier: Dossier, job: Job, review: Review, file: CaseFile): Promise<Review> {
    const facts = [
      ...file.facts,
      `You are asked because of: ${review.triggers.join('; ')}.`,
      ...review.drift.reasons.map((reason) => `Drift in ${reason}`),
    ];
    const evidence = caseText({ ...file, facts });
    const ballot = await this.consensus.decide(dossier, {
      question: QUESTION,
      evidence,
      worker_vendors: job.worker_vendors,
    });
    const decided = { ...review, ballot, decision: ballot.decision, reason: reasonOf(ballot) };
    if (ballot.decision !== 'conditional') return decided;
    const instructions = ballot.conditions.map((condition) => `Condition: ${condition}`);
    const hint = await this.outlet.hint(dossier, instructions, '');
    return { ...decided, reopen: { criteria: unprovedIn(job), hint } };
  }
}
