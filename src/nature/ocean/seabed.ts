import type { PlacedTerrain } from '../terrain/lands.ts';

/** Metres between the soundings that waves go by. */
export const SOUNDING = 4;
/** Soundings along a side of a block. */
export const BLOCK = 16;
/** Depths are held within these. With no land it is the deepest. */
export const [SHALLOWEST, DEEPEST] = [-6, 400];
const MOST_BLOCKS = 4096;

/** The depth of a sea over upright terrains, on a grid that is fixed in the world, so that shaders can hold the same. */
export class Seabed {
  readonly terrains: readonly PlacedTerrain[];
  readonly level: number;
  readonly #blocks = new Map<number, Float32Array>();

  constructor(terrains: readonly PlacedTerrain[], level: number) {
    this.terrains = terrains;
    this.level = level;
  }

  /** At the very place. */
  sound(x: number, z: number): number {
    let depth = DEEPEST;
    for (const { land, inverse, matrix } of this.terrains) {
      const [to, from] = [inverse.elements, matrix.elements];
      const height = land.heights.heightAt(to[0] * x + to[8] * z + to[12], to[2] * x + to[10] * z + to[14]);
      if (height !== null) depth = Math.min(depth, this.level - height * from[5] - from[13]);
    }
    return Math.max(depth, SHALLOWEST);
  }

  /** Between the soundings. */
  depthAt(x: number, z: number): number {
    const [column, row] = [Math.floor(x / SOUNDING), Math.floor(z / SOUNDING)];
    const [u, v] = [x / SOUNDING - column, z / SOUNDING - row];
    const [across, down] = [Math.floor(column / BLOCK), Math.floor(row / BLOCK)];
    const block = this.#block(across, down);
    const at = (row - down * BLOCK) * (BLOCK + 1) + column - across * BLOCK;
    const north = block[at] + (block[at + 1] - block[at]) * u;
    const south = block[at + BLOCK + 1] + (block[at + BLOCK + 2] - block[at + BLOCK + 1]) * u;
    return north + (south - north) * v;
  }

  #block(across: number, down: number): Float32Array {
    const key = across * 2 ** 26 + down;
    let block = this.#blocks.get(key);
    if (block) return block;
    block = new Float32Array((BLOCK + 1) ** 2).map((_, at) =>
      this.sound(
        (across * BLOCK + (at % (BLOCK + 1))) * SOUNDING,
        (down * BLOCK + Math.floor(at / (BLOCK + 1))) * SOUNDING,
      ),
    );
    if (this.#blocks.size >= MOST_BLOCKS) this.#blocks.clear();
    this.#blocks.set(key, block);
    return block;
  }
}
