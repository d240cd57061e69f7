import { Box3 } from 'three';
import type { Geometry, GeometryData } from '../../geometry/geometry.ts';

/** Jolt builds a shape of this many triangles in about a millisecond. */
const MOST_TRIANGLES = 1024;
/** A split makes up to 2 to this power parts, so that the largest mesh is gone through only once. */
const MOST_CUTS = 8;
const SAMPLES_A_PART = 16;

/** Some neighbouring triangles of a geometry. A large patch is split when something first comes near it. */
export class Patch {
  readonly data: GeometryData;
  /** The way to it from the whole, as two hexadecimal digits for each split. */
  readonly path: string;
  readonly triangles: Uint32Array;
  readonly box: Box3;
  #parts: readonly Patch[] | undefined;

  constructor(data: GeometryData, path: string, triangles: Uint32Array, box: Box3 = boxOf(data, triangles)) {
    this.data = data;
    this.path = path;
    this.triangles = triangles;
    this.box = box;
  }

  /** Empty if it is small enough to be one shape. */
  get parts(): readonly Patch[] {
    const { data, path, triangles } = this;
    this.#parts ??= (triangles.length > MOST_TRIANGLES ? divide(data, triangles) : []).map(
      (part, i) => new Patch(data, path + i.toString(16).padStart(2, '0'), part),
    );
    return this.#parts;
  }

  /** Adds the smallest patches whose boxes touch a box. */
  collect(box: Box3, into: Patch[]): Patch[] {
    if (!this.box.intersectsBox(box)) return into;
    if (this.parts.length === 0) into.push(this);
    for (const part of this.parts) part.collect(box, into);
    return into;
  }

  /** The boxes of the rest of it that touch one of its patches. It splits nothing more. */
  around(patch: Patch): Box3[] {
    if (patch === this) return [];
    return this.parts.flatMap((part) => {
      if (patch.path.startsWith(part.path)) return part.around(patch);
      return part.box.intersectsBox(patch.box) ? part.box : [];
    });
  }

  at(path: string): Patch | undefined {
    if (path === '') return this.parts.length === 0 ? this : undefined;
    return this.parts[Number.parseInt(path.slice(0, 2), 16)]?.at(path.slice(2));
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

/** Groups of neighbours, each smaller than the whole. It reorders the triangles. */
function divide({ positions, indices }: GeometryData, triangles: Uint32Array): Uint32Array[] {
  const count = 2 ** Math.min(Math.ceil(Math.log2((1.4 * triangles.length) / MOST_TRIANGLES)), MOST_CUTS);
  const cornerOf = (triangle: number): number => (indices ? indices[triangle * 3] : triangle * 3) * 3;
  // A binary tree of planes, numbered from 1, through the medians of a sample.
  const [axes, places] = [new Uint8Array(count), new Float32Array(count)];
  const cut = (plane: number, corners: number[]): void => {
    if (plane >= count) return;
    const sorted = [0, 1, 2].map((axis) => corners.toSorted((a, b) => positions[a + axis] - positions[b + axis]));
    const spans = sorted.map((order, axis) => positions[order[order.length - 1] + axis] - positions[order[0] + axis]);
    const axis = Math.max(spans.indexOf(Math.max(...spans)), 0);
    const middle = corners.length / 2;
    axes[plane] = axis;
    places[plane] = positions[sorted[axis][middle] + axis];
    cut(plane * 2, sorted[axis].slice(0, middle));
    cut(plane * 2 + 1, sorted[axis].slice(middle));
  };
  const spread = (_: unknown, i: number): number =>
    cornerOf(triangles[Math.floor(((i * 0.6180339887) % 1) * triangles.length)]);
  cut(1, Array.from({ length: count * SAMPLES_A_PART }, spread));

  const groups = new Uint8Array(triangles.length);
  const starts = new Uint32Array(count + 1);
  for (let i = 0; i < triangles.length; i++) {
    const corner = cornerOf(triangles[i]);
    let plane = 1;
    while (plane < count) plane = plane * 2 + (positions[corner + axes[plane]] < places[plane] ? 0 : 1);
    groups[i] = plane - count;
    starts[plane - count + 1]++;
  }
  // Triangles that nearly all start at one place still have to be split.
  if (Math.max(...starts) > triangles.length * 0.9)
    return [triangles.subarray(0, triangles.length >> 1), triangles.subarray(triangles.length >> 1)];
  for (let group = 0; group < count; group++) starts[group + 1] += starts[group];
  const [ends, unsorted] = [starts.slice(), triangles.slice()];
  for (let i = 0; i < unsorted.length; i++) triangles[ends[groups[i]]++] = unsorted[i];
  return Array.from({ length: count }, (_, group) => triangles.subarray(starts[group], starts[group + 1])).filter(
    ({ length }) => length > 0,
  );
}
