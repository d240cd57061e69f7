import type { Frame } from './frames.ts';
import { firstAfter, type Run } from './run.ts';
import { Tally } from './tally.ts';

/** A place in a run. */
export class Reel {
  tally: Tally;
  /** The latest that `tally` has. */
  frame: Frame;
  readonly #run: Run;
  /** Of the next frame. */
  #block = 0;
  #index = 0;

  constructor(run: Run) {
    this.#run = run;
    this.tally = new Tally(run.base);
    this.frame = run.start;
  }

  get next(): Frame | undefined {
    const block = this.#run.blocks[this.#block];
    return block && this.#run.framesOf(block)[this.#index];
  }

  /** Goes to the last frame that is not after `time`: from here, or from the key before it. */
  windTo(time: number): void {
    const run = this.#run;
    const key = run.keys[firstAfter(run.keys, time) - 1];
    if (time < this.frame.time || (key && key.next > this.#block + 1)) {
      const [frame, tally] = [key ? run.framesOf(key)[0] : run.start, new Tally(run.base)];
      this.tally = key ? run.within(key, () => tally.fold(frame)) : tally;
      [this.frame, this.#block, this.#index] = [frame, key?.next ?? 0, 0];
    }
    for (let { next } = this; next && next.time <= time; { next } = this) {
      const [block, frame] = [run.blocks[this.#block], next];
      run.within(block, () => this.tally.fold(frame));
      this.frame = frame;
      if (++this.#index === run.framesOf(block).length) [this.#block, this.#index] = [this.#block + 1, 0];
    }
  }
}
