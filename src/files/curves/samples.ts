/** One property's numbers within each row of samples. */
export interface Column {
  offset: number;
  width: number;
  isRotation: boolean;
}

/** Rows of numbers over time, each with its time in front. */
export class Samples {
  count = 0;
  data: Float64Array;
  readonly stride: number;

  constructor(width: number, expected: number) {
    this.stride = width + 1;
    this.data = new Float64Array(this.stride * expected);
  }

  push(row: Float64Array): void {
    if ((this.count + 1) * this.stride > this.data.length) {
      const old = this.data;
      this.data = new Float64Array(old.length * 2 + this.stride);
      this.data.set(old);
    }
    const at = this.count++ * this.stride;
    for (let i = 0; i < this.stride; i++) this.data[at + i] = row[i];
  }

  /** The widest range of any of a column's numbers, and the largest size. */
  extent({ offset, width }: Column): { range: number; size: number } {
    const { data, stride, count } = this;
    let [range, size] = [0, 0];
    for (let i = offset; i < offset + width; i++) {
      let [low, high] = [Infinity, -Infinity];
      for (let at = i; at < count * stride; at += stride) {
        low = Math.min(low, data[at]);
        high = Math.max(high, data[at]);
      }
      [range, size] = [Math.max(range, high - low), Math.max(size, high, -low)];
    }
    return { range, size };
  }

  /** Gives each quaternion the sign nearest to the one before. */
  alignRotations({ offset }: Column): void {
    const { data, stride, count } = this;
    for (let at = stride + offset; at < count * stride; at += stride) {
      if (dot(data, at, data, at - stride) < 0) for (let i = at; i < at + 4; i++) data[i] = -data[i];
    }
  }

  /** The rows without which a column would stray by more than the tolerance: Douglas and Peucker's method. */
  needed(column: Column, tolerance: number): number[] {
    const { data, stride, count } = this;
    const kept = [0];
    const split = (first: number, last: number): void => {
      let [worst, at] = [tolerance, -1];
      for (let row = first + 1; row < last; row++) {
        const error = strayOf(column, data, first * stride, data, last * stride, data, row * stride);
        if (error > worst) [worst, at] = [error, row];
      }
      if (at < 0) kept.push(last);
      else {
        // The middle bounds the work where nearly every row is needed, or a whole turn lies between the ends.
        if (worst === Infinity || Math.min(at - first, last - at) * 8 < last - first) at = (first + last) >> 1;
        split(first, at);
        split(at, last);
      }
    };
    // In captured motion most rows stray from even their neighbours, which settles them at once.
    for (let row = 1; row < count; row++) {
      const at = row * stride;
      if (row + 1 === count || strayOf(column, data, at - stride, data, at + stride, data, at) > tolerance)
        split(kept[kept.length - 1], row);
    }
    return kept;
  }
}

function dot(a: Float64Array, i: number, b: Float64Array, j: number): number {
  return a[i] * b[j] + a[i + 1] * b[j + 1] + a[i + 2] * b[j + 2] + a[i + 3] * b[j + 3];
}

/** Half the widest turn between two keys, as a cosine. Past it, the way round is in doubt. */
const WIDEST_TURN = Math.cos(Math.PI / 3);

/** How far a row lies from what interpolating two others gives at its time. Each is an array and where it starts. */
export function strayOf(
  { offset, width, isRotation }: Column,
  from: Float64Array,
  a: number,
  to: Float64Array,
  b: number,
  row: Float64Array,
  at: number,
): number {
  let late = (row[at] - from[a]) / (to[b] - from[a]);
  let early = 1 - late;
  let sign = 1;
  if (isRotation) {
    const cosine = dot(from, a + offset, to, b + offset);
    if (Math.abs(cosine) < WIDEST_TURN) return Infinity;
    if (Math.abs(cosine) < 1 - 1e-6) {
      const angle = Math.acos(Math.abs(cosine));
      const sine = Math.sqrt(1 - cosine * cosine);
      early = Math.sin(early * angle) / sine;
      late = Math.sin(late * angle) / sine;
    }
    if (cosine < 0) late = -late;
    if (dot(from, a + offset, row, at + offset) < 0) sign = -1;
  }
  let error = 0;
  for (let i = offset; i < offset + width; i++)
    error = Math.max(error, Math.abs(from[a + i] * early + to[b + i] * late - row[at + i] * sign));
  return error;
}
