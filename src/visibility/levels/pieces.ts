import { areaOf } from './triangles.ts';
import type { Joined } from './vertices.ts';

/** The share of its area that a piece must keep. On average over all directions, coverage goes with area. */
const LEAST_AREA = 0.9;
/** The same, where what a piece loses is made up by enlarging it. */
const LEAST_AREA_IF_SWOLLEN = 0.3;
/** Specks may go, such as the screws of a machine, while together they are this share of the whole or less. */
const MOST_AREA_IN_SPECKS = 0.02;
/** A speck is at most this many times as long as the simplifier's error. */
const LONGEST_SPECK = 4;

/** The connected parts of a mesh. Thin and small ones are the cheapest to collapse, and a mass of them would vanish. */
export class Pieces {
  readonly count: number;
  /** Roughly how many edges have a triangle on one side only. */
  readonly borderEdges: number;
  readonly #positions: Float32Array;
  readonly #pieceOf: Uint32Array;
  readonly #areas: Float64Array;
  readonly #lengths: Float64Array;
  readonly #centres: Float32Array;
  #spareArea: number;
  readonly #givenUp: Uint8Array;

  constructor({ mesh: { positions, indices }, places }: Joined) {
    const parents = places.slice();
    const root = (start: number): number => {
      let vertex = start;
      while (parents[vertex] !== vertex) {
        parents[vertex] = parents[parents[vertex]];
        vertex = parents[vertex];
      }
      return vertex;
    };
    for (let corner = 0; corner < indices.length; corner++) {
      const [a, b] = [root(indices[corner]), root(indices[corner - (corner % 3)])];
      parents[Math.max(a, b)] = Math.min(a, b);
    }
    let count = 0;
    let placeCount = 0;
    this.#pieceOf = new Uint32Array(places.length);
    for (let vertex = 0; vertex < places.length; vertex++) {
      this.#pieceOf[vertex] = root(vertex) === vertex ? count++ : this.#pieceOf[root(vertex)];
      if (places[vertex] === vertex) placeCount++;
    }
    this.count = count;
    // Euler's formula, taking each piece for a disc.
    this.borderEdges = 2 * placeCount - indices.length / 3 - 2 * count;
    this.#positions = positions;
    this.#areas = this.#areasIn(indices);
    this.#spareArea = this.#areas.reduce((sum, area) => sum + area, 0) * MOST_AREA_IN_SPECKS;
    this.#givenUp = new Uint8Array(count);
    const lows = new Float32Array(count * 3).fill(Infinity);
    const highs = new Float32Array(count * 3).fill(-Infinity);
    for (let i = 0; i < positions.length; i++) {
      const at = this.#pieceOf[Math.floor(i / 3)] * 3 + (i % 3);
      lows[at] = Math.min(lows[at], positions[i]);
      highs[at] = Math.max(highs[at], positions[i]);
    }
    this.#centres = lows.map((low, i) => (low + highs[i]) / 2);
    this.#lengths = new Float64Array(count);
    for (const [i, low] of lows.entries()) {
      const piece = Math.floor(i / 3);
      this.#lengths[piece] = Math.max(this.#lengths[piece], highs[i] - low);
    }
  }

  /**
   * Undoes a step of simplifying for the pieces that it wore away. Returns their triangles from before it, which
   * should be left alone from now on, and the other pieces' from after it.
   */
  rescue(
    before: Uint32Array,
    after: Uint32Array,
    error: number,
    swollen: boolean,
  ): { rescued: Uint32Array; rest: Uint32Array } {
    const [had, has] = [this.#areasIn(before), this.#areasIn(after)];
    const worn = this.#givenUp.map((givenUp, piece) =>
      Number(
        !givenUp && had[piece] > 0 && has[piece] < this.#areas[piece] * (swollen ? LEAST_AREA_IF_SWOLLEN : LEAST_AREA),
      ),
    );
    const specks = worn.map((is, piece) => Number(is && this.#lengths[piece] <= error * LONGEST_SPECK));
    const speckArea = this.#areas.reduce((sum, area, piece) => sum + area * specks[piece], 0);
    if (speckArea <= this.#spareArea) {
      this.#spareArea -= speckArea;
      for (const [piece, speck] of specks.entries()) {
        this.#givenUp[piece] |= speck;
        worn[piece] &= ~speck;
      }
    }
    return {
      rescued: before.filter((vertex) => worn[this.#pieceOf[vertex]]),
      rest: after.filter((vertex) => !worn[this.#pieceOf[vertex]]),
    };
  }

  /** The vertices, with each piece that has lost area in `indices` enlarged about its middle to make up for it. */
  swell(indices: Uint32Array): { positions: Float32Array; farthest: number } {
    const growths = this.#areasIn(indices).map((area, piece) =>
      area > 0 ? Math.max(0, Math.sqrt((this.#areas[piece] * LEAST_AREA) / area) - 1) : 0,
    );
    const positions = this.#positions.map((value, i) => {
      const piece = this.#pieceOf[Math.floor(i / 3)];
      return value + (value - this.#centres[piece * 3 + (i % 3)]) * growths[piece];
    });
    return {
      positions,
      farthest: growths.reduce((most, growth, piece) => Math.max(most, (growth * this.#lengths[piece]) / 2), 0),
    };
  }

  #areasIn(indices: Uint32Array): Float64Array {
    const areas = new Float64Array(this.count);
    for (let at = 0; at < indices.length; at += 3)
      areas[this.#pieceOf[indices[at]]] += areaOf(this.#positions, indices, at);
    return areas;
  }
}
