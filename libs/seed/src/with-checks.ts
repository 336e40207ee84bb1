import { stringify } from 'yaml';
import { readSeed } from './read-seed';
import type { Criterion } from './seed';

export interface AddedCheck {
  criterion: string;
  command: string;
  files: Record<string, string>;
  note: string;
}

function unlessEmpty<T extends object>(value: T): T | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

function written({ check, extra, ...criterion }: Criterion, added?: AddedCheck): object {
  const { expected_artifacts: labels, verify_exemption_reason: exemption, ...rest } = extra;
  // The user's own command is kept whole, in a subshell so that its `exit` or `cd` ends there.
  const both = added && check.command && `(\n${check.command}\n) && ${added.command}`;
  return {
    id: criterion.id,
    description: criterion.description,
    depends_on: unlessEmpty(criterion.dependsOn),
    writes: unlessEmpty(criterion.writes),
    concurrency_group: criterion.concurrencyGroup,
    model: criterion.model,
    invariant: criterion.invariant || undefined,
    may_change: unlessEmpty(criterion.mayChange),
    ...rest,
    deliverables: labels ?? rest.deliverables,
    verify_exemption_reason: added ? undefined : exemption,
    ...(added && { checked_interface: added.note }),
    verify_command: both ?? added?.command ?? check.command,
    output_assertion: check.assertion,
    expected_artifacts: unlessEmpty(check.artifacts),
    timeout_seconds: check.timeoutSeconds,
    verify_files: unlessEmpty({ ...check.files, ...added?.files }),
  };
}

/** The Seed as plain YAML, with checks added to its criteria. Comments and layout are not kept. */
export function withChecks(bytes: Uint8Array, name: string, checks: AddedCheck[]): string {
  const { goal, constraints, setup, protectedPaths, criteria, commands, extra } = readSeed(
    bytes,
    name,
  );
  const seed = {
    goal,
    constraints: unlessEmpty(constraints),
    setup,
    protected_paths: unlessEmpty(protectedPaths),
    acceptance_criteria: criteria.map((criterion) =>
      written(
        criterion,
        checks.find((check) => check.criterion === criterion.id),
      ),
    ),
    verify: unlessEmpty(commands),
    ...extra,
  };
  return stringify(seed, { lineWidth: 0, aliasDuplicateObjects: false });
}
