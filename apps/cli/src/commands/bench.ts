import { Refusal } from '#common';
import type { Benchmark, BenchOptions } from '../bench/benchmark';
import { type JsonOption, print, printJson } from '../output';

const BENCHMARKS = new Map<string, () => Promise<Benchmark>>([
  ['trust', async () => (await import('../bench/trust/trust.js')).trust],
  ['concurrency', async () => (await import('../bench/concurrency/concurrency.js')).concurrency],
  ['overhead', async () => (await import('../bench/overhead/overhead.js')).overhead],
  ['routing', async () => (await import('../bench/routing/routing.js')).routing],
]);

export async function bench(name: string, options: BenchOptions & JsonOption): Promise<number> {
  const load = BENCHMARKS.get(name);
  if (!load) {
    const known = [...BENCHMARKS.keys()].join(', ');
    throw new Refusal('invalid', `There is no benchmark "${name}". Choose from: ${known}.`);
  }
  const benchmark = await load();
  const started = Date.now();
  const { passed, text, figures } = await benchmark(options);
  const seconds = Math.round((Date.now() - started) / 1000);
  if (options.json) printJson({ benchmark: name, passed, seconds, ...figures });
  else print(`${text}\nIt took ${seconds} s.`);
  return passed ? 0 : 1;
}
