import type { Node } from '../core/node.ts';
import { type Track, timeAt, weightAt } from './animator.ts';
import { type Curve, normalize, slerp } from './curve.ts';

/** One property of one node, and its place in a pose. */
export interface Cell {
  readonly node: Node;
  readonly property: string;
  readonly at: number;
  readonly width: number;
  readonly turns: boolean;
  /** Each curve that acts on it, with the number of its track. */
  readonly sources: { readonly curve: Curve; readonly track: number }[];
}

/** A value that is as near as this to its rest, as a share of its size, is taken never to leave it. */
const STILL = 1e-6;

/** Blends the tracks of one `Animator` into a pose: the values of its cells, end to end. */
export class Mixer {
  readonly rest: Float64Array;
  readonly pose: Float64Array;
  /** In order of layer, the additive ones last in each. */
  tracks: readonly Track[];
  readonly durations: readonly number[];
  /** Of each track, at the instant that was last set. */
  readonly times: Float64Array;
  readonly weights: Float64Array;
  readonly #sample: Float64Array;
  readonly #mean: Float64Array;

  constructor(tracks: readonly Track[], durations: readonly number[], cells: readonly Cell[]) {
    const widest = cells.reduce((most, { width }) => Math.max(most, width), 0);
    const numbers = cells.reduce((sum, { width }) => sum + width, 0);
    this.tracks = tracks;
    this.durations = durations;
    this.rest = new Float64Array(numbers);
    this.pose = new Float64Array(numbers);
    this.times = new Float64Array(tracks.length);
    this.weights = new Float64Array(tracks.length);
    this.#sample = new Float64Array(widest);
    this.#mean = new Float64Array(widest);
  }

  /** Whether any blend of the tracks could take a cell from its rest. Exporters key many nodes that never move. */
  moves({ at, width, turns, sources }: Cell): boolean {
    const rest = this.rest.subarray(at, at + width);
    return sources.some(({ curve, track }) => {
      const base = this.tracks[track].additive ? curve.start : rest;
      const slack = STILL * Math.hypot(...base.subarray(0, 4));
      const differs = (sign: number): boolean =>
        curve.hull.some((value, i) => Math.abs(value * sign - base[i % width]) > slack);
      return differs(1) && (!turns || differs(-1));
    });
  }

  setInstant(instant: number): void {
    const { tracks } = this;
    for (let i = 0; i < tracks.length; i++) {
      this.times[i] = timeAt(tracks[i], this.durations[i], instant);
      this.weights[i] = weightAt(tracks[i], instant);
    }
  }

  /** Writes a cell's value into `pose`. */
  evaluate(cell: Cell): void {
    const { at, width, sources } = cell;
    const { pose, rest, tracks, times, weights } = this;
    const sample = this.#sample;
    const mean = this.#mean;
    for (let i = at; i < at + width; i++) pose[i] = rest[i];
    let total = 0;
    for (let i = 0; i < sources.length; i++) {
      const { curve, track } = sources[i];
      const { layer, additive } = tracks[track];
      const weight = weights[track];
      if (weight > 0) {
        curve.sample(times[track], additive || total > 0 ? sample : mean, 0);
        if (additive) add(cell, pose, curve.start, sample, weight);
        else if (total > 0) mix(cell, mean, 0, sample, weight / (total + weight));
        if (!additive) total += weight;
      }
      const next = i + 1 < sources.length ? tracks[sources[i + 1].track] : null;
      if (total === 0 || (next?.layer === layer && !next.additive)) continue;
      mix(cell, pose, at, mean, total);
      total = 0;
    }
  }
}

function mix({ width, turns }: Cell, out: Float64Array, at: number, to: Float64Array, share: number): void {
  if (share >= 1) for (let i = 0; i < width; i++) out[at + i] = to[i];
  else if (turns) slerp(out, at, to, 0, share);
  else for (let i = 0; i < width; i++) out[at + i] += (to[i] - out[at + i]) * share;
}

/** Writes `a × b`, or `a⁻¹ × b` if `sign` is -1, over `out`, which may be either. */
function multiply(a: Float64Array, i: number, sign: number, b: Float64Array, out: Float64Array, at: number): void {
  const [ax, ay, az, aw] = [a[i] * sign, a[i + 1] * sign, a[i + 2] * sign, a[i + 3]];
  const [bx, by, bz, bw] = [b[0], b[1], b[2], b[3]];
  out[at] = ax * bw + aw * bx + ay * bz - az * by;
  out[at + 1] = ay * bw + aw * by + az * bx - ax * bz;
  out[at + 2] = az * bw + aw * bz + ax * by - ay * bx;
  out[at + 3] = aw * bw - ax * bx - ay * by - az * bz;
}

const NO_TURN = Float64Array.of(0, 0, 0, 1);

function add(
  { at, width, turns }: Cell,
  pose: Float64Array,
  start: Float64Array,
  now: Float64Array,
  weight: number,
): void {
  if (!turns) {
    for (let i = 0; i < width; i++) pose[at + i] += (now[i] - start[i]) * weight;
    return;
  }
  multiply(start, 0, -1, now, now, 0);
  slerp(now, 0, NO_TURN, 0, 1 - weight);
  multiply(pose, at, 1, now, pose, at);
  normalize(pose, at);
}
