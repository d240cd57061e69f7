// How long the loop's steps take, and how evenly they come.

/** Each histogram has this many bins for each doubling, from a microsecond to a second. */
const BINS_AN_OCTAVE = 16;
const BINS = 20 * BINS_AN_OCTAVE;

/** Times are in milliseconds, and rounded up by at most 5%. */
export interface LoopTiming {
  readonly steps: number;
  /** Steps a second. */
  readonly rate: number;
  /** What a step took to compute. */
  readonly median: number;
  readonly percentile99: number;
  /** The same, with the sending of its force. */
  readonly sent99: number;
  /** From one step to the next. */
  readonly gap99: number;
  readonly longestGap: number;
}

const binOf = (milliseconds: number): number =>
  Math.min(Math.ceil(Math.log2(Math.max(milliseconds * 1000, 1)) * BINS_AN_OCTAVE), BINS - 1);

export class Timing {
  /** The three histograms, and then the time that they cover. */
  readonly counts = new Float64Array(3 * BINS + 1);
  #last: number | undefined;
  #steps = 0;

  /** Returns how many steps there have been. */
  add(start: number, computed: number, sent: number): number {
    const gap = start - (this.#last ?? start);
    this.#last = start;
    this.counts[binOf(computed - start)]++;
    this.counts[2 * BINS + binOf(sent - start)]++;
    this.counts[BINS + binOf(gap)]++;
    this.counts[3 * BINS] += gap;
    return ++this.#steps;
  }
}

/** Of the steps between two copies of `Timing.counts`. */
export function timingBetween(before: readonly number[], after: readonly number[]): LoopTiming {
  const counts = after.map((count, at) => count - (before[at] ?? 0));
  const steps = counts.slice(0, BINS).reduce((sum, count) => sum + count, 0);
  const quantile = (first: number, share: number): number => {
    let bin = 0;
    for (let seen = counts[first]; seen < steps * share; seen += counts[first + bin]) bin++;
    return steps > 0 ? 2 ** (bin / BINS_AN_OCTAVE) / 1000 : 0;
  };
  return {
    steps,
    rate: steps && (1000 * steps) / counts[3 * BINS],
    median: quantile(0, 0.5),
    percentile99: quantile(0, 0.99),
    sent99: quantile(2 * BINS, 0.99),
    gap99: quantile(BINS, 0.99),
    longestGap: quantile(BINS, 1),
  };
}
