// What the synths are made of.
import type { Random } from '../../core/random.ts';

export const RATE = 48000;
export const TURN = 2 * Math.PI;

export interface Patch {
  readonly random: Random;
  readonly seconds: number;
  readonly frequency: number;
}

export type Synth = (patch: Patch) => Float32Array;

export function silence(seconds: number): Float32Array {
  return new Float32Array(Math.max(1, Math.round(seconds * RATE)));
}

export const white = (random: Random): number => random.next() * 2 - 1;

/** Seconds until the next of some random events, of which there are `rate` a second. */
export const waitFor = (random: Random, rate: number): number => -Math.log(1 - random.next()) / rate;

/** A state-variable filter, which stays stable while it is retuned. */
export class Filter {
  low = 0;
  band = 0;
  #g = 0;
  #a = 0;
  #s1 = 0;
  #s2 = 0;

  constructor(frequency: number, q = Math.SQRT1_2) {
    this.tune(frequency, q);
  }

  tune(frequency: number, q = Math.SQRT1_2): void {
    this.#g = Math.tan(Math.PI * Math.min(frequency / RATE, 0.45));
    this.#a = 1 / (1 + this.#g * (this.#g + 1 / q));
  }

  run(input: number): this {
    this.band = this.#a * (this.#s1 + this.#g * (input - this.#s2));
    this.low = this.#s2 + this.#g * this.band;
    this.#s1 = 2 * this.band - this.#s1;
    this.#s2 = 2 * this.low - this.#s2;
    return this;
  }
}

/** A smooth random curve from 0 to 1, which turns about `rate` times a second and repeats after `seconds`. */
export function wander({ random, seconds }: Patch, rate: number): (sample: number) => number {
  const knots = Array.from({ length: Math.max(2, Math.round(seconds * rate)) }, () => random.next());
  const step = knots.length / (seconds * RATE);
  return (sample) => {
    const index = Math.floor(sample * step);
    const part = sample * step - index;
    const from = knots[index % knots.length];
    return from + (knots[(index + 1) % knots.length] - from) * part * part * (3 - 2 * part);
  };
}

/** A loop of noise. It runs on past its end, and that overhang is faded into the start at equal power. */
export function noiseLoop(seconds: number, next: (sample: number) => number): Float32Array {
  const out = silence(seconds);
  const overhang = Math.min(out.length >> 1, RATE >> 2);
  for (let i = 0; i < out.length; i++) out[i] = next(i);
  for (let i = 0; i < overhang; i++) {
    const angle = ((i / overhang) * Math.PI) / 2;
    out[i] = out[i] * Math.sin(angle) + next(out.length + i) * Math.cos(angle);
  }
  return out;
}

/** Adds an event to a loop. What passes the end comes in at the start. */
export function mixIn(out: Float32Array, at: number, seconds: number, next: (time: number) => number): void {
  let index = Math.round(at * RATE) % out.length;
  for (let i = 0; i < seconds * RATE; i++) {
    out[index] += next(i / RATE);
    if (++index === out.length) index = 0;
  }
}

/** As `mixIn`, for samples that are used more than once. */
export function copyIn(out: Float32Array, at: number, samples: Float32Array, level: number): void {
  let index = Math.round(at * RATE) % out.length;
  for (let i = 0; i < samples.length; i++) {
    out[index] += samples[i] * level;
    if (++index === out.length) index = 0;
  }
}

/** Adds a sine that falls by a factor of e in `decay` seconds. */
export function ring(out: Float32Array, frequency: number, level: number, decay: number): void {
  if (frequency > RATE * 0.45) return;
  const fall = Math.exp(-1 / (decay * RATE));
  const [cos, sin] = [fall * Math.cos((TURN * frequency) / RATE), fall * Math.sin((TURN * frequency) / RATE)];
  const end = Math.min(out.length, 14 * decay * RATE);
  for (let i = 0, x = level, y = 0; i < end; i++) {
    out[i] += y;
    const turned = x * cos - y * sin;
    y = x * sin + y * cos;
    x = turned;
  }
}

/** Ends a sound at nothing. */
export function fadeOut(out: Float32Array): Float32Array {
  const length = Math.ceil(out.length / 4);
  for (let i = 0; i < length; i++) out[out.length - 1 - i] *= Math.sin(((i / length) * Math.PI) / 2) ** 2;
  return out;
}

/** Takes away the mean. */
export function centred(out: Float32Array): Float32Array {
  let sum = 0;
  for (let i = 0; i < out.length; i++) sum += out[i];
  for (let i = 0; i < out.length; i++) out[i] -= sum / out.length;
  return out;
}

export function withPeak(out: Float32Array, peak: number): Float32Array {
  let most = 1e-9;
  for (let i = 0; i < out.length; i++) most = Math.max(most, Math.abs(out[i]));
  for (let i = 0; i < out.length; i++) out[i] *= peak / most;
  return out;
}
