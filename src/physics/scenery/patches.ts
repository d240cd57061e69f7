import { Box3 } from 'three';
import type { Geometry, GeometryData } from '../../geometry/geometry.ts';

/** Jolt builds a shape of this many triangles in about a millisecond. */
const MOST_TRIANGLES = 1024;

/** Some neighbouring triangles of a geometry. A large patch is split in two when something first comes near it. */
export class Patch {
  readonly data: GeometryData;
  /** The way to it from the whole, as a 0 or a 1 for each split. */
  readonly path: string;
  readonly triangles: Uint32Array;
  readonly box: Box3;
  #halves: readonly Patch[] | undefined;

  constructor(data: GeometryData, path: string, triangles: Uint32Array, box: Box3 = boxOf(data, triangles)) {
    this.data = data;
    this.path = path;
    this.triangles = triangles;
    this.box = box;
  }

  /** Empty if it is small enough to be one shape. */
  get halves(): readonly Patch[] {
    if (this.#halves) return this.#halves;
    const { data, path, triangles } = this;
    if (triangles.length <= MOST_TRIANGLES) this.#halves = [];
    else {
      const cut = partition(data, triangles);
      this.#halves = [
        new Patch(data, `${path}0`, triangles.subarray(0, cut)),
        new Patch(data, `${path}1`, triangles.subarray(cut)),
      ];
    }
    return this.#halves;
  }

  /** Adds the smallest patches whose boxes touch a box. */
  collect(box: Box3, into: Patch[]): Patch[] {
    if (!this.box.intersectsBox(box)) return into;
    if (this.halves.length === 0) into.push(this);
    for (const half of this.halves) half.collect(box, into);
    return into;
  }

  at(path: string): Patch | undefined {
    if (path === '') return this.halves.length === 0 ? this : undefined;
    return this.halves[Number(path[0])]?.at(path.slice(1));
  }
}

const wholes = new WeakMap<GeometryData, Patch>();

export function wholePatch({ values: data, bounds }: Geometry): Patch {
  let patch = wholes.get(data);
  if (!patch) {
    const triangles = new Uint32Array(Math.floor((data.indices?.length ?? data.positions.length / 3) / 3));
    for (let i = 0; i < triangles.length; i++) triangles[i] = i;
    patch = new Patch(data, '', triangles, new Box3().setFromArray(bounds ? [...bounds.min, ...bounds.max] : []));
    wholes.set(data, patch);
  }
  return patch;
}

function boxOf({ positions, indices }: GeometryData, triangles: Uint32Array): Box3 {
  const box = Float32Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
  for (let i = 0; i < triangles.length; i++) {
    const first = triangles[i] * 3;
    for (let corner = first; corner < first + 3; corner++) {
      const at = (indices ? indices[corner] : corner) * 3;
      const x = positions[at];
      const y = positions[at + 1];
      const z = positions[at + 2];
      if (x < box[0]) box[0] = x;
      if (y < box[1]) box[1] = y;
      if (z < box[2]) box[2] = z;
      if (x > box[3]) box[3] = x;
      if (y > box[4]) box[4] = y;
      if (z > box[5]) box[5] = z;
    }
  }
  return new Box3().setFromArray(box);
}

const SAMPLES = 63;

/** Reorders triangles about the median, in a sample, of their widest axis. Returns how many come first. */
function partition({ positions, indices }: GeometryData, triangles: Uint32Array): number {
  const placeOf = (triangle: number, axis: number): number =>
    positions[(indices ? indices[triangle * 3] : triangle * 3) * 3 + axis];
  const samples = [0, 1, 2].map((axis) =>
    Float32Array.from({ length: SAMPLES }, (_, i) =>
      placeOf(triangles[Math.floor((((i + 1) * 0.6180339887) % 1) * triangles.length)], axis),
    ).sort(),
  );
  const spans = samples.map((sample) => sample[SAMPLES - 1] - sample[0]);
  const axis = Math.max(spans.indexOf(Math.max(...spans)), 0);
  const median = samples[axis][SAMPLES >> 1];
  let cut = 0;
  for (let i = 0; i < triangles.length; i++) {
    const triangle = triangles[i];
    if (!(placeOf(triangle, axis) < median)) continue;
    triangles[i] = triangles[cut];
    triangles[cut++] = triangle;
  }
  // Triangles that all start at one place still have to be split.
  return cut < triangles.length / 16 || cut > (triangles.length * 15) / 16 ? triangles.length >> 1 : cut;
}
