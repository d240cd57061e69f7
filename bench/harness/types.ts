export interface BenchOptions {
  /** A size that only shows that the benchmark still works. */
  tiny: boolean;
  /** The engines to run, or null for all. */
  only: string[] | null;
  /** Print our engine's hottest functions. */
  profile: boolean;
  /** Writes a line of progress to stderr. */
  log(line: string): void;
}

/** Holds when `ratio` is at least `needed`. The ratio is null when one of its engines did not run. */
export interface Target {
  label: string;
  ratio: number | null;
  needed: number;
}

export interface BenchResult {
  figures: Record<string, unknown>;
  /** For people; the first row is the header. */
  table: string[][];
  targets: Target[];
}

/** The default export of `bench/NAME/index.ts`. It throws if an engine breaks. */
export type Benchmark = (options: BenchOptions) => Promise<BenchResult>;
