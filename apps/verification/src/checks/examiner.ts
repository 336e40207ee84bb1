import { posix } from 'node:path';
import { Injectable } from '@nestjs/common';
import { missingProgram, type TestReport } from '#judge';
import type { Check, Dossier } from '../dossier/dossier';
import { absentFrom, linksIn } from '../dossier/tree-files';
import { Results } from '../vault/results';
import {
  type BaseShowing,
  fairRun,
  FLAKY,
  gradeCheck,
  type Grading,
  needsRunAsIs,
  type Showing,
} from './grading';
import { type Proof, proofOf } from './proof-tree';
import { artifactProblem, commandProblem, named, type Trial } from './trial';
import { TrialRunner } from './trial-runner';

export type Seen<S extends Showing = Showing> = S & { trial: Trial };

export interface Examination extends Grading {
  check: Check;
  base: Seen<BaseShowing>;
  /** The run that the grade rests on. */
  candidate: Seen;
  proof: Proof;
}

const BASE_TIMEOUT_MS = 3_600_000;
const LEAST_TIMEOUT_MS = 600_000;
const TIMEOUT_FACTOR = 3;
/** A slower check runs once on a tree, since repeating it would cost more than it is worth. */
export const QUICK_MS = 10_000;

function identityOf({ command, assertion, files }: Check): unknown {
  return [command, assertion, files.map(({ path, content }) => [path, content.length])];
}

/**
 * An invariant may be about the very files that the proof run puts back. Only the exit status
 * counts here, since a test that was rightly added changes what a suite prints.
 */
function invariantDoubt({ code }: Trial, { added, altered }: Proof): string | undefined {
  const touched = [...altered, ...added];
  return code === 0 || touched.length === 0
    ? undefined
    : `it fails on the result as it is, with the work's own ${named(touched)}`;
}

/** Runs one check as often, and on as many trees, as its grade needs. */
@Injectable()
export class Examiner {
  constructor(
    private readonly trials: TrialRunner,
    private readonly results: Results,
  ) {}

  /** `once` is for those who need the base's report again, and not its steadiness. */
  async onBase(dossier: Dossier, check: Check, once = false): Promise<Seen<BaseShowing>> {
    const timeoutMs = check.timeoutSeconds ? check.timeoutSeconds * 1000 : BASE_TIMEOUT_MS;
    const seen = await this.observe(dossier, check, {
      tree: dossier.run.base.tree,
      timeoutMs,
      confirm: () => !once,
      problemOf: async (trial) =>
        commandProblem(trial, check) ??
        artifactProblem(trial.missing) ??
        (await trial.hollowness()),
    });
    return { ...seen, commandPassed: commandProblem(seen.trial, check) === undefined };
  }

  /** A failure is always confirmed. A pass is confirmed on the final tree, where it counts. */
  async examine(
    dossier: Dossier,
    check: Check,
    tree: string,
    isFinal: boolean,
  ): Promise<Examination> {
    const base = await this.onBase(dossier, check, true);
    const proof = await proofOf(
      dossier,
      tree,
      [check.command],
      check.files.map(({ path }) => path),
    );
    const timeoutMs = check.timeoutSeconds
      ? check.timeoutSeconds * 1000
      : Math.max(LEAST_TIMEOUT_MS, base.trial.stopped ? 0 : TIMEOUT_FACTOR * base.trial.durationMs);
    // A command that exits 0 whatever its tests say, as `… || true` does, is weak evidence anyway.
    const heedsReport = !base.commandPassed || (await base.trial.hollowness()) === undefined;
    const on = (which: string, expected?: TestReport): Promise<Seen> =>
      this.observe(dossier, check, {
        tree: which,
        timeoutMs,
        confirm: (problem) => isFinal || problem !== undefined,
        problemOf: async (trial) =>
          commandProblem(trial, check) ??
          artifactProblem(trial.missing) ??
          (heedsReport ? await trial.hollowness(expected) : undefined),
      });
    const evidence = {
      invariant: check.invariant,
      base,
      proof: await on(proof.tree, base.trial.report),
      plan: proof,
    };
    // Tests that the work changed may have new names, so the base's report says nothing of them.
    const expected = proof.altered.length > 0 ? undefined : base.trial.report;
    const asIs = needsRunAsIs(evidence) ? await on(tree, expected) : undefined;
    // An old test that was edited, perhaps for another criterion, need not be why it passes as it is.
    const isOnlyAdded = proof.altered.length === proof.forbidden.length;
    const permitted =
      proof.permittedTree && evidence.proof.problem !== undefined
        ? await on(proof.permittedTree, isOnlyAdded ? base.trial.report : undefined)
        : undefined;
    const madeArtifacts = await this.madeByCommand(dossier, tree, base.trial.missing);
    const doubt =
      (await evidence.proof.trial.doubt(base.trial)) ??
      (check.invariant && !asIs && proof.tree !== tree
        ? invariantDoubt(await this.trials.run(dossier, check, { tree, timeoutMs }), proof)
        : undefined);
    const graded = gradeCheck({ ...evidence, asIs, permitted, madeArtifacts, doubt });
    const isFlaky = await this.results.isFlaky(dossier.run, identityOf(check));
    const fair = fairRun({ ...evidence, asIs, permitted });
    const candidate = fair.problem === undefined && asIs?.problem !== undefined ? asIs : fair;
    return {
      ...(isFlaky && graded.grade !== 'failed' ? FLAKY : graded),
      check,
      base,
      candidate,
      proof,
    };
  }

  private async madeByCommand(
    { repository }: Dossier,
    tree: string,
    paths: string[],
  ): Promise<boolean> {
    const absent = await absentFrom(repository, tree, paths);
    // What lies behind a committed link was committed too, under another name.
    const links = absent.length > 0 ? await linksIn(repository, tree) : [];
    return absent.some(
      (path) => !links.some((link) => posix.normalize(path).startsWith(`${link}/`)),
    );
  }

  private async observe(
    dossier: Dossier,
    check: Check,
    how: {
      tree: string;
      timeoutMs: number;
      confirm: (problem?: string) => boolean;
      problemOf: (trial: Trial) => Promise<string | undefined>;
    },
  ): Promise<Seen> {
    const { tree, timeoutMs, confirm, problemOf } = how;
    const trial = await this.trials.run(dossier, check, { tree, timeoutMs });
    const problem = await problemOf(trial);
    const isQuick = trial.durationMs < QUICK_MS && !trial.setupFailure;
    const repeats = isQuick && confirm(problem) ? dossier.run.policy.repeats : 1;
    let flipped = false;
    for (let repeat = 1; repeat < repeats && !flipped; repeat++) {
      const again = await problemOf(
        await this.trials.run(dossier, check, { tree, timeoutMs, repeat }),
      );
      flipped = (again === undefined) !== (problem === undefined);
    }
    if (flipped) await this.results.markFlaky(dossier.run, identityOf(check));
    const missing = trial.setupFailure
      ? undefined
      : missingProgram(check.command, trial.code, trial.output);
    return { trial, problem, flipped, missingProgram: problem && missing };
  }
}
