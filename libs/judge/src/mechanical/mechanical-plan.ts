import { cached, type Files } from '../files';
import { detectCommands } from './detect-commands';
import { MECHANICAL_FILE, readMechanicalFile, STEP_NAMES, type StepName } from './mechanical-file';

export interface MechanicalPlan {
  steps: { name: StepName; command: string }[];
  timeoutSeconds: number;
  /** A fraction, as `parseCoverage` gives. */
  coverageThreshold: number;
  source: 'file' | 'detected';
}

/** The steps of the mechanical stage: the base's own file if it has one, else its manifests. */
export async function mechanicalPlan(base: Files): Promise<MechanicalPlan> {
  const tree = cached(base);
  const text = await tree.read(MECHANICAL_FILE);
  const file = text === undefined ? undefined : readMechanicalFile(text);
  // A file that only sets the timeout or the threshold must not turn the whole stage off.
  const listed = file && STEP_NAMES.some((name) => file[name] !== undefined) ? file : undefined;
  const commands = listed ?? (await detectCommands(tree));
  const threshold = file?.coverage_threshold ?? 0.7;
  return {
    steps: STEP_NAMES.flatMap((name) => {
      const command = commands[name]?.trim();
      return command ? [{ name, command }] : [];
    }),
    timeoutSeconds: file?.timeout ?? 600,
    coverageThreshold: threshold > 1 ? threshold / 100 : threshold,
    source: listed ? 'file' : 'detected',
  };
}
