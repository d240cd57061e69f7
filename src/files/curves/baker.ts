import { type Faults, quote } from '../faults.ts';
import { LARGEST_COORDINATE } from '../limits.ts';
import type { ChannelData, ClipData } from '../model-data.ts';
import type { Curve } from './curve.ts';
import { POSE_SIZE, type Target } from './pose.ts';
import { type Column, Samples, strayOf } from './samples.ts';

/** Some properties, as a function of some curves. */
export interface Motion {
  curves: readonly Curve[];
  targets: readonly Target[];
  /** Writes the targets' values end to end. */
  sample(time: number, out: Float64Array): void;
  /** For curves that mean nothing between their keys, as a matrix's entries do. */
  onlyKeys?: boolean;
}

/** Keys no further apart were made for each frame. Between them, Euler angles may flip where quaternions do not. */
const FRAME = 1 / 23;
const SHORTEST_STEP = 1 / 240;
/** Where a span is tried: off the middle, where an S crosses its chord, and at no fraction that whole turns could hide in. */
const PROBES = [0.2137, 0.5318, 0.7863];
/** Of a quaternion's parts: about 0.02 degrees. */
const TURN_TOLERANCE = 1.5e-4;
const SHARE_OF_RANGE = 3e-4;
const MOST_METRES = 2e-4;
/** What single precision in the file leaves in doubt. */
const NOISE = 3e-7;

/** Turns curves of any kind into linear channels with as few keys as stay true to them. */
export class Baker {
  readonly #faults: Faults;
  readonly #metres: number;
  #taken = 0;
  #place: string | undefined;

  /** `metres` is the length of the file's unit. */
  constructor(faults: Faults, metres: number) {
    this.#faults = faults;
    this.#metres = metres;
  }

  /** The clip's time 0 is the curves' `start`. */
  clip(name: string, start: number, end: number, motions: readonly Motion[]): ClipData {
    this.#place = `animation ${quote(name)}`;
    if (!(end - start < 1e9)) throw this.#faults.malformed(this.#place, `it lasts ${end - start} seconds`);
    const duration = Math.max(0, end - start);
    return { name, duration, channels: motions.flatMap((motion) => this.#channels(motion, start, start + duration)) };
  }

  /** Counts work against the limit. */
  spend(samples: number): void {
    this.#taken += samples;
    this.#faults.limit('samples', this.#taken, this.#place);
  }

  #channels(motion: Motion, start: number, end: number): ChannelData[] {
    const { targets } = motion;
    let width = 0;
    const columns = targets.map(({ property, rest }): Column => {
      width += rest.length;
      return { offset: 1 + width - rest.length, width: rest.length, isRotation: property === 'rotation' };
    });
    const cost = Math.max(width, motion.curves.length);
    const values = new Float64Array(width);
    const take = (time: number, row: Float64Array = new Float64Array(width + 1)): Float64Array => {
      this.spend(cost);
      motion.sample(time, values);
      row[0] = time;
      for (let i = 0; i < width; i++) {
        if (!(Math.abs(values[i]) <= LARGEST_COORDINATE))
          throw this.#faults.malformed(this.#place, `it reaches the value ${values[i]}`);
        row[i + 1] = values[i];
      }
      return row;
    };
    const times = this.#cornersOf(motion.curves, start, end);
    this.#faults.limit('samples', this.#taken + times.length * cost, this.#place);
    let samples = new Samples(width, times.length);
    const row = new Float64Array(width + 1);
    for (const time of times) samples.push(take(time, row));
    const tolerances = () => columns.map((column, i) => this.#tolerance(samples, column, targets[i].property));
    if (!motion.onlyKeys) samples = refined(samples, columns, tolerances(), take);
    return tolerances().flatMap((tolerance, i) => this.#thinned(samples, columns[i], tolerance, targets[i], start));
  }

  /** In rising order, and distinct in single precision. */
  #cornersOf(curves: readonly Curve[], start: number, end: number): number[] {
    const all = [start, end];
    const tell = (time: number) => {
      if (time > start && time < end) all.push(time);
    };
    for (const [i, curve] of curves.entries()) {
      const keys = curve.keysOver(start, end);
      // Each key that a repeat adds will cost a row of samples, which is best known before they are listed.
      this.spend(keys + (keys - curve.times.length) * POSE_SIZE);
      if (i === 0 || !curve.bendsWith(curves[i - 1])) curve.corners(start, end, tell);
    }
    const times: number[] = [];
    let latest = -1;
    for (const time of new Float64Array(all).sort()) {
      const stored = Math.fround(time - start);
      // Of times that round alike the last is kept, since it lies after any jump there.
      times[stored - latest < 1e-7 ? times.length - 1 : times.length] = time;
      latest = stored;
    }
    return times;
  }

  #tolerance(samples: Samples, column: Column, property: string): number {
    if (column.isRotation) return TURN_TOLERANCE;
    const { range, size } = samples.extent(column);
    const most = property === 'position' ? MOST_METRES / this.#metres : Infinity;
    const noise = property === 'position' ? Math.min(most, size * NOISE) : size * NOISE * 30;
    return Math.max(Math.min(range * SHARE_OF_RANGE, most), noise, 1e-12);
  }

  #thinned(samples: Samples, column: Column, tolerance: number, target: Target, start: number): ChannelData[] {
    const { data, stride } = samples;
    const { offset, width, isRotation } = column;
    const { nodes, property, rest } = target;
    if (isRotation) samples.alignRotations(column);
    const isStill = samples.extent(column).range <= tolerance;
    const isAtRest = (sign: number) =>
      data.subarray(offset, offset + width).every((value, i) => Math.abs(value * sign - rest[i]) <= tolerance);
    if (isStill && (isAtRest(1) || (isRotation && isAtRest(-1)))) return [];
    const rows = isStill ? [0] : samples.needed(column, tolerance);
    this.spend(rows.length * width * (nodes.length - 1));
    const times = new Float32Array(rows.length);
    const values = new Float64Array(rows.length * width);
    for (let key = 0; key < rows.length; key++) {
      times[key] = data[rows[key] * stride] - start;
      for (let i = 0; i < width; i++) values[key * width + i] = data[rows[key] * stride + offset + i];
    }
    return nodes.map((node) => ({ node, property, interpolation: 'linear', times, values }));
  }
}

/** Halves each span until interpolation follows the motion through it. */
function refined(
  coarse: Samples,
  columns: Column[],
  tolerances: number[],
  take: (time: number, row?: Float64Array) => Float64Array,
): Samples {
  const { data, stride, count } = coarse;
  const fine = new Samples(stride - 1, count);
  const probe = new Float64Array(stride);
  const strays = (from: Float64Array, to: Float64Array, share: number): boolean => {
    take(from[0] + (to[0] - from[0]) * share, probe);
    return columns.some((column, i) => strayOf(column, from, 0, to, 0, probe, 0) > tolerances[i]);
  };
  const fill = (from: Float64Array, to: Float64Array): void => {
    const isShort = to[0] - from[0] < Math.max(SHORTEST_STEP, Math.abs(to[0]) * 1e-6) * 2;
    if (isShort || !PROBES.some((share) => strays(from, to, share))) return;
    const middle = take((from[0] + to[0]) / 2);
    fill(from, middle);
    fine.push(middle);
    fill(middle, to);
  };
  for (let at = 0; at < count * stride; at += stride) {
    const row = data.subarray(at, at + stride);
    if (data[at] - data[at - stride] > FRAME) fill(data.subarray(at - stride, at), row);
    fine.push(row);
  }
  return fine;
}
