import { POSE } from '../poses.ts';
import { RATE } from '../wire.ts';

/** In milliseconds. After a longer gap between samples, the thing stood still. */
const LONGEST_GAP = 400;
const MARGIN = 12;
/** Playback runs up to this much fast or slow to keep its distance, and skips if it is farther out than `LOST`. */
const [SLEW, LOST] = [0.2, 500];
const MOST_SAMPLES = 40;

interface Sample {
  readonly time: number;
  readonly values: Float64Array;
  readonly jumps: boolean;
}

/** Plays back streamed poses, just late enough to have the next one at hand. */
export class Track {
  /** Whether all that it has heard has been read. */
  isOver = true;
  readonly #poses: number;
  #samples: Sample[] = [];
  #delay = 0;
  #playhead = -Infinity;
  #readAt = 0;

  /** A sample starts with that many poses. Its other numbers are interpolated too, but for the last of them. */
  constructor(poses: number) {
    this.#poses = poses;
  }

  get last(): Float64Array | undefined {
    return this.#samples.at(-1)?.values;
  }

  /** `now` and `taken` are on the server's wall clock. It keeps `values`. */
  add(values: Float64Array, taken: number, now: number, jumps = false): void {
    const last = this.#samples.at(-1);
    const time = Math.max(Math.min(taken, now), (last?.time ?? -Infinity) + 1);
    this.isOver = false;
    const rested = !last || time - last.time > LONGEST_GAP;
    if (last && rested) this.#samples.push({ ...last, time: time - 1000 / RATE, jumps: false });
    // Of a rotation's two quaternions, it takes the nearer.
    for (let at = 3; last && at < this.#poses * POSE; at += POSE) {
      let dot = 0;
      for (let i = at; i < at + 4; i++) dot += values[i] * last.values[i];
      for (let i = at; i < at + 4 && dot < 0; i++) values[i] = -values[i];
    }
    const needed = Math.min(now - time, 1000) + (rested ? 1000 / RATE : time - last.time) + MARGIN;
    this.#delay = rested ? needed : Math.max(needed, this.#delay + (needed - this.#delay) / 16);
    if (rested && (!last || this.#playhead >= last.time)) [this.#playhead, this.#readAt] = [now - needed, now];
    if (this.#samples.push({ time, values, jumps }) > MOST_SAMPLES) this.#samples.shift();
  }

  read(now: number, out: Float64Array): void {
    const samples = this.#samples;
    const passed = Math.max(0, now - this.#readAt);
    const error = now - this.#delay - (this.#playhead + passed);
    this.#playhead +=
      passed + (Math.abs(error) > LOST ? error : Math.min(Math.max(error, -SLEW * passed), SLEW * passed));
    this.#readAt = now;
    while (samples.length > 1 && samples[1].time <= this.#playhead) samples.shift();
    const [from, to] = samples;
    this.isOver = !to;
    out.set(from.values);
    if (!to || to.jumps || this.#playhead <= from.time) return;
    const share = (this.#playhead - from.time) / (to.time - from.time);
    const blended = Math.max(this.#poses * POSE, out.length - 1);
    for (let i = 0; i < blended; i++) out[i] += (to.values[i] - out[i]) * share;
    for (let at = 3; at < this.#poses * POSE; at += POSE) {
      const length = Math.hypot(out[at], out[at + 1], out[at + 2], out[at + 3]);
      for (let i = at; i < at + 4; i++) out[i] /= length;
    }
  }
}
