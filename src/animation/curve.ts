import { type Channel, widthOf } from './clip.ts';

/** Below this angle between them, a straight line from one rotation to the next is as good as an arc. */
const NEARLY_PARALLEL = 0.99999;

/** Moves the unit quaternion at `out[at]` a share of the shorter way to the one at `to[from]`. */
export function slerp(out: Float64Array, at: number, to: Float64Array, from: number, share: number): void {
  let dot = 0;
  for (let i = 0; i < 4; i++) dot += out[at + i] * to[from + i];
  const cosine = Math.abs(dot);
  let own = 1 - share;
  let other = share;
  if (cosine < NEARLY_PARALLEL) {
    const angle = Math.acos(cosine);
    own = Math.sin(own * angle);
    other = Math.sin(other * angle);
  }
  if (dot < 0) other = -other;
  for (let i = 0; i < 4; i++) out[at + i] = out[at + i] * own + to[from + i] * other;
  normalize(out, at);
}

/** A quaternion of no length becomes no turn. */
export function normalize(q: Float64Array, at: number): void {
  const length = Math.sqrt(q[at] ** 2 + q[at + 1] ** 2 + q[at + 2] ** 2 + q[at + 3] ** 2);
  if (length > 0) for (let i = at; i < at + 4; i++) q[i] /= length;
  else q[at + 3] = 1;
}

/** A channel, ready to be sampled. */
export class Curve {
  readonly node: string;
  readonly property: string;
  readonly width: number;
  /** Its values are quaternions. */
  readonly turns: boolean;
  /** Its value at time 0, which an additive track takes away. */
  readonly start: Float64Array;
  /** Points, end to end, between which all its values lie. */
  readonly hull: Float64Array;
  readonly #interpolation: Channel['interpolation'];
  readonly #times: Float32Array;
  readonly #values: Float64Array;
  #rate: number | undefined;
  #range: Float64Array | undefined;

  constructor(channel: Channel) {
    this.node = channel.node;
    this.property = channel.property;
    this.width = widthOf(channel);
    this.turns = channel.property === 'rotation';
    this.#interpolation = channel.interpolation;
    this.#times = channel.times;
    const cubic = channel.interpolation === 'cubic';
    this.#values = this.turns && !cubic ? channel.values.slice() : channel.values;
    for (let at = 0; this.turns && !cubic && at < this.#values.length; at += 4) normalize(this.#values, at);
    this.hull = cubic ? this.#controlPoints() : this.#values;
    this.start = new Float64Array(this.width);
    this.sample(0, this.start, 0);
  }

  /** Each key of a cubic curve between its two Bézier handles. */
  #controlPoints(): Float64Array {
    const [times, values, { width }] = [this.#times, this.#values, this];
    return values.map((value, i) => {
      const key = Math.floor(i / (width * 3));
      const side = (Math.floor(i / width) % 3) - 1;
      const span = (times[key + side] ?? times[key]) - times[key];
      return side === 0 ? value : values[i - side * width] + (value * span) / 3;
    });
  }

  /** The least of each of its numbers, then the greatest. */
  get range(): Float64Array {
    if (this.#range) return this.#range;
    const { hull, width, start } = this;
    const range = Float64Array.of(...start, ...start);
    for (const [i, value] of hull.entries()) {
      range[i % width] = Math.min(range[i % width], value);
      range[width + (i % width)] = Math.max(range[width + (i % width)], value);
    }
    this.#range = range;
    return range;
  }

  /** The most that it changes in a second: radians for a rotation. A step counts as if it were spread out. */
  get rate(): number {
    if (this.#rate !== undefined) return this.#rate;
    const [times, { hull, width }] = [this.#times, this];
    const points = this.#interpolation === 'cubic' ? 3 : 1;
    let most = 0;
    for (let point = (points - 1) / 2; (point + 1) * width < hull.length; point++) {
      const key = Math.floor((point - (points - 1) / 2) / points);
      let [apart, opposite] = [0, 0];
      for (let i = point * width; i < (point + 1) * width; i++) {
        apart += (hull[i + width] - hull[i]) ** 2;
        opposite += (hull[i + width] + hull[i]) ** 2;
      }
      const gap = this.turns ? 4 * Math.asin(Math.sqrt(Math.min(apart, opposite, 2)) / 2) : Math.sqrt(apart);
      const span = times[key + 1] - times[key];
      if (span > 0) most = Math.max(most, (gap * points) / span);
    }
    this.#rate = most;
    return most;
  }

  /** Before its first key and after its last it holds that key's value. */
  sample(time: number, out: Float64Array, at: number): void {
    const times = this.#times;
    const values = this.#values;
    const { width } = this;
    let key = 0;
    for (let high = times.length - 1; key < high; ) {
      const middle = (key + high + 1) >> 1;
      if (times[middle] <= time) key = middle;
      else high = middle - 1;
    }
    const between = time > times[key] && key + 1 < times.length && this.#interpolation !== 'step';
    const span = between ? times[key + 1] - times[key] : 0;
    const t = between ? (time - times[key]) / span : 0;
    const cubic = this.#interpolation === 'cubic';
    const from = cubic ? (key * 3 + 1) * width : key * width;
    for (let i = 0; i < width; i++) out[at + i] = values[from + i];
    if (between && cubic) {
      const [towards, leaving, arriving] = [t * t * (3 - 2 * t), t * (1 - t) ** 2 * span, t * t * (t - 1) * span];
      for (let i = 0, k = from; i < width; i++, k++) {
        const slopes = values[k + width] * leaving + values[k + width * 2] * arriving;
        out[at + i] += (values[k + width * 3] - values[k]) * towards + slopes;
      }
    } else if (between && this.turns) slerp(out, at, values, from + 4, t);
    else if (between) for (let i = 0; i < width; i++) out[at + i] += (values[from + width + i] - values[from + i]) * t;
    if (cubic && this.turns) normalize(out, at);
  }
}
