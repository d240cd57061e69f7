import type { Vec3 } from '../../../../core/math.ts';
import type { Faults } from '../../../../files/faults.ts';
import { checkLimit } from '../../limits.ts';
import type { PlaneProjection, WarpMesh } from '../../types.ts';

/** A warp, with the view that it was made for if its file holds that too. */
export interface MeshFile {
  warp: WarpMesh;
  projection?: PlaneProjection;
  head?: Vec3;
}

/** `aspect` is the screen's width over its height. */
export type MeshReader = (bytes: Uint8Array, faults: Faults, aspect: number) => MeshFile;

/** Gathers vertices whose places are shares of the screen, from its top left. */
export class MeshBuilder {
  readonly #positions: number[] = [];
  readonly #uvs: number[] = [];
  readonly #levels: number[] = [];
  readonly #faults: Faults;

  constructor(faults: Faults) {
    this.#faults = faults;
  }

  get count(): number {
    return this.#levels.length;
  }

  /** A vertex with a negative level, or a place that is no number, is not drawn. */
  add(x: number, y: number, u: number, v: number, level = 1): void {
    checkLimit('vertices', this.count + 1, this.#faults);
    const isPlaced = Math.abs(x) + Math.abs(y) + Math.abs(u) + Math.abs(v) < 1e6 && level < 1e6;
    this.#positions.push(isPlaced ? x : 0, isPlaced ? y : 0);
    this.#uvs.push(isPlaced ? u : 0, isPlaced ? v : 0);
    this.#levels.push(isPlaced ? level : -1);
  }

  /** Throws unless a grid of that size is possible. */
  checkGrid(columns: number, rows: number, place?: string): void {
    if (![columns, rows].every((count) => Number.isInteger(count) && count >= 2))
      throw this.#faults.malformed(place, `a grid cannot have ${columns} by ${rows} vertices`);
    checkLimit('vertices', columns * rows, this.#faults);
  }

  finish(triangles: ArrayLike<number>): WarpMesh {
    const levels = this.#levels;
    checkLimit('triangles', triangles.length / 3, this.#faults);
    const indices: number[] = [];
    for (let at = 0; at + 2 < triangles.length; at += 3) {
      const corners = [triangles[at], triangles[at + 1], triangles[at + 2]];
      if (corners.some((corner) => levels[corner] === undefined))
        throw this.#faults.malformed(`triangle ${at / 3 + 1}`, `it names a vertex that is not among the ${this.count}`);
      if (corners.every((corner) => levels[corner] >= 0) && new Set(corners).size === 3) indices.push(...corners);
    }
    if (indices.length === 0) throw this.#faults.malformed(undefined, 'the mesh has no triangles');
    const isShaded = levels.some((level) => level >= 0 && level !== 1);
    const shade = (_: unknown, i: number): number => Math.max(0, levels[Math.floor(i / 3)]);
    return {
      positions: new Float32Array(this.#positions),
      uvs: new Float32Array(this.#uvs),
      colors: isShaded ? Float32Array.from({ length: levels.length * 3 }, shade) : null,
      indices: new Uint32Array(indices),
    };
  }
}

/** A copy of some places, each of which has been through `move`. */
export function moved(places: Float32Array, move: (x: number, y: number) => number[]): Float32Array {
  const result = new Float32Array(places.length);
  for (let i = 0; i < places.length; i += 2) result.set(move(places[i], places[i + 1]), i);
  return result;
}
