import { DataTexture, LinearFilter, MathUtils } from 'three/webgpu';
import { Random } from '../../../core/random.ts';
import { WRAPPING } from './slopes.ts';

export const LACE_SIDE = 256;

type Field = (u: number, v: number) => number;

/** Smooth noise about 0 that repeats, with so many humps across. */
function humps(random: Random, across: number): Field {
  const values = Float32Array.from({ length: across * across }, () => random.range(-1, 1));
  return (u, v) => {
    const [x, y] = [(u + 1) * across, (v + 1) * across];
    const [column, row] = [Math.floor(x), Math.floor(y)];
    const at = (right: number, down: number): number =>
      values[((row + down) % across) * across + ((column + right) % across)];
    const [s, t] = [MathUtils.smoothstep(x - column, 0, 1), MathUtils.smoothstep(y - row, 0, 1)];
    return MathUtils.lerp(MathUtils.lerp(at(0, 0), at(1, 0), s), MathUtils.lerp(at(0, 1), at(1, 1), s), t);
  };
}

/** The distance to the nearest of some holes of various sizes, which is greatest on the threads between them. */
function holes(random: Random, across: number): Field {
  const seeds = Float32Array.from({ length: 3 * across * across }, () => random.next());
  return (u, v) => {
    const [x, y] = [(u + 1) * across, (v + 1) * across];
    let nearest = Infinity;
    for (let row = Math.floor(y) - 1; row <= y + 1; row++)
      for (let column = Math.floor(x) - 1; column <= x + 1; column++) {
        const at = 3 * ((row % across) * across + (column % across));
        const squared = (column + seeds[at] - x) ** 2 + (row + seeds[at + 1] - y) ** 2;
        nearest = Math.min(nearest, squared * (0.6 + seeds[at + 2]));
      }
    return Math.sqrt(nearest);
  };
}

/** Each value's rank, as a byte, so that a threshold covers a known share. */
function ranked(field: Field): Uint8Array {
  const values = new Float32Array(LACE_SIDE ** 2).map((_, at) =>
    field((at % LACE_SIDE) / LACE_SIDE, Math.floor(at / LACE_SIDE) / LACE_SIDE),
  );
  const sorted = values.toSorted();
  const limits = Float32Array.from({ length: 256 }, (_, rank) => sorted[(rank * sorted.length) / 256]);
  return Uint8Array.from(values, (value) => {
    let rank = 0;
    for (let step = 128; step > 0; step >>= 1) if (value >= limits[rank + step]) rank += step;
    return rank;
  });
}

let texels: Uint8Array | undefined;

function laceTexels(): Uint8Array {
  const random = new Random('lace');
  const [warpU, warpV, broad, middle, fine] = [9, 11, 5, 13, 37].map((across) => humps(random, across));
  const [large, small] = [10, 27].map((across) => holes(random, across));
  const threads = ranked((u, v) => {
    const [x, y] = [u + 0.03 * warpU(u, v) + 0.005 * fine(u, v), v + 0.03 * warpV(u, v) + 0.005 * fine(v, u)];
    return large(x, y) + 0.55 * small(x, y) + 0.16 * middle(u, v) + 0.08 * fine(u, v);
  });
  const patches = ranked((u, v) => broad(u, v) + 0.5 * middle(v, u) + 0.22 * fine(u, v));
  return new Uint8Array(4 * LACE_SIDE ** 2).map((_, at) => (at % 4 === 0 ? threads : patches)[at >> 2]);
}

/** In red, the threads that foam thins to. In green, broad patches. */
export function laceTexture(): DataTexture {
  texels ??= laceTexels();
  const texture = new DataTexture(texels, LACE_SIDE, LACE_SIDE);
  return Object.assign(texture, { ...WRAPPING, magFilter: LinearFilter, generateMipmaps: true, needsUpdate: true });
}
