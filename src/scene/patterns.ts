// Textures that are made from a few numbers. They tile, and a world file holds just those numbers.
import { field } from '../core/fields.ts';
import { defineGenerator } from '../core/generator.ts';
import { Random } from '../core/random.ts';
import { type InputOf, Schema, type ValuesOf } from '../core/schema.ts';
import { Texture } from './texture.ts';

const fields = {
  size: field.number({ default: 256, min: 2, max: 2048, integer: true, unit: 'px' }),
  /** Cells, bricks or waves across the image. */
  repeat: field.number({ default: 4, min: 1, max: 256, integer: true }),
  /** Where the pattern is 0 and where it is 1. Without them it is plain grey levels, for a height or a mask. */
  from: field.optional(field.color()),
  to: field.optional(field.color()),
  seed: field.number({ integer: true }),
};

export type PatternOptions = InputOf<typeof fields>;
const schema = new Schema<ValuesOf<typeof fields>, PatternOptions>('pattern', fields);

const fraction = (value: number): number => value - Math.floor(value);
const clamped = (value: number): number => Math.min(Math.max(value, 0), 1);
const eased = (share: number): number => share * share * (3 - 2 * share);
const toByte = (linear: number): number =>
  255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);

/** Random numbers on a lattice that repeats after `period` cells. */
class Lattice {
  readonly #values: Float64Array;
  readonly #period: number;

  constructor(seed: number, period: number) {
    const random = new Random(seed);
    this.#values = new Float64Array(8191).map(() => random.range(0, 1));
    this.#period = period;
  }

  at(x: number, y: number, salt = 0, period = this.#period): number {
    const [column, row] = [(x + period) % period, (y + period) % period];
    return this.#values[((Math.imul(column + salt * 977, 0x9e3779b1) ^ Math.imul(row + 1, 0x85ebca6b)) >>> 0) % 8191];
  }

  noise(x: number, y: number): number {
    let sum = 0;
    for (let octave = 1; octave <= 16; octave *= 2) {
      const [u, v, period] = [x * octave, y * octave, this.#period * octave];
      const [left, top, across, down] = [Math.floor(u), Math.floor(v), eased(fraction(u)), eased(fraction(v))];
      const row = (at: number): number =>
        this.at(left, at, octave, period) * (1 - across) + this.at(left + 1, at, octave, period) * across;
      sum += (row(top) * (1 - down) + row(top + 1) * down) / octave;
    }
    return clamped((sum / (31 / 16) - 0.5) * 1.6 + 0.5);
  }

  /** How much nearer the nearest of some scattered points is than the next. */
  cells(x: number, y: number): number {
    let [first, second] = [9, 9];
    for (let i = 0; i < 9; i++) {
      const [column, row] = [Math.floor(x) + (i % 3) - 1, Math.floor(y) + Math.floor(i / 3) - 1];
      const distance = Math.hypot(
        column + 0.15 + 0.7 * this.at(column, row) - x,
        row + 0.15 + 0.7 * this.at(column, row, 1) - y,
      );
      [first, second] = [Math.min(first, distance), Math.min(second, Math.max(first, distance))];
    }
    return second - first;
  }
}

/** From 0 to 1, at a place that is counted in cells. */
const KINDS = {
  checker: (x: number, y: number) => (Math.floor(x) + Math.floor(y)) % 2,
  noise: (x: number, y: number, lattice: Lattice) => lattice.noise(x, y),
  stones: (x: number, y: number, lattice: Lattice) =>
    Math.sqrt(eased(clamped(lattice.cells(x, y) * 2.5))) * (0.75 + 0.25 * lattice.noise(x, y)),
  marble: (x: number, y: number, lattice: Lattice) =>
    Math.abs(Math.sin(Math.PI * (x + y + 2 * lattice.noise(x, y)))) ** 0.4,
  wood: (x: number, y: number, lattice: Lattice) => fraction(4 * y + 1.5 * lattice.noise(x, y)) ** 0.6,
  bricks(x: number, y: number, lattice: Lattice) {
    const course = Math.floor(2 * y);
    const along = x + (course % 2) / 2;
    const edge = Math.min(0.5 - Math.abs(fraction(along) - 0.5), (0.5 - Math.abs(fraction(2 * y) - 0.5)) / 2);
    return (
      eased(clamped((edge - 0.015) / 0.03)) *
      (0.7 + 0.18 * lattice.at(Math.floor(along), course >> 1, 2 + (course % 2)) + 0.12 * lattice.noise(x, y))
    );
  },
};
const kindField = field.choice(...(Object.keys(KINDS) as [keyof typeof KINDS]));

export const pattern = defineGenerator('pattern', (kind: keyof typeof KINDS, options: PatternOptions = {}): Texture => {
  const valueAt = KINDS[kindField.parse(kind, 'pattern')];
  const { size, repeat, from, to, seed } = schema.merge(schema.defaults, options);
  const [lattice, data] = [new Lattice(seed, repeat), new Uint8ClampedArray(size * size * 4).fill(255)];
  for (let pixel = 0; pixel < size * size; pixel++) {
    const value = valueAt(
      (((pixel % size) + 0.5) * repeat) / size,
      ((Math.floor(pixel / size) + 0.5) * repeat) / size,
      lattice,
    );
    for (let channel = 0; channel < 3; channel++) {
      const [low, high] = [from?.[channel] ?? 0, to?.[channel] ?? 1];
      data[pixel * 4 + channel] = from || to ? toByte(low + (high - low) * value) : 255 * value;
    }
  }
  return new Texture({ name: kind, pixels: { width: size, height: size, data: new Uint8Array(data.buffer) } });
});
