export interface BenchOptions {
  only?: string;
  quick?: boolean;
  seconds?: number;
  jobs: number;
}

export interface BenchResult {
  passed: boolean;
  text: string;
  /** What `--json` prints. */
  figures: Record<string, unknown>;
}

export type Benchmark = (options: BenchOptions) => Promise<BenchResult>;
