import type { StoredBenchmark } from '#contracts';
import { gauge } from '#telemetry';

const passedGauge = gauge('benchmark_passed', 'Whether the latest result met its targets.', [
  'benchmark',
]);
const figureGauge = gauge('benchmark_figure', 'A figure of the latest result.', [
  'benchmark',
  'figure',
]);
const roundsGauge = gauge('r_run', 'A cell of the latest R-run table.', [
  'kind',
  'measure',
  'side',
]);

export function showBenchmarks(latest: StoredBenchmark[]): void {
  for (const each of [passedGauge, figureGauge, roundsGauge]) each.reset();
  for (const { benchmark, passed, figures } of latest) {
    passedGauge.set({ benchmark }, Number(passed));
    for (const [figure, value] of Object.entries(figures)) {
      figureGauge.set({ benchmark, figure }, value);
      const [kind, measure, side] = figure.split('.');
      if (benchmark === 'r-run' && side) roundsGauge.set({ kind, measure, side }, value);
    }
  }
}
