import { oneLine, Refusal } from '#common';
import type { Generation } from '#contracts';
import { evolutionLines, wrapped } from '#report';
import { command, generationsOf, withApi } from '../api';
import { type JsonOption, print, printJson } from '../output';
import { fetchBranch } from '../runs/conclude';
import { destinationFor } from '../runs/destination';
import { type LaunchFlags, refuseBadLaunch, seeThrough } from '../runs/launch';

function linesOf(generation: Generation): string[] {
  const { run_id, outcome, reason, seed_id, commit, lineage } = generation;
  const facts = [
    run_id,
    outcome ?? 'running',
    lineage.score !== undefined && `score ${lineage.score}`,
    seed_id,
    commit?.slice(0, 12),
  ];
  const story = evolutionLines({ lineage: { ...lineage, parent_run: null, next_run: null } });
  return [
    `Generation ${lineage.generation}  ${facts.filter(Boolean).join('  ')}`,
    ...[reason, ...story].filter(Boolean).map((line) => `  ${oneLine(line)}`),
  ];
}

export function lineage(run: string, { json }: JsonOption): Promise<number> {
  return withApi(async (api) => {
    const generations = await generationsOf(api, run);
    if (json) printJson({ generations });
    else
      print(
        wrapped(
          generations.map((each) => linesOf(each).join('\n')).join('\n\n'),
          process.stdout.columns,
        ),
      );
    return 0;
  });
}

export async function evolve(
  run: string,
  options: LaunchFlags & { repo?: string; generations?: number },
): Promise<number> {
  await refuseBadLaunch(options);
  const destination = await destinationFor(options.repo);
  return withApi(async (api) => {
    const next = await command(api, run, 'evolve', { generations: options.generations });
    return seeThrough(api, next.run_id, options, destination(next.repository));
  });
}

export async function rewind(
  run: string,
  options: JsonOption & { repo?: string; to?: number },
): Promise<number> {
  const destination = await destinationFor(options.repo);
  return withApi(async (api) => {
    const generations = await generationsOf(api, run);
    const target = generations.find(({ run_id, lineage: { generation, discarded } }) =>
      options.to === undefined ? run_id === run : generation === options.to && !discarded,
    );
    if (!target)
      throw new Refusal(
        'not-found',
        `The lineage of ${run} has no generation ${options.to ?? ''}.`,
      );
    const report = await command(api, target.run_id, 'rewind', {});
    const checkout = destination(report.repository);
    const commits = generations.flatMap(({ commit }) => commit ?? []);
    const branch = generations.find((each) => each.branch)?.branch;
    // A generation that landed nothing left the code as the base has it.
    if (report.commit) await fetchBranch(api, report, checkout);
    else if (branch) await checkout?.point(branch, report.base.commit, commits);
    if (options.json) printJson(report);
    else
      print(
        `Back at generation ${report.lineage.generation}, with its Seed and its code. Go on with: proofloop evolve ${report.run_id}`,
      );
    return 0;
  });
}
