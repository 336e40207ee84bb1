import type { RunRequest, RunSpec, TaskType } from '#contracts';

/** An audit is a `verify` of the base itself, so nothing in its run can start an agent or make a branch. */
export function pathOf(
  { mode, base, head, task_type: chosen }: RunRequest & Pick<RunSpec, 'base'>,
  declared: TaskType = 'feature',
): Pick<RunSpec, 'mode' | 'head' | 'task_type'> & { isAudit: boolean } {
  const task_type = chosen ?? declared;
  const isAudit = task_type === 'security-audit' && (mode === 'run' || mode === 'verify');
  return isAudit && mode === 'run'
    ? { mode: 'verify', head: base, task_type, isAudit }
    : { mode, head, task_type, isAudit };
}
