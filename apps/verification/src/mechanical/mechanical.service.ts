import { Injectable } from '@nestjs/common';
import type { JobInput, MechanicalStep, TreeAudit } from '#contracts';
import { failedTests, isTestFile, mechanicalPlan, partsOf } from '#judge';
import { QUICK_MS } from '../checks/examiner';
import { Outlet, told } from '../checks/outlet';
import { type Proof, proofOf } from '../checks/proof-tree';
import { named, type Trial } from '../checks/trial';
import { TrialRunner } from '../checks/trial-runner';
import { type Dossier, sealedFilesOf } from '../dossier/dossier';
import { absentFrom, filesOf } from '../dossier/tree-files';
import { heldTree } from '../task-types/refactor';
import {
  compareChain,
  compareStep,
  type Comparison,
  type Pair,
  type Step,
  stepProblem,
} from './compare';

type Landings = JobInput<'final'>['landings'];
type Outcome = Comparison & { step: Step; base: Trial; candidate: Trial };

const MOST_LISTED = 50;

/** A sealed file in a test's place is the user's word that the old test is out of date. */
function replacements(dossier: Dossier, { altered }: Proof): Step['files'] {
  return sealedFilesOf(dossier).filter(({ path }) => altered.includes(path));
}

/** The project's own lint, build and tests, on the candidate as it is, beside the base. */
@Injectable()
export class MechanicalService {
  constructor(
    private readonly trials: TrialRunner,
    private readonly outlet: Outlet,
  ) {}

  async audit(
    dossier: Dossier,
    tree: string,
    landings: Landings,
    withoutTests: boolean,
  ): Promise<Omit<TreeAudit, 'warnings'>> {
    const steps = (await this.stepsOf(dossier)).filter(
      ({ name }) => !withoutTests || (name !== 'test' && name !== 'coverage'),
    );
    const commands = [
      ...steps.map((step) => step.command),
      ...dossier.seed.criteria.flatMap(({ check }) => check.command ?? []),
    ];
    const [outcomes, proof] = await Promise.all([
      Promise.all(steps.map((step) => this.compare(dossier, step, tree))),
      proofOf(dossier, tree, commands, []),
    ]);
    const regressed = outcomes.find(({ result }) => result === 'regressed');
    const changed = regressed
      ? undefined
      : await this.changedBehaviour(dossier, outcomes, proof, tree);
    return {
      mechanical: await Promise.all(outcomes.map((outcome) => this.describe(dossier, outcome))),
      tests_added: proof.added.slice(0, MOST_LISTED),
      tests_changed: proof.altered.slice(0, MOST_LISTED),
      behaviour_changed: changed && told(dossier, changed),
      guards: changed ? await this.refactorGuards(dossier, outcomes, proof) : [],
      culprit: regressed && (await this.culprit(dossier, regressed, landings)),
    };
  }

  /** From the base, so that the work cannot choose what it is held to. */
  private async stepsOf({ run, seed, folder, repository }: Dossier): Promise<Step[]> {
    const { steps, timeoutSeconds, coverageThreshold } = await mechanicalPlan(
      await filesOf(repository, run.base.tree),
    );
    const common = { files: [], artifacts: [], timeoutSeconds };
    return [
      ...steps.map((step) => ({
        ...common,
        ...step,
        runsTests: step.name === 'test',
        threshold: step.name === 'coverage' ? coverageThreshold : undefined,
      })),
      ...seed.commands.map((command, i) => ({
        ...common,
        name: `command ${i + 1} from the Seed`,
        command,
        files: folder,
        runsTests: true,
      })),
    ];
  }

  private run(dossier: Dossier, step: Step, tree: string, repeat = 0): Promise<Trial> {
    return this.trials.run(dossier, step, {
      tree,
      repeat,
      timeoutMs: (step.timeoutSeconds ?? 0) * 1000,
    });
  }

  private pair(dossier: Dossier, step: Step, tree: string, repeat: number): Promise<Pair> {
    return Promise.all([
      this.run(dossier, step, dossier.run.base.tree),
      this.run(dossier, step, tree, repeat),
    ]);
  }

  private async compareOnce(
    dossier: Dossier,
    step: Step,
    tree: string,
    repeat = 0,
  ): Promise<Outcome> {
    const whole = await this.pair(dossier, step, tree, repeat);
    const [base, candidate] = whole;
    if (!step.runsTests || whole.some((trial) => trial.code === 0 || trial.stopped))
      return { ...compareStep(step, ...whole), step, base, candidate };
    const [before = [], after = []] = await Promise.all(
      whole.map(async (trial) =>
        partsOf(step.command, await filesOf(dossier.repository, trial.tree)),
      ),
    );
    const parts = new Map<string, Pair>();
    for (const command of before.filter((part) => after.includes(part)))
      parts.set(command, await this.pair(dossier, { ...step, command }, tree, repeat));
    return { ...compareChain(step, whole, parts), step, base, candidate };
  }

  private async compare(dossier: Dossier, step: Step, tree: string): Promise<Outcome> {
    const outcome = await this.compareOnce(dossier, step, tree);
    if (outcome.result !== 'regressed' || outcome.candidate.durationMs >= QUICK_MS) return outcome;
    for (let repeat = 1; repeat < dossier.run.policy.repeats; repeat++) {
      if ((await this.compareOnce(dossier, step, tree, repeat)).result !== 'regressed') {
        return {
          ...outcome,
          result: 'inconclusive',
          detail: `It is flaky, and failed only once. ${outcome.detail}`,
        };
      }
    }
    return outcome;
  }

  /** Where the work changed or deleted tests, the base's versions run on its source too. */
  private async changedBehaviour(
    dossier: Dossier,
    outcomes: Outcome[],
    proof: Proof,
    tree: string,
  ): Promise<string | undefined> {
    const suites = outcomes.filter(({ step }) => step.runsTests);
    if (suites.length === 0) {
      const deleted = await absentFrom(dossier.repository, tree, proof.altered.filter(isTestFile));
      return deleted.length > 0
        ? `Tests were deleted, and no test command is known to run them with: ${named(deleted)}.`
        : undefined;
    }
    const files = replacements(dossier, proof);
    for (const outcome of suites) {
      const step = { ...outcome.step, files: [...outcome.step.files, ...files] };
      const { result, detail, base, candidate } =
        proof.altered.length > 0 ? await this.compare(dossier, step, proof.tree) : outcome;
      if (result === 'regressed') return `The base's own tests fail on the result. ${detail}`;
      const doubt = candidate.code === 0 ? await candidate.doubt(base) : undefined;
      if (doubt) return `The base's own tests pass, but that shows nothing: ${doubt}.`;
      const wasSound =
        stepProblem(step, base) === undefined && (await base.hollowness()) === undefined;
      const hollow =
        stepProblem(step, candidate) === undefined && (wasSound || !!base.report?.counts.passed);
      const problem =
        hollow && files.length === 0 ? await candidate.hollowness(base.report) : undefined;
      if (problem)
        return `The base's own tests no longer all run. ${problem.replace(/^The check/, 'The suite')}`;
    }
    return undefined;
  }

  /** Elsewhere consensus may approve a test of the base's that now fails. Mere doubt goes to it here too. */
  private async refactorGuards(
    dossier: Dossier,
    outcomes: Outcome[],
    proof: Proof,
  ): Promise<string[]> {
    const tree = heldTree(proof);
    if (dossier.run.task_type !== 'refactor' || tree === undefined) return [];
    for (const { step } of outcomes.filter(({ step }) => step.runsTests)) {
      const files = [...step.files, ...replacements(dossier, proof)];
      const { result, detail } = await this.compare(dossier, { ...step, files }, tree);
      if (result !== 'regressed') continue;
      const guard = `A refactoring must keep behaviour. The base's own tests fail on the result. ${detail}`;
      return [told(dossier, guard)];
    }
    return [];
  }

  /** The first landing at which the step regressed, found by halving. */
  private async culprit(
    dossier: Dossier,
    { step, candidate, detail }: Outcome,
    landings: Landings,
  ): Promise<TreeAudit['culprit']> {
    let [low, high] = [0, landings.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      const tree = landings[middle]?.tree ?? candidate.tree;
      await dossier.repository.ensure(tree);
      if ((await this.compareOnce(dossier, step, tree)).result === 'regressed') high = middle;
      else low = middle + 1;
    }
    const task = landings[high]?.task;
    if (task === undefined) return undefined;
    const facts = [
      `Your earlier work is on the branch already, and the project's ${step.name} has failed since. ${detail}`,
      ...failedTests(candidate.report).map((name) => `Failed: ${name}`),
    ];
    return { task, hint: await this.outlet.hint(dossier, facts, candidate.output) };
  }

  private async describe(
    dossier: Dossier,
    { step, result, detail, candidate }: Outcome,
  ): Promise<MechanicalStep> {
    const log = result === 'pass' ? undefined : await this.outlet.log(dossier, candidate.output);
    return { name: step.name, result, detail: told(dossier, detail), log };
  }
}
