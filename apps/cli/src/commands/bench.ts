import { Refusal } from '#common';
import type { Benchmark, BenchOptions } from '../bench/benchmark';
import { concurrency } from '../bench/concurrency/concurrency';
import { trust } from '../bench/trust/trust';
import { type JsonOption, print, printJson } from '../output';

const BENCHMARKS = new Map<string, Benchmark>([
  ['trust', trust],
  ['concurrency', concurrency],
]);

export async function bench(name: string, options: BenchOptions & JsonOption): Promise<number> {
  const benchmark = BENCHMARKS.get(name);
  if (!benchmark) {
    const known = [...BENCHMARKS.keys()].join(', ');
    throw new Refusal('invalid', `There is no benchmark "${name}". Choose from: ${known}.`);
  }
  const started = Date.now();
  const { passed, text, figures } = await benchmark(options);
  const seconds = Math.round((Date.now() - started) / 1000);
  if (options.json) printJson({ benchmark: name, passed, seconds, ...figures });
  else print(`${text}\nIt took ${seconds} s.`);
  return passed ? 0 : 1;
}
