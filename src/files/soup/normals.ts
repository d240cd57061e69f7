import { creaseNormals, GROUPED_CREASE_ANGLE, polygonNormals, writeUnit } from '../../geometry/normals.ts';
import { type CornerValues, offsetOf, type Soup } from './soup.ts';
import { VertexFinder } from './vertices.ts';

/** The soup's normals, with made ones at the corners that lack them. */
export function completeNormals(soup: Soup, creaseAngle: number | undefined): CornerValues {
  const { normals: given, positions, corners, starts } = soup;
  const usable = (corner: number): boolean => {
    const at = given ? offsetOf(given, corner) : -1;
    if (!given || at < 0) return false;
    const size = Math.abs(given.values[at]) + Math.abs(given.values[at + 1]) + Math.abs(given.values[at + 2]);
    return size > 1e-20 && size < 1e20;
  };
  let first = 0;
  while (first < corners.length && usable(first)) first++;
  if (given && first === corners.length) return given;

  const masks = creaseAngle === undefined ? soup.smoothing : undefined;
  const angle = creaseAngle ?? soup.creaseAngle ?? (masks && GROUPED_CREASE_ANGLE);
  const { normals, ofCorner } = creaseNormals({ positions, corners, starts, masks }, angle);
  if (!given) return { values: normals, stride: 3, indices: ofCorner };
  const values = new Float32Array(corners.length * 3);
  for (let corner = 0; corner < corners.length; corner++) {
    const [from, at] = usable(corner) ? [given.values, offsetOf(given, corner)] : [normals, ofCorner[corner] * 3];
    for (let axis = 0; axis < 3; axis++) values[corner * 3 + axis] = from[at + axis];
  }
  return { values, stride: 3 };
}

/** Works out how normals change when a morph moves the positions. Files seldom say, and then often say zero. */
export class NormalChanges {
  /** For each corner, its place in what `under` returns. Corners with one position and one normal change as one. */
  readonly ofCorner: Uint32Array;
  readonly #soup: Soup;
  readonly #count: number;
  readonly #before: Float32Array;

  constructor(soup: Soup, normals: CornerValues) {
    const finder = new VertexFinder(soup.positions.length / 3, soup.corners, [normals]);
    this.ofCorner = soup.corners.map((_, corner) => finder.vertexOf(corner));
    this.#soup = soup;
    this.#count = finder.count;
    this.#before = this.#normalsAt(soup.positions);
  }

  under(offsets: Float64Array): Float32Array {
    const { positions } = this.#soup;
    const moved = new Float64Array(offsets.length);
    for (let i = 0; i < moved.length; i++) moved[i] = positions[i] + offsets[i];
    const changes = this.#normalsAt(moved);
    for (let i = 0; i < changes.length; i++) changes[i] -= this.#before[i];
    return changes;
  }

  #normalsAt(positions: Soup['positions']): Float32Array {
    const { corners, starts } = this.#soup;
    const faces = polygonNormals(positions, corners, starts);
    const sums = new Float32Array(this.#count * 3);
    for (let face = 0; face + 1 < starts.length; face++) {
      for (let corner = starts[face]; corner < starts[face + 1]; corner++) {
        for (let axis = 0; axis < 3; axis++) sums[this.ofCorner[corner] * 3 + axis] += faces[face * 3 + axis];
      }
    }
    for (let i = 0; i < this.#count; i++) writeUnit(sums, i, sums[i * 3], sums[i * 3 + 1], sums[i * 3 + 2]);
    return sums;
  }
}
