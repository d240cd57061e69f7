import type { Matrix4 } from 'three';
import type { Topology } from '../../geometry/geometry.ts';

/** Something that each corner of each polygon has. */
export interface CornerValues {
  values: ArrayLike<number>;
  /** Numbers from one value to the next. */
  stride: number;
  /** Which value each corner has; with none, corners take them in turn. One that is out of range means no value. */
  indices?: ArrayLike<number>;
}

export interface SoupMorph {
  name: string;
  /** Writes what is added to each position into an array of zeros. */
  fill(offsets: Float64Array): void;
}

/** Polygons as files hold them: each corner names its position, and may have values of its own. */
export interface Soup {
  /** For `lines` each polygon is an open chain. Polygons with too few corners are left out. */
  topology?: Topology;
  positions: Float32Array | Float64Array;
  /** The position at each corner. */
  corners: Uint32Array;
  /** Where each polygon starts in `corners`, then where the last one ends. */
  starts: Uint32Array;
  /** For each polygon, usually its material. Each distinct number gives one geometry. */
  parts?: ArrayLike<number>;
  /** Made from the polygons where they are missing or zero. */
  normals?: CornerValues;
  /** For made normals, a bit mask for each polygon: those that share a bit are smoothed together. */
  smoothing?: Uint32Array;
  /** For made normals, in radians, unless the user gives one. */
  creaseAngle?: number;
  /** With v upwards. */
  uvs?: CornerValues;
  uvs1?: CornerValues;
  /** sRGB from 0 to 1, with alpha if the stride is 4. */
  colors?: CornerValues;
  /** Four of each for each position. */
  influences?: { joints: Uint16Array; weights: Float32Array };
  morphs?: SoupMorph[];
  /** Applied to the vertices. A mirror keeps the fronts of faces outwards. */
  transform?: Matrix4;
}

/** The `starts` of polygons that all have `size` corners. */
export function evenStarts(count: number, size: number): Uint32Array {
  const starts = new Uint32Array(count + 1);
  for (let i = 1; i <= count; i++) starts[i] = i * size;
  return starts;
}

/** Where a corner's value starts in `values`, or -1 if it has none. */
export function offsetOf({ values, stride, indices }: CornerValues, corner: number): number {
  const at = (indices ? indices[corner] : corner) * stride;
  return at >= 0 && at + stride <= values.length ? at : -1;
}
