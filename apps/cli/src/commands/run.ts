import { Refusal } from '#common';
import { withApi } from '../api';
import { note, print, printJson } from '../output';
import { checkWritable, conclude, fetchBranch, type ReportFlags } from '../runs/conclude';
import { followOwn } from '../runs/follow';
import { fromCheckout } from '../runs/from-checkout';
import { type RunFlags, submit } from '../runs/submit';

export interface RunOptions extends RunFlags, ReportFlags {
  base: string;
  detach?: boolean;
  dryRun?: boolean;
}

export async function run(seed: string, options: RunOptions): Promise<number> {
  const { detach, markdown, junit, require } = options;
  if (detach && (markdown ?? junit ?? require) !== undefined) {
    const flags = '--markdown, --junit and --require';
    throw new Refusal('invalid', `With --detach, ${flags} belong to \`proofloop wait\`.`);
  }
  await checkWritable(markdown, junit);
  const submission = await fromCheckout(options.dryRun ? 'dry-run' : 'run', seed, options);
  return withApi(async (api) => {
    const run_id = await submit(api, submission);
    if (detach) {
      if (options.json) printJson({ run_id });
      else print(run_id);
      note(`Follow it with: proofloop wait ${run_id}`);
      return 0;
    }
    const report = await followOwn(api, run_id);
    await fetchBranch(api, report, submission.checkout);
    return conclude(report, options);
  });
}
