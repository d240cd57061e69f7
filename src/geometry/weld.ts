/** Points nearer than this share of the whole extent usually count as one. */
const TOLERANCE = 2 ** -26;

/** For each vertex, the first vertex at the same place. */
export function weld(positions: Float32Array | Float64Array): Uint32Array {
  const count = positions.length / 3;
  const low = [Infinity, Infinity, Infinity];
  let extent = 0;
  for (let axis = 0; axis < 3; axis++) {
    let high = -Infinity;
    for (let i = axis; i < positions.length; i += 3) {
      low[axis] = Math.min(low[axis], positions[i]);
      high = Math.max(high, positions[i]);
    }
    extent = Math.max(extent, high - low[axis]);
  }
  const scale = extent > 0 ? 1 / (extent * TOLERANCE) : 0;
  // The odd offset keeps round coordinates, and their rounding noise, away from the borders of cells.
  const cell = (vertex: number, axis: number) => ((positions[vertex * 3 + axis] - low[axis]) * scale + 0.37) | 0;

  const mask = 2 ** Math.ceil(Math.log2(count * 1.5 + 2)) - 1;
  const table = new Uint32Array(mask + 1);
  const first = new Uint32Array(count);
  for (let vertex = 0; vertex < count; vertex++) {
    const x = cell(vertex, 0);
    const y = cell(vertex, 1);
    const z = cell(vertex, 2);
    let slot = mix(mix(mix(x) ^ y) ^ z) & mask;
    for (; table[slot] !== 0; slot = (slot + 1) & mask) {
      const other = table[slot] - 1;
      if (cell(other, 0) === x && cell(other, 1) === y && cell(other, 2) === z) break;
    }
    if (table[slot] === 0) table[slot] = vertex + 1;
    first[vertex] = table[slot] - 1;
  }
  return first;
}

function mix(value: number): number {
  const product = Math.imul(value ^ (value >>> 15), 0x9e3779b1);
  return product ^ (product >>> 15);
}
