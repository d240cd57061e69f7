import type { Triple } from '../model-data.ts';

/** Polygons that share no vertices: every corner has its own position. */
export interface Solid {
  name: string;
  positions: Float32Array | Float64Array;
  /** Where each polygon starts, in corners, then where the last one ends. */
  starts: Uint32Array;
  /** sRGB, for all of it. */
  color?: Triple;
  /** sRGB, three numbers for each triangle. */
  colors?: Float32Array;
}

/** Keeps one of each position, so that later steps see a sixth as many. Only equal bits count as equal. */
export function shareVertices(positions: Solid['positions']): { positions: Solid['positions']; corners: Uint32Array } {
  const corners = new Uint32Array(positions.length / 3);
  const words = new Int32Array(positions.buffer, positions.byteOffset, positions.byteLength / 4);
  const size = (positions.BYTES_PER_ELEMENT / 4) * 3;
  const hashAt = (at: number): number => {
    let hash = 0;
    for (let i = 0; i < size; i++) {
      hash = Math.imul(hash ^ words[at + i], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    return Math.imul(hash, 0x85ebca6b) >>> 2;
  };
  const mask = 2 ** Math.ceil(Math.log2(corners.length * 1.1 + 2)) - 1;
  const table = new Uint32Array(mask + 1);
  let count = 0;
  for (let corner = 0, at = 0; corner < corners.length; corner++, at += size) {
    let slot = hashAt(at) & mask;
    for (; table[slot] !== 0; slot = (slot + 1) & mask) {
      const other = (table[slot] - 1) * size;
      let same = 0;
      while (same < size && words[other + same] === words[at + same]) same++;
      if (same === size) break;
    }
    if (table[slot] === 0) {
      // Kept positions move to the front, over those that have been read.
      for (let i = 0; i < size; i++) words[count * size + i] = words[at + i];
      table[slot] = ++count;
    }
    corners[corner] = table[slot] - 1;
  }
  return { positions: positions.subarray(0, count * 3), corners };
}
