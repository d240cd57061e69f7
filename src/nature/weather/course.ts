// A `Weather` through time. What builds up is summed over fixed knots, so no answer depends on what was asked before.
import { MathUtils } from 'three';
import type { Vec2 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { Random } from '../../core/random.ts';
import type { WeatherSource, WeatherState } from '../../scene/weather.ts';
import { type AirState, airOf, between, PRESETS, turnTowards } from './air.ts';
import type { WeatherValues } from './components.ts';
import { randomOutlook } from './fronts.ts';
import { BARE, type Ground, groundAfter, MEMORY } from './ground.ts';

/** The knots within a fade, and the weather's seconds between later ones. */
const [FADE_KNOTS, KNOT] = [32, 600];
/** Sums start afresh from one to two such runs of knots ago, which is 14 times `MEMORY` or more. */
const RUN = 4096;
/** The weather's seconds by which the sea is behind the wind, and the clock's by which it is behind a fade. */
const [SEA_LAG, SEA_FADE] = [600, 30];

/** In the clock's seconds, some three centuries. Past it, steps would be lost to rounding. */
const LONGEST = 1e10;

interface Knot {
  /** The clock's seconds from `since`. */
  readonly after: number;
  readonly air: AirState;
  readonly ground: Ground;
  /** How far the air has moved, beyond where the prevailing wind would have taken it. */
  readonly stray: Vec2;
}

const velocityOf = (speed: number, direction: number): Vec2 => [
  -speed * Math.sin(direction),
  speed * Math.cos(direction),
];

export class Course implements WeatherSource {
  readonly node: Node;
  readonly values: WeatherValues;
  readonly seed: string;
  /** What all of its chances follow from. */
  readonly key: number;
  readonly #steady: AirState | null;
  readonly #prevailing: Vec2;
  readonly #since: number;
  readonly #fade: number;
  /** Never 0, so that knots are a finite time apart. */
  readonly #pace: number;
  #run = { first: -1, knots: [] as Knot[] };
  readonly #answers = new Map<number, WeatherState>();

  constructor(node: Node, values: WeatherValues, seed: string) {
    const { preset, climate } = values;
    this.node = node;
    this.values = values;
    this.seed = seed;
    this.key = new Random(`${seed}/weather/${values.seed}`).int(0, 2 ** 31);
    this.#steady = preset === 'random' ? null : airOf(PRESETS[preset], values);
    const { windSpeed, windDirection } = this.#steady ?? climate;
    this.#prevailing = velocityOf(values.windSpeed ?? windSpeed, values.windDirection ?? windDirection);
    this.#since = MathUtils.clamp(values.since, -LONGEST, LONGEST);
    this.#fade = values.from ? values.fade : 0;
    this.#pace = Math.max(values.timeScale, 1e-9);
  }

  #after(time: number): number {
    return MathUtils.clamp(time - this.#since, 0, LONGEST);
  }

  /** The weather's own seconds, through all changes. */
  ageAt(time: number): number {
    return (this.values.from?.age ?? 0) + this.#after(time) * this.values.timeScale;
  }

  /** The clock's time at which the first of its weathers began. */
  get began(): number {
    return this.#since - (this.values.from?.elapsed ?? 0);
  }

  /** The stretch of time around an instant that the air changes little in. */
  spanAt(time: number): Vec2 {
    const [after, fade, since] = [this.#after(time), this.#fade, this.#since];
    const [start, length] =
      after < fade
        ? [0, Math.max(fade / Math.ceil(Math.min(10 * fade, 400)), 0.01)]
        : [fade, this.#steady ? 64 : MathUtils.clamp(8 / this.#pace, 0.1, 8)];
    const first = since + start + Math.floor((after - start) / length) * length;
    return [first, first + length];
  }

  #aimedAt(after: number, lag = 0): AirState {
    const { values } = this;
    const age = (values.from?.age ?? 0) + after * values.timeScale - lag;
    return this.#steady ?? airOf(randomOutlook(values, this.key, age), values);
  }

  #airAfter(after: number): AirState {
    const [{ from }, aim] = [this.values, this.#aimedAt(after)];
    return from && after < this.#fade ? between(from, aim, after / this.#fade) : aim;
  }

  /** Before its last change, it is as that found it, so that a new storm has no past strikes. */
  airAt(time: number): AirState {
    return (time < this.#since && this.values.from) || this.#airAfter(this.#after(time));
  }

  #timeOf(knot: number): number {
    return (
      (this.#fade * Math.min(knot, FADE_KNOTS)) / FADE_KNOTS + (Math.max(0, knot - FADE_KNOTS) * KNOT) / this.#pace
    );
  }

  #advance(knot: Knot, after: number): Knot {
    const [air, seconds] = [this.#airAfter(after), after - knot.after];
    const [was, is] = [knot.air, air].map(({ windSpeed, windDirection }) => velocityOf(windSpeed, windDirection));
    // It leaks away as all else does, or the whole past would have to be summed.
    const kept = Math.exp((-seconds * this.#pace) / MEMORY);
    const stray = (axis: number): number =>
      knot.stray[axis] * kept + ((was[axis] + is[axis]) / 2 - this.#prevailing[axis]) * seconds;
    const ground = groundAfter(knot.ground, air, seconds * this.values.timeScale);
    return { after, air, ground, stray: [stray(0), stray(1)] };
  }

  #knotBefore(after: number): Knot {
    const fade = this.#fade;
    const index = Math.floor(
      after < fade ? (after / fade) * FADE_KNOTS : FADE_KNOTS + ((after - fade) * this.#pace) / KNOT,
    );
    const first = Math.max(0, Math.floor(index / RUN) - 1) * RUN;
    if (this.#run.first !== first) {
      const start = this.#timeOf(first);
      const air = this.#airAfter(start);
      const ground = (first === 0 && this.values.from) || groundAfter(BARE, air, Infinity);
      this.#run = { first, knots: [{ after: start, air, ground, stray: [0, 0] }] };
    }
    const { knots } = this.#run;
    while (first + knots.length <= index)
      knots.push(this.#advance(knots[knots.length - 1], this.#timeOf(first + knots.length)));
    return knots[index - first];
  }

  #seaWindAfter(after: number): Vec2 {
    const [{ from }, { windSpeed, windDirection }] = [this.values, this.#aimedAt(after, SEA_LAG)];
    const share = this.#fade > 0 ? MathUtils.smoothstep(after, 0, this.#fade + SEA_FADE) : 1;
    if (!from || share === 1) return velocityOf(windSpeed, windDirection);
    const [x, z] = from.seaWind;
    return velocityOf(
      MathUtils.lerp(Math.hypot(x, z), windSpeed, share),
      turnTowards(Math.atan2(-x, z), windDirection, share),
    );
  }

  at(time: number): WeatherState {
    const known = this.#answers.get(time);
    if (known) return known;
    const after = this.#after(time);
    const { air, ground, stray } = this.#advance(this.#knotBefore(after), after);
    const drift = (axis: number): number =>
      (this.values.from?.drift[axis] ?? 0) + this.#prevailing[axis] * after + stray[axis];
    const state: WeatherState = { ...air, ...ground, seaWind: this.#seaWindAfter(after), drift: [drift(0), drift(1)] };
    if (this.#answers.size >= 8) this.#answers.clear();
    this.#answers.set(time, Object.freeze(state));
    return state;
  }
}
