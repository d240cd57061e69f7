import type { Topology } from '../../geometry/geometry.ts';
import type { Slabs } from '../slabs.ts';
import type { Table } from './accessors.ts';

const LINES = 1;
const LINE_LOOP = 2;
const TRIANGLES = 4;
const TRIANGLE_STRIP = 5;

export const TOPOLOGIES: Topology[] = ['points', 'lines', 'lines', 'lines', 'triangles', 'triangles', 'triangles'];

/** How many corners a primitive has as a plain list. Leftovers that make no whole element do not count. */
export function listLength(mode: number, count: number): number {
  if (mode === 0) return count;
  if (mode === LINES) return count - (count % 2);
  if (mode === TRIANGLES) return count - (count % 3);
  if (mode < TRIANGLES) return count < 2 ? 0 : (mode === LINE_LOOP ? count : count - 1) * 2;
  return Math.max(0, count - 2) * 3;
}

/** A primitive's corners as a plain list, each checked against the number of vertices. */
export function unroll(mode: number, indices: Table | undefined, vertexCount: number, scratch: Slabs): Uint32Array {
  const count = indices?.count ?? vertexCount;
  const source = scratch.take<Uint32Array>(Uint32Array, count);
  for (let i = 0; i < count; i++) {
    const vertex = indices ? indices.data[i * indices.stride] : i;
    if (indices && !(vertex >= 0 && vertex < vertexCount))
      throw indices.entry.fault(`index ${i} names vertex ${vertex} of ${vertexCount}`);
    source[i] = vertex;
  }
  const length = listLength(mode, count);
  if (isList(mode)) return source.subarray(0, length);
  const list = new Uint32Array(length);
  if (mode < TRIANGLES) {
    for (let i = 0; i < length; i++) list[i] = source[((i + 1) >> 1) % count];
    return list;
  }
  for (let i = 0; i * 3 < length; i++) {
    const isStrip = mode === TRIANGLE_STRIP;
    list[i * 3] = source[isStrip ? i : i + 1];
    list[i * 3 + 1] = source[isStrip ? i + 1 + (i % 2) : i + 2];
    list[i * 3 + 2] = source[isStrip ? i + 2 - (i % 2) : 0];
  }
  return list;
}

export function isList(mode: number): boolean {
  return mode <= LINES || mode === TRIANGLES;
}

/** Drops the vertices that no corner uses, since they would count towards bounds. */
export class Compactor {
  /** All zero between calls, so that many small primitives over one large accessor cost only their own size. */
  #numbers = new Uint32Array(0);
  readonly #scratch: Slabs;

  constructor(scratch: Slabs) {
    this.#scratch = scratch;
  }

  /** Renumbers `corners` in place. Returns the vertices that are kept, in their order, or undefined if all are. */
  compact(corners: Uint32Array, vertexCount: number): Uint32Array | undefined {
    if (this.#numbers.length < vertexCount) this.#numbers = new Uint32Array(vertexCount);
    const numbers = this.#numbers;
    const used = this.#scratch.take<Uint32Array>(Uint32Array, Math.min(vertexCount, corners.length));
    let count = 0;
    for (let i = 0; i < corners.length; i++) {
      if (numbers[corners[i]] !== 0) continue;
      numbers[corners[i]] = 1;
      used[count++] = corners[i];
    }
    const kept = used.subarray(0, count);
    if (count < vertexCount) {
      kept.sort();
      for (let i = 0; i < count; i++) numbers[kept[i]] = i;
      for (let i = 0; i < corners.length; i++) corners[i] = numbers[corners[i]];
    }
    for (let i = 0; i < count; i++) numbers[kept[i]] = 0;
    return count < vertexCount ? kept : undefined;
  }
}
