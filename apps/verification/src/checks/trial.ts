import { clip } from '#common';
import { failedTests, type TestReport } from '#judge';
import type { CommandResult } from '#sandbox';
import type { Probe } from '../dossier/dossier';

/** What came of running a command in a fresh sandbox. Plain JSON, so that it can be shared. */
export interface Ran extends CommandResult {
  /** The expected artifacts that were not there afterwards. */
  missing: string[];
  /** What the witness saw inside the check's processes. */
  notes?: string;
  /** Set when `setup` failed, in which case the rest is about `setup`. */
  setupFailure?: string;
}

/** What a run was asked, beyond what it is filed under. */
export interface Asked {
  lookFor?: string;
  timeoutMs: number;
}

/** What a kept run says to another caller. Nothing, if the command has to run again. */
export function answerFrom(kept: Ran & Asked, { lookFor, timeoutMs }: Asked): Ran | undefined {
  if (kept.stopped === 'timeout' && kept.timeoutMs < timeoutMs) return undefined;
  if (kept.lookFor === lookFor) return kept;
  // The kept output answers any assertion, unless its middle was cut out.
  return kept.truncated && lookFor !== undefined
    ? undefined
    : { ...kept, found: kept.output.includes(lookFor ?? '') };
}

export interface Trial extends Ran {
  tree: string;
  report?: TestReport;
  /** Why exiting 0 is not enough, given the report that the same check printed on the base. */
  hollowness(base?: TestReport): Promise<string | undefined>;
  /** Why a pass is no proof, given the same check's run on the base. */
  doubt(base: Trial): Promise<string | undefined>;
}

const MOST_NAMED = 3;

export function named(names: string[]): string {
  const more = names.length - MOST_NAMED;
  const list = names.slice(0, MOST_NAMED).map((name) => clip(name, 100));
  return list.join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** What the exit status and the output say against it. It never states a sealed value. */
export function commandProblem(
  trial: Trial,
  { assertion }: Pick<Probe, 'assertion'>,
): string | undefined {
  if (trial.setupFailure) return `Its ${trial.setupFailure}.`;
  if (trial.stopped === 'timeout')
    return `The check ran out of time after ${Math.round(trial.durationMs / 1000)} s.`;
  if (trial.stopped) return 'The check printed more than the limit allows.';
  if (trial.code !== 0) {
    const failing = failedTests(trial.report);
    return `The check exited ${trial.code}${failing.length > 0 ? `, failing ${named(failing)}` : ''}.`;
  }
  return assertion !== undefined && !trial.found
    ? 'The check exited 0, but its output lacks the expected text.'
    : undefined;
}

export function artifactProblem(missing: string[]): string | undefined {
  return missing.length > 0 ? `Expected paths are missing: ${named(missing)}.` : undefined;
}
