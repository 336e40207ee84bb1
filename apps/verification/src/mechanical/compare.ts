import type { MechanicalStep } from '#contracts';
import { failedTests, missingProgram, newlyFailing, parseCoverage } from '#judge';
import { commandProblem, named, type Trial } from '../checks/trial';
import type { Probe } from '../dossier/dossier';

export interface Step extends Probe {
  name: string;
  runsTests: boolean;
  /** The least coverage that passes, as a fraction. */
  threshold?: number;
}

export type Comparison = Pick<MechanicalStep, 'result' | 'detail'>;

function percent(fraction: number): string {
  return `${Math.round(fraction * 1000) / 10}%`;
}

export function stepProblem(step: Step, trial: Trial): string | undefined {
  const problem = commandProblem(trial, step)?.replace(/^The check/, 'It');
  const coverage = step.threshold === undefined ? undefined : parseCoverage(trial.output);
  if (problem || coverage === undefined || coverage >= (step.threshold ?? 0)) return problem;
  return `Coverage is ${percent(coverage)}, under the threshold of ${percent(step.threshold ?? 0)}.`;
}

export type Pair = [base: Trial, candidate: Trial];

/**
 * For a chain of tests that fails on both trees, perhaps at different links. Its parts, each run
 * alone, show a failure that the base's hid, and excuse an old one that the work uncovered.
 */
export function compareChain(step: Step, whole: Pair, parts: Map<string, Pair>): Comparison {
  for (const [command, pair] of parts) {
    const { result, detail } = compareStep({ ...step, command }, ...pair);
    if (result === 'regressed')
      return { result, detail: `Its part \`${command}\` regressed. ${detail}` };
  }
  const old = new Set([...parts.values()].flatMap(([base]) => failedTests(base.report)));
  const fresh = newlyFailing(whole[0].report, whole[1].report);
  return fresh.length > 0 && fresh.every((name) => old.has(name))
    ? { result: 'already-failing', detail: `These fail on the base too: ${named(fresh)}.` }
    : compareStep(step, ...whole);
}

/** What was already failing is reported, and does not reject. */
export function compareStep(step: Step, base: Trial, candidate: Trial): Comparison {
  const [before, after] = [stepProblem(step, base), stepProblem(step, candidate)];
  const fresh = newlyFailing(base.report, candidate.report);
  if (after === undefined) {
    if (step.threshold !== undefined && parseCoverage(candidate.output) === undefined) {
      return { result: 'inconclusive', detail: 'It passed, but printed no coverage figure.' };
    }
    // The runner's report outweighs an exit status that a wrapper swallowed.
    return fresh.length > 0 && base.report
      ? { result: 'regressed', detail: `It exited 0, but these now fail: ${named(fresh)}.` }
      : {
          result: 'pass',
          detail: before ? 'It failed on the base, and passes now.' : 'It passes.',
        };
  }
  if (before === undefined) return { result: 'regressed', detail: after };
  const missing = missingProgram(step.command, candidate.code, candidate.output);
  if (missing && missingProgram(step.command, base.code, base.output)) {
    return { result: 'inconclusive', detail: `It cannot run: ${missing} is missing.` };
  }
  if (base.report && fresh.length > 0)
    return { result: 'regressed', detail: `These now fail too: ${named(fresh)}.` };
  if (base.report?.counts.passed && !candidate.report) {
    return { result: 'regressed', detail: `Tests passed on the base, and now none runs. ${after}` };
  }
  return { result: 'already-failing', detail: `It fails on the base too. ${after}` };
}
