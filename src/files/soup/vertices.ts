import { type CornerValues, offsetOf } from './soup.ts';

/** A position seen with more sets of values than this may be stored twice for the same set. */
const MOST_VARIANTS_SEARCHED = 12;

/** Gives one vertex to all corners that have the same position and equal values. */
export class VertexFinder {
  count = 0;
  /** For each vertex, the first corner that had it. */
  readonly firstCorners: Uint32Array;
  readonly #corners: Uint32Array;
  readonly #attributes: CornerValues[];
  /** For each position its latest vertex, and for each vertex the one before it there; both count from 1. */
  readonly #latest: Uint32Array;
  readonly #earlier: Uint32Array;

  constructor(positionCount: number, corners: Uint32Array, attributes: CornerValues[]) {
    this.#corners = corners;
    this.#attributes = attributes;
    this.#latest = new Uint32Array(positionCount);
    this.#earlier = new Uint32Array(corners.length);
    this.firstCorners = new Uint32Array(corners.length);
  }

  vertexOf(corner: number): number {
    const position = this.#corners[corner];
    let vertex = this.#latest[position];
    for (let tries = MOST_VARIANTS_SEARCHED; vertex !== 0 && tries > 0; tries--) {
      if (this.#match(this.firstCorners[vertex - 1], corner)) return vertex - 1;
      vertex = this.#earlier[vertex - 1];
    }
    this.firstCorners[this.count] = corner;
    this.#earlier[this.count] = this.#latest[position];
    this.#latest[position] = ++this.count;
    return this.count - 1;
  }

  /** Starts another geometry. */
  clear(): void {
    for (let vertex = 0; vertex < this.count; vertex++) this.#latest[this.#corners[this.firstCorners[vertex]]] = 0;
    this.count = 0;
  }

  #match(one: number, other: number): boolean {
    for (const attribute of this.#attributes) {
      const a = offsetOf(attribute, one);
      const b = offsetOf(attribute, other);
      if (a === b) continue;
      if (a < 0 || b < 0) return false;
      const { values, stride } = attribute;
      for (let i = 0; i < stride; i++) if (values[a + i] !== values[b + i]) return false;
    }
    return true;
  }
}
