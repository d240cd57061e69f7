/** How a curve goes from one key to the next. */
export const Segment = { linear: 0, hold: 1, jump: 2, bezier: 3 } as const;

/** What a curve does outside its keys. `accumulate` repeats, each time from where the last one ended. */
export type Extension = 'constant' | 'slope' | 'repeat' | 'mirror' | 'accumulate';

/** One number over time, as authoring programs keep it. Fill in the segments after making it. */
export class Curve {
  /** Seconds, in rising order; there is at least one. */
  readonly times: Float64Array;
  readonly values: ArrayLike<number>;
  readonly segments: Uint8Array;
  before: Extension = 'constant';
  after: Extension = 'constant';
  /** For each Bézier segment and each of its two inner points, the share of the segment's time and the value. */
  #handles: Float64Array | undefined;
  #latest = 0;

  constructor(times: Float64Array, values: ArrayLike<number>) {
    this.times = times;
    this.values = values;
    this.segments = new Uint8Array(times.length);
  }

  get first(): number {
    return this.times[0];
  }

  get last(): number {
    return this.times[this.times.length - 1];
  }

  /** Shapes the segment after a key. Each share is how far its handle reaches towards the other key. */
  setHandles(key: number, leaving: number, arriving: number, leavingShare = 1 / 3, arrivingShare = 1 / 3): void {
    if (!Number.isFinite(leaving + arriving + leavingShare + arrivingShare)) return;
    this.#handles ??= new Float64Array(this.times.length * 4);
    this.#handles[key * 4] = Math.min(1, Math.max(0, leavingShare));
    this.#handles[key * 4 + 1] = leaving;
    this.#handles[key * 4 + 2] = 1 - Math.min(1, Math.max(0, arrivingShare));
    this.#handles[key * 4 + 3] = arriving;
    this.segments[key] = Segment.bezier;
  }

  /** As `setHandles`, from the change a second at each end. */
  setSlopes(key: number, leaving: number, arriving: number, leavingShare = 1 / 3, arrivingShare = 1 / 3): void {
    const span = this.times[key + 1] - this.times[key];
    const from = this.values[key] + leaving * span * leavingShare;
    this.setHandles(key, from, this.values[key + 1] - arriving * span * arrivingShare, leavingShare, arrivingShare);
  }

  at(time: number): number {
    const { first, last, values } = this;
    if (time >= first && time < last) return this.#within(time);
    const isEarly = time < first;
    const extension = isEarly ? this.before : this.after;
    const [edge, value] = isEarly ? [first, values[0]] : [last, values[values.length - 1]];
    const span = last - first;
    if (extension === 'constant' || span === 0 || time === last) return value;
    if (extension === 'slope') {
      const step = span * (isEarly ? 1e-6 : -1e-6);
      return value + ((this.#within(edge + step) - value) / step) * (time - edge);
    }
    const cycle = Math.floor((time - first) / span);
    const phase = time - first - cycle * span;
    if (extension === 'mirror' && cycle % 2 !== 0) return this.#within(last - phase);
    const gain = extension === 'accumulate' ? cycle * (values[values.length - 1] - values[0]) : 0;
    return this.#within(first + phase) + gain;
  }

  /** Whether `corners` would tell nothing that it does not for the other. */
  bendsWith(other: Curve): boolean {
    const { times, segments } = this;
    if (this.before !== 'constant' || this.after !== 'constant' || times.length !== other.times.length) return false;
    for (let key = 0; key < times.length; key++) {
      if (times[key] !== other.times[key] || segments[key] === Segment.hold || segments[key] === Segment.jump)
        return false;
    }
    return true;
  }

  /** Tells each time in a span at which the curve may bend, and each side of each jump. */
  corners(start: number, end: number, tell: (time: number) => void): void {
    const { times, values, segments, first, last } = this;
    const span = last - first;
    const [lowest, highest] = this.#cycles(start, end);
    for (let cycle = lowest; cycle <= highest; cycle++) {
      const isMirrored = cycle % 2 !== 0 && (cycle < 0 ? this.before : this.after) === 'mirror';
      for (let key = 0; key < times.length; key++) {
        const time = cycle * span + (isMirrored ? first + last - times[key] : times[key]);
        const isSeam = (key === 0 && cycle > lowest) || times[key] === times[key - 1];
        tell(time);
        if (isSeam || (segments[key - 1] === Segment.hold && values[key] !== values[key - 1])) tell(time - gapAt(time));
        if (isSeam || (segments[key] === Segment.jump && values[key] !== values[key + 1])) tell(time + gapAt(time));
      }
    }
  }

  /** How many keys `corners` goes through. */
  keysOver(start: number, end: number): number {
    const [lowest, highest] = this.#cycles(start, end);
    return (highest - lowest + 1) * this.times.length;
  }

  #cycles(start: number, end: number): [lowest: number, highest: number] {
    const { first, last } = this;
    const cycleAt = (time: number, extension: Extension) =>
      last > first && extension !== 'constant' && extension !== 'slope'
        ? Math.floor((time - first) / (last - first))
        : 0;
    return [Math.min(0, cycleAt(start, this.before)), Math.max(0, cycleAt(end, this.after))];
  }

  #within(time: number): number {
    const { times, values } = this;
    const key = this.keyBefore(time);
    if (key + 1 === times.length || time <= times[key]) return values[key];
    const share = (time - times[key]) / (times[key + 1] - times[key]);
    const segment = this.segments[key];
    if (segment === Segment.hold) return values[key];
    if (segment === Segment.jump) return values[key + 1];
    const handles = this.#handles;
    if (segment === Segment.linear || !handles) return values[key] + (values[key + 1] - values[key]) * share;
    const along = solveBezier(handles[key * 4], handles[key * 4 + 2], share);
    return bezier(values[key], handles[key * 4 + 1], handles[key * 4 + 3], values[key + 1], along);
  }

  /** The last key at or before a time, or the first. */
  keyBefore(time: number): number {
    const { times } = this;
    const next = this.#latest + 1;
    let [low, high] = times[next] <= time && time < times[next + 1] ? [next, next] : [0, times.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (times[middle] <= time) low = middle;
      else high = middle - 1;
    }
    this.#latest = low;
    return low;
  }
}

/** Whether these can be a curve's times. */
export function areRising(times: Float64Array): boolean {
  for (let i = 0; i < times.length; i++) if (!(Math.abs(times[i]) < 1e9) || times[i] < times[i - 1]) return false;
  return true;
}

/** From the first key of some curves to the last. */
export function spanOf(curves: Iterable<Curve>): [start: number, end: number] {
  let [start, end] = [Infinity, -Infinity];
  for (const { first, last } of curves) [start, end] = [Math.min(start, first), Math.max(end, last)];
  return start <= end ? [start, end] : [0, 0];
}

/** A jump takes this long, which single precision still tells apart. */
function gapAt(time: number): number {
  return Math.max(1e-4, Math.abs(time) * 1e-6);
}

function bezier(a: number, b: number, c: number, d: number, t: number): number {
  const s = 1 - t;
  return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

/** Where the Bézier through 0, `b`, `c` and 1 has a value. */
function solveBezier(b: number, c: number, value: number): number {
  if (Math.abs(b - 1 / 3) + Math.abs(c - 2 / 3) < 1e-6) return value;
  let [low, high] = [0, 1];
  for (let i = 0; i < 30; i++) {
    const middle = (low + high) / 2;
    if (bezier(0, b, c, 1, middle) < value) low = middle;
    else high = middle;
  }
  return low;
}
