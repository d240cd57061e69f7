// Skinning and morphing, on plain arrays. A palette has the top three rows of a matrix for each joint.
import { emptyBox, encloseMoved, type Floats, IDENTITY_ROWS, stretchOf } from '../core/affine.ts';
import type { GeometryData } from './geometry.ts';

/** How far a geometry's deformers reach. */
export interface Extents {
  /** For each joint, the box around the vertices that it holds, origin included. Empty if it holds none. */
  readonly jointBoxes: Float64Array;
  /** The box around the vertices that no joint holds. */
  readonly looseBox: Float64Array;
  readonly wholeBox: Float64Array;
  /** How far each morph moves any vertex at full weight. */
  readonly morphRadii: readonly number[];
}

const extents = new WeakMap<GeometryData, Extents>();

export function isDeformable({ joints, morphs }: GeometryData): boolean {
  return Boolean(joints || morphs?.length);
}

export function longestOf(vectors: Float32Array): number {
  let most = 0;
  for (let i = 0; i < vectors.length; i += 3)
    most = Math.max(most, vectors[i] ** 2 + vectors[i + 1] ** 2 + vectors[i + 2] ** 2);
  return Math.sqrt(most);
}

export function extentsOf(data: GeometryData): Extents {
  const known = extents.get(data);
  if (known) return known;
  const { positions, origin, joints, weights, morphs = [] } = data;
  const count = joints?.reduce((most, joint, i) => (weights?.[i] ? Math.max(most, joint + 1) : most), 0) ?? 0;
  const jointBoxes = new Float64Array(count * 6).map((_, i) => (i % 6 < 3 ? Infinity : -Infinity));
  const [looseBox, wholeBox] = [emptyBox(), emptyBox()];
  const enclose = (box: Float64Array, at: number, vertex: number): void => {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[vertex * 3 + axis] + origin[axis];
      box[at + axis] = Math.min(box[at + axis], value);
      box[at + axis + 3] = Math.max(box[at + axis + 3], value);
    }
  };
  for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
    let held = false;
    for (let i = vertex * 4; joints && weights && i < vertex * 4 + 4; i++) {
      if (weights[i] > 0) enclose(jointBoxes, joints[i] * 6, vertex);
      held ||= weights[i] > 0;
    }
    if (!held) enclose(looseBox, 0, vertex);
    enclose(wholeBox, 0, vertex);
  }
  const made = { jointBoxes, looseBox, wholeBox, morphRadii: morphs.map((morph) => longestOf(morph.positions)) };
  extents.set(data, made);
  return made;
}

/** The furthest that `count` weights, from `at` on, can move a vertex. */
export function morphReach(
  radii: readonly number[],
  weights: ArrayLike<number>,
  at = 0,
  count = weights.length,
): number {
  let sum = 0;
  for (let i = 0; i < Math.min(count, radii.length); i++) sum += Math.abs(weights[at + i]) * radii[i];
  return sum;
}

/** Widens `box` to hold what a palette's joints hold, morphed by up to `margin`. Returns the most that they scale it by. */
export function encloseHeld({ jointBoxes }: Extents, palette: Floats, margin: number, box: Float64Array): number {
  let stretch = 0;
  for (let joint = 0; joint * 12 < palette.length; joint++) {
    if (!(jointBoxes[joint * 6] < Infinity)) continue;
    encloseMoved(palette, joint * 12, jointBoxes, joint * 6, margin, box);
    stretch = Math.max(stretch, stretchOf(palette, joint * 12));
  }
  return stretch;
}

/** The same for what none of a skin's `jointCount` joints holds, which stays with the node. */
export function encloseLoose(extents: Extents, jointCount: number, margin: number, box: Float64Array): number {
  const loose = extents.jointBoxes.length <= jointCount * 6 ? extents.looseBox : extents.wholeBox;
  if (!(loose[0] < Infinity)) return 0;
  encloseMoved(IDENTITY_ROWS, 0, loose, 0, margin, box);
  return 1;
}

/** The positions after morphing and then skinning, still relative to the origin. A joint past the palette stays put. */
export function deformPositions(
  { positions, origin, joints, weights, morphs = [] }: GeometryData,
  palette: Floats | null,
  morphWeights: ArrayLike<number>,
): Float64Array {
  const out = Float64Array.from(positions);
  for (const [index, morph] of morphs.entries()) {
    const weight = morphWeights[index];
    for (let i = 0; weight && i < out.length; i++) out[i] += morph.positions[i] * weight;
  }
  if (!palette || !joints || !weights) return out;
  for (let vertex = 0, at = 0; at < out.length; vertex++, at += 3) {
    const x = out[at] + origin[0];
    const y = out[at + 1] + origin[1];
    const z = out[at + 2] + origin[2];
    for (let i = vertex * 4; i < vertex * 4 + 4; i++) {
      const m = joints[i] * 12;
      const weight = weights[i];
      if (weight === 0 || m >= palette.length) continue;
      out[at] += weight * (palette[m] * x + palette[m + 1] * y + palette[m + 2] * z + palette[m + 3] - x);
      out[at + 1] += weight * (palette[m + 4] * x + palette[m + 5] * y + palette[m + 6] * z + palette[m + 7] - y);
      out[at + 2] += weight * (palette[m + 8] * x + palette[m + 9] * y + palette[m + 10] * z + palette[m + 11] - z);
    }
  }
  return out;
}
