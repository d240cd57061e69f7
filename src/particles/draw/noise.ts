import { chance } from '../chance.ts';

const SIDE = 128;

/** Smooth noise that repeats at each unit, so that a picture which scrolls through it loops. Values are about -1 to 1. */
export class Noise {
  readonly #values = new Float32Array(SIDE * SIDE);

  /** Each octave has twice the cells of the last. `billows` folds each, which gives rounded lumps. */
  constructor(seed: number, cells: number, octaves: number, billows = false) {
    for (let octave = 0; octave < octaves; octave++) {
      const count = cells << octave;
      const turns = Array.from({ length: count * count }, (_, cell) => chance(seed * 16 + octave, cell) * 2 * Math.PI);
      const [across, down] = [turns.map(Math.cos), turns.map(Math.sin)];
      const slope = (column: number, row: number, x: number, y: number): number => {
        const cell = (row % count) * count + (column % count);
        return across[cell] * (x - column) + down[cell] * (y - row);
      };
      for (let at = 0; at < SIDE * SIDE; at++) {
        const x = ((at % SIDE) * count) / SIDE;
        const y = (Math.floor(at / SIDE) * count) / SIDE;
        const column = Math.floor(x);
        const row = Math.floor(y);
        const u = ramp(0, 1, x - column);
        const top = blend(slope(column, row, x, y), slope(column + 1, row, x, y), u);
        const bottom = blend(slope(column, row + 1, x, y), slope(column + 1, row + 1, x, y), u);
        const value = blend(top, bottom, ramp(0, 1, y - row));
        this.#values[at] += (billows ? 2.4 * Math.abs(value) - 0.5 : 1.5 * value) * 0.55 ** octave;
      }
    }
  }

  at(u: number, v: number): number {
    const values = this.#values;
    const x = u * SIDE;
    const y = v * SIDE;
    const left = Math.floor(x) & (SIDE - 1);
    const right = (left + 1) & (SIDE - 1);
    const top = (Math.floor(y) & (SIDE - 1)) * SIDE;
    const bottom = (top + SIDE) & (SIDE * SIDE - 1);
    const across = x - Math.floor(x);
    const upper = blend(values[top + left], values[top + right], across);
    return blend(upper, blend(values[bottom + left], values[bottom + right], across), y - Math.floor(y));
  }
}

export function blend(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

/** Rises smoothly from 0 at `from` to 1 at `to`. */
export function ramp(from: number, to: number, value: number): number {
  const t = Math.min(Math.max((value - from) / (to - from), 0), 1);
  return t * t * (3 - 2 * t);
}
