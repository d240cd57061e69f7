// Meshes in the world's space, for formats with no hierarchy.

import { Matrix3, Matrix4 } from 'three';
import { clipsOf } from '../../animation/targets.ts';
import type { Node } from '../../core/node.ts';
import { ModelInstance } from '../../files/model.ts';
import type { GeometryData } from '../../geometry/geometry.ts';
import { posedGeometry } from '../../scene/deform.ts';
import type { Job } from '../output.ts';
import { contentsOf, count, type Surface, warnOfComponents } from './contents.ts';

export interface FlatMesh {
  readonly name: string;
  /** Whether it is one material's share of the node that `name` is from, and follows another. */
  readonly continues: boolean;
  /** Skinned and morphed as it stands now. */
  readonly data: GeometryData;
  readonly surface: Surface;
  /** Takes `data.positions` into the world, their origin included. */
  readonly matrix: Matrix4;
}

export function flatMeshes(job: Job, format: string): FlatMesh[] {
  const { warn } = job;
  const items = contentsOf(job);
  const meshes: FlatMesh[] = [];
  let [hidden, deformable] = [0, 0];
  let lastOwner: Node | undefined;
  for (const { node, parent, dress, mesh } of items) {
    if (!mesh) continue;
    hidden += Number(!dress.shown);
    if (!dress.shown) continue;
    const { geometry, surface } = mesh;
    const posed = posedGeometry(node, geometry, false);
    deformable += Number(Boolean(geometry.values.joints || geometry.values.morphs?.length));
    const data = posed === geometry ? geometry.values : withPose(geometry.values, posed.values.positions);
    const matrix = new Matrix4().fromArray(node.worldMatrix).multiply(new Matrix4().makeTranslation(...data.origin));
    // A mesh with several materials has a child for each, named after that.
    const isPiece =
      parent && !parent.mesh && !parent.node.has(ModelInstance) && node.name !== '' && node.name === surface.name;
    const owner = isPiece ? parent.node : node;
    meshes.push({ name: owner.name, continues: owner === lastOwner, data, surface, matrix });
    lastOwner = owner;
  }
  const clips = new Set(items.flatMap(({ node }) => clipsOf(node))).size;
  warnOfComponents(items, [], format, warn);
  if (hidden > 0)
    warn(
      'lost-hidden',
      `${format} cannot hide a mesh, so ${count(hidden, 'hidden one is', 'hidden ones are')} left out.`,
    );
  if (clips + deformable > 0) {
    const lost = [
      clips > 0 && count(clips, 'clip'),
      deformable > 0 && `the skins or morphs of ${count(deformable, 'mesh', 'meshes')}`,
    ];
    warn(
      'lost-animation',
      `${format} holds one pose, so it leaves out ${lost.filter(Boolean).join(' and ')}. glTF keeps them.`,
    );
  }
  return meshes;
}

/** Each normal is found again from the faces that share its vertex, which keeps the edges that were sharp. */
export function withPose(data: GeometryData, positions: Float32Array): GeometryData {
  if (!data.normals || data.topology !== 'triangles') return { ...data, positions, normals: undefined };
  const [normals, normal] = [new Float32Array(positions.length), new Float64Array(3)];
  const { indices } = data;
  for (let i = 0, end = indices?.length ?? positions.length / 3; i + 2 < end; i += 3) {
    const corners = [i, i + 1, i + 2].map((corner) => (indices ? indices[corner] : corner) * 3);
    faceNormal(positions, corners[0], corners[1], corners[2], normal);
    for (const at of corners) for (let axis = 0; axis < 3; axis++) normals[at + axis] += normal[axis];
  }
  return { ...data, positions, normals: indices ? normals : undefined };
}

/** Of unit length, or zero for a triangle with no area. */
export function faceNormal(p: ArrayLike<number>, a: number, b: number, c: number, out: Float64Array): void {
  const [ux, uy, uz] = [p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]];
  const [vx, vy, vz] = [p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]];
  const [x, y, z] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
  const length = Math.sqrt(x * x + y * y + z * z) || 1;
  out[0] = x / length;
  out[1] = y / length;
  out[2] = z / length;
}

export function worldPositions({ data: { positions }, matrix: { elements: m } }: FlatMesh): Float64Array {
  const out = new Float64Array(positions.length);
  for (let i = 0; i < out.length; i += 3)
    for (let axis = 0; axis < 3; axis++)
      out[i + axis] =
        m[axis] * positions[i] + m[axis + 4] * positions[i + 1] + m[axis + 8] * positions[i + 2] + m[axis + 12];
  return out;
}

export function worldNormals({ matrix }: FlatMesh, normals: Float32Array): Float32Array {
  const m = new Matrix3().getNormalMatrix(matrix).elements;
  const out = new Float32Array(normals.length);
  for (let i = 0; i < out.length; i += 3) {
    const x = m[0] * normals[i] + m[3] * normals[i + 1] + m[6] * normals[i + 2];
    const y = m[1] * normals[i] + m[4] * normals[i + 1] + m[7] * normals[i + 2];
    const z = m[2] * normals[i] + m[5] * normals[i + 1] + m[8] * normals[i + 2];
    const length = Math.sqrt(x * x + y * y + z * z);
    const isUsable = length > 0 && length < Infinity;
    out[i] = isUsable ? x / length : 0;
    out[i + 1] = isUsable ? y / length : 1;
    out[i + 2] = isUsable ? z / length : 0;
  }
  return out;
}

/** The vertex at each corner. A mirror turns triangles inside out, so there two of each one's corners change places. */
export function cornersOf({ data: { indices, positions, topology }, matrix }: FlatMesh): ArrayLike<number> {
  const flips = topology === 'triangles' && matrix.determinant() < 0;
  if (indices && !flips) return indices;
  return new Uint32Array(indices?.length ?? positions.length / 3).map((_, i) => {
    const corner = flips ? i + [0, 1, -1][i % 3] : i;
    return indices ? indices[corner] : corner;
  });
}
