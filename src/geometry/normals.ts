import { weld } from './weld.ts';

/** Radians. Keeps a 45 degree chamfer sharp, and a ten-sided cylinder round. */
export const DEFAULT_CREASE_ANGLE = (40 * Math.PI) / 180;

/** A smoothing group is the author's word that its faces are smooth; still, exporters put whole cubes in one. */
export const GROUPED_CREASE_ANGLE = (80 * Math.PI) / 180;

export interface Polygons {
  positions: Float32Array | Float64Array;
  /** The vertex at each corner of each polygon. */
  corners: Uint32Array;
  /** Where each polygon starts in `corners`, then where the last one ends. */
  starts: Uint32Array;
  /** For each polygon. Only polygons of one group are smoothed together, and those of group 0 never are. */
  groups?: Uint32Array;
  /** For each polygon. Only polygons that share a bit are smoothed together. */
  masks?: Uint32Array;
}

export interface CornerNormals {
  /** Unit vectors. */
  normals: Float32Array;
  /** Which of them each corner has. */
  ofCorner: Uint32Array;
}

/** Edges shared by more polygons than this are not searched to the end, which keeps the work linear. */
const MOST_POLYGONS_ON_EDGE = 16;

/**
 * Welds vertices by position, and smooths across each edge whose polygons meet at less than `creaseAngle`.
 * Each polygon weighs as its angle at the vertex, so the result does not depend on how a surface is triangulated.
 */
export function creaseNormals(polygons: Polygons, creaseAngle = DEFAULT_CREASE_ANGLE): CornerNormals {
  const { positions, starts, groups, masks } = polygons;
  const welded = weld(positions);
  const corners = polygons.corners.map((vertex) => welded[vertex]);
  const faceNormals = polygonNormals(positions, corners, starts);
  const { firstAt, cornersAt, mostAtOne } = cornersByVertex(corners, welded.length);
  // Each entry holds its corner's polygon until that corner's normal is known.
  const ofCorner = new Uint32Array(corners.length);
  for (let face = 0; face + 1 < starts.length; face++) {
    for (let corner = starts[face]; corner < starts[face + 1]; corner++) ofCorner[corner] = face;
  }
  const normals = new Float32Array(corners.length * 3);
  const leastCosine = Math.cos(Math.min(creaseAngle, Math.PI)) - 1e-6;
  let count = 0;

  // The corners round one vertex. Those that smooth edges join form a fan, which shares a normal.
  const faces = new Uint32Array(mostAtOne);
  const before = new Uint32Array(mostAtOne);
  const after = new Uint32Array(mostAtOne);
  const fan = new Int32Array(mostAtOne);
  const sums = new Float64Array(mostAtOne * 3);
  const arrivingFrom = new Int32Array(welded.length).fill(-1);
  const alsoArriving = new Int32Array(mostAtOne);

  function fanOf(start: number): number {
    let i = start;
    while (fan[i] !== i) {
      fan[i] = fan[fan[i]];
      i = fan[i];
    }
    return i;
  }

  function isSmooth(a: number, b: number): boolean {
    if (groups && (groups[a] !== groups[b] || groups[a] === 0)) return false;
    if (masks && (masks[a] & masks[b]) === 0) return false;
    const n = faceNormals;
    const cosine = n[a * 3] * n[b * 3] + n[a * 3 + 1] * n[b * 3 + 1] + n[a * 3 + 2] * n[b * 3 + 2];
    return cosine >= leastCosine;
  }

  for (let vertex = 0; vertex < welded.length; vertex++) {
    const first = firstAt[vertex];
    const size = firstAt[vertex + 1] - first;
    for (let i = 0; i < size; i++) {
      const corner = cornersAt[first + i];
      const face = ofCorner[corner];
      faces[i] = face;
      before[i] = neighbour(corners, corner, starts[face], starts[face + 1], -1);
      after[i] = neighbour(corners, corner, starts[face], starts[face + 1], 1);
      fan[i] = i;
      sums[i * 3] = sums[i * 3 + 1] = sums[i * 3 + 2] = 0;
      alsoArriving[i] = arrivingFrom[before[i]];
      arrivingFrom[before[i]] = i;
    }
    for (let i = 0; i < size; i++) {
      let tries = MOST_POLYGONS_ON_EDGE;
      for (let j = arrivingFrom[after[i]]; j >= 0 && tries-- > 0; j = alsoArriving[j]) {
        if (isSmooth(faces[i], faces[j])) fan[fanOf(j)] = fanOf(i);
      }
    }
    for (let i = 0; i < size; i++) {
      arrivingFrom[before[i]] = -1;
      const weight = angleAt(positions, vertex, before[i], after[i]);
      const sum = fanOf(i) * 3;
      for (let axis = 0; axis < 3; axis++) sums[sum + axis] += faceNormals[faces[i] * 3 + axis] * weight;
    }
    for (let i = 0; i < size; i++) {
      if (fan[i] !== i) continue;
      if (!writeUnit(normals, count, sums[i * 3], sums[i * 3 + 1], sums[i * 3 + 2])) normals[count * 3 + 1] = 1;
      ofCorner[cornersAt[first + i]] = count++;
    }
    for (let i = 0; i < size; i++) ofCorner[cornersAt[first + i]] = ofCorner[cornersAt[first + fanOf(i)]];
  }
  return { normals: normals.subarray(0, count * 3), ofCorner };
}

/** Writes a vector at unit length, unless it has no direction. */
export function writeUnit(out: Float32Array, index: number, x: number, y: number, z: number): boolean {
  const length = Math.sqrt(x * x + y * y + z * z);
  if (!(length > 0 && length < Infinity)) return false;
  out[index * 3] = x / length;
  out[index * 3 + 1] = y / length;
  out[index * 3 + 2] = z / length;
  return true;
}

/** Zero for a polygon with no area. */
export function polygonNormals(p: Polygons['positions'], corners: Uint32Array, starts: Uint32Array): Float32Array {
  const normals = new Float32Array((starts.length - 1) * 3);
  for (let face = 0; face + 1 < starts.length; face++) {
    const a = corners[starts[face]] * 3;
    let x = 0;
    let y = 0;
    let z = 0;
    for (let corner = starts[face] + 2; corner < starts[face + 1]; corner++) {
      const b = corners[corner - 1] * 3;
      const c = corners[corner] * 3;
      const bx = p[b] - p[a];
      const by = p[b + 1] - p[a + 1];
      const bz = p[b + 2] - p[a + 2];
      const cx = p[c] - p[a];
      const cy = p[c + 1] - p[a + 1];
      const cz = p[c + 2] - p[a + 2];
      x += by * cz - bz * cy;
      y += bz * cx - bx * cz;
      z += bx * cy - by * cx;
    }
    writeUnit(normals, face, x, y, z);
  }
  return normals;
}

/** A counting sort: vertex v's corners are `cornersAt[firstAt[v]]` up to `firstAt[v + 1]`. */
function cornersByVertex(corners: Uint32Array, vertexCount: number) {
  const firstAt = new Uint32Array(vertexCount + 2);
  for (let corner = 0; corner < corners.length; corner++) firstAt[corners[corner] + 2]++;
  let mostAtOne = 0;
  for (let i = 2; i < firstAt.length; i++) {
    mostAtOne = Math.max(mostAtOne, firstAt[i]);
    firstAt[i] += firstAt[i - 1];
  }
  const cornersAt = new Uint32Array(corners.length);
  for (let corner = 0; corner < corners.length; corner++) cornersAt[firstAt[corners[corner] + 1]++] = corner;
  return { firstAt, cornersAt, mostAtOne };
}

/** The next vertex round a polygon, stepping over a repeat such as a sphere's pole has. */
function neighbour(corners: Uint32Array, corner: number, start: number, end: number, step: 1 | -1): number {
  let at = corner;
  for (let tries = 0; tries < 2 && corners[at] === corners[corner]; tries++) {
    at += step;
    if (at === end) at = start;
    else if (at < start) at = end - 1;
  }
  return corners[at];
}

/** Never quite zero, so that a sliver's corner still gets its polygon's normal. */
function angleAt(p: Polygons['positions'], vertex: number, a: number, b: number): number {
  const ax = p[a * 3] - p[vertex * 3];
  const ay = p[a * 3 + 1] - p[vertex * 3 + 1];
  const az = p[a * 3 + 2] - p[vertex * 3 + 2];
  const bx = p[b * 3] - p[vertex * 3];
  const by = p[b * 3 + 1] - p[vertex * 3 + 1];
  const bz = p[b * 3 + 2] - p[vertex * 3 + 2];
  const cosine =
    (ax * bx + ay * by + az * bz) / Math.sqrt((ax * ax + ay * ay + az * az) * (bx * bx + by * by + bz * bz));
  return cosine < 1 ? Math.acos(Math.max(-1, cosine)) : 1e-9;
}
