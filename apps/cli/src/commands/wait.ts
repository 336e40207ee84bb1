import { Checkout } from '#git';
import { withApi } from '../api';
import { note } from '../output';
import { checkWritable, conclude, fetchBranch, type ReportFlags } from '../runs/conclude';
import { follow } from '../runs/follow';

/** Unless it is told where, a branch goes only to the repository that the run began in. */
async function currentIfItIs(repository: string): Promise<Checkout | undefined> {
  const checkout = await Checkout.open('.').catch(() => undefined);
  return (await checkout?.key()) === repository ? checkout : undefined;
}

export async function wait(run: string, options: ReportFlags & { repo?: string }): Promise<number> {
  await checkWritable(options.markdown, options.junit);
  const named = options.repo === undefined ? undefined : await Checkout.open(options.repo);
  return withApi(async (api) => {
    const report = await follow(api, run);
    const checkout = named ?? (await currentIfItIs(report.repository));
    if (checkout) await fetchBranch(api, report, checkout);
    else if (report.branch)
      note(`The run began in another repository, so its branch was not fetched. Add --repo DIR.`);
    return conclude(report, options);
  });
}
