import { emptyBox, type Floats, IDENTITY_ROWS, invertRows, multiplyRows } from '../core/affine.ts';
import type { ComponentType, ComponentValues } from '../core/component.ts';
import type { Bounds } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { deformPositions, encloseHeld, encloseLoose, extentsOf, isDeformable, morphReach } from '../geometry/deform.ts';
import { Geometry, type GeometryData } from '../geometry/geometry.ts';
import { MATRIX } from '../kernels/layout.ts';
import { Mesh } from './components.ts';
import { Morph, Skin } from './skin.ts';

export type SkinValues = ComponentValues<typeof Skin>;

/** A component that acts on a mesh, and the node that has it: the mesh's own, or its parent. */
interface Held<Values> {
  readonly holder: Node;
  readonly values: Values;
}

function heldFor<Values extends object>(mesh: Node, type: ComponentType<Values>, drawn: boolean): Held<Values> | null {
  for (const holder of [mesh, mesh.parent]) {
    const values = drawn ? holder?.drawn(type) : holder?.get(type);
    if (holder && values) return { holder, values };
  }
  return null;
}

export function deformersOf(
  mesh: Node,
  { joints, morphs }: GeometryData,
  drawn: boolean,
): { skin: Held<SkinValues> | null; morph: Held<ComponentValues<typeof Morph>> | null } {
  return {
    skin: joints ? heldFor(mesh, Skin, drawn) : null,
    morph: morphs?.length ? heldFor(mesh, Morph, drawn) : null,
  };
}

const bindRows = new WeakMap<Float64Array, Float64Array>();
const NO_BINDS = new Float64Array(0);

/** The inverse binds, as rows. It may hold fewer than there are joints. */
export function bindRowsOf({ bindPose }: SkinValues): Float64Array {
  const columns = bindPose?.values.inverseBinds ?? NO_BINDS;
  const rows =
    bindRows.get(columns) ??
    new Float64Array((columns.length / 16) * MATRIX).map(
      (_, i) => columns[Math.floor(i / MATRIX) * 16 + (i % 4) * 4 + ((i % MATRIX) >> 2)],
    );
  bindRows.set(columns, rows);
  return rows;
}

/** Writes one joint of a palette, from where it stands in the mesh's space. */
export function bindJoint(placed: Float64Array, at: number, binds: Float64Array, joint: number, out: Floats): void {
  const bound = joint * MATRIX < binds.length;
  multiplyRows(placed, at, bound ? binds : IDENTITY_ROWS, bound ? joint * MATRIX : 0, out, joint * MATRIX);
}

const [toMesh, inMesh] = [new Float64Array(MATRIX), new Float64Array(MATRIX)];

/** Writes a skin's palette in a node's space, from world matrices that are up to date. */
export function writePalette(mesh: Node, skin: SkinValues, worlds: Float64Array, out: Floats): void {
  const binds = bindRowsOf(skin);
  const invertible = invertRows(worlds, mesh.index * MATRIX, toMesh);
  for (let joint = 0; joint < skin.joints.length; joint++) {
    const node = skin.joints[joint];
    if (invertible && node?.alive && node.world === mesh.world) {
      multiplyRows(toMesh, 0, worlds, node.index * MATRIX, inMesh, 0);
      bindJoint(inMesh, 0, binds, joint, out);
    } else out.set(IDENTITY_ROWS, joint * MATRIX);
  }
}

interface Pose {
  readonly palette: Float64Array | null;
  readonly weights: readonly number[];
}

function poseOf(mesh: Node, data: GeometryData, drawn: boolean): Pose | null {
  if (!isDeformable(data)) return null;
  const { skin, morph } = deformersOf(mesh, data, drawn);
  const { store } = mesh;
  const weights = morph ? Array.from(store.driver?.weightsOf(morph.holder) ?? morph.values.weights) : [];
  if (!skin) return weights.some(Boolean) ? { palette: null, weights } : null;
  for (const node of [mesh, ...skin.values.joints]) if (node?.alive) node.store.refresh(node);
  const palette = new Float64Array(skin.values.joints.length * MATRIX);
  writePalette(mesh, skin.values, (drawn ? store.tree.drawnWorlds : store.tree.worlds).data, palette);
  return { palette, weights };
}

/** A box around a mesh in its present pose, relative to its geometry's origin. It moves no vertices, so it is loose. */
export function posedBounds(mesh: Node, geometry: Geometry, drawn: boolean): Bounds | null {
  const pose = poseOf(mesh, geometry.values, drawn);
  if (!pose || !geometry.bounds) return geometry.bounds;
  const extents = extentsOf(geometry.values);
  const [box, margin] = [emptyBox(), morphReach(extents.morphRadii, pose.weights)];
  if (pose.palette) encloseHeld(extents, pose.palette, margin, box);
  encloseLoose(extents, (pose.palette?.length ?? 0) / MATRIX, margin, box);
  const [x, y, z] = geometry.values.origin;
  return { min: [box[0] - x, box[1] - y, box[2] - z], max: [box[3] - x, box[4] - y, box[5] - z] };
}

const posed = new WeakMap<Node, { source: GeometryData; pose: Pose; geometry: Geometry }>();

function sameNumbers(a: ArrayLike<number> | null, b: ArrayLike<number> | null): boolean {
  return a?.length === b?.length && Array.prototype.every.call(a ?? [], (value, i) => value === b?.[i]);
}

/**
 * A mesh's shape in its present pose, for measuring and picking: the geometry itself if nothing deforms it, and
 * otherwise one with only positions and indices, which the next call for that node may change.
 */
export function posedGeometry(mesh: Node, geometry: Geometry, drawn: boolean): Geometry {
  const source = geometry.values;
  const pose = poseOf(mesh, source, drawn);
  if (!pose) return geometry;
  const last = posed.get(mesh);
  const kept = last?.source === source ? last : undefined;
  if (kept && sameNumbers(kept.pose.palette, pose.palette) && sameNumbers(kept.pose.weights, pose.weights))
    return kept.geometry;
  const { topology, origin, indices } = source;
  const positions = new Float32Array(deformPositions(source, pose.palette, pose.weights));
  const result = kept?.geometry ?? new Geometry({ topology, origin, indices, positions });
  // As an edit, so that picking scans a mesh that keeps moving, and builds no tree for it.
  result.replace(Object.freeze({ ...result.values, positions }));
  posed.set(mesh, { source, pose, geometry: result });
  return result;
}

/** The weights of a node's `Morph` as clips now have them. */
export function posedWeights(node: Node): number[] {
  return Array.from(node.store.driver?.weightsOf(node) ?? node.get(Morph)?.weights ?? []);
}

/** Where each vertex of a node's mesh is in the world now, skinned and morphed. Empty if it has no mesh. */
export function posedPositions(mesh: Node): Float64Array {
  const data = mesh.get(Mesh)?.geometry?.values;
  if (!data) return new Float64Array(0);
  const pose = poseOf(mesh, data, false);
  const points = deformPositions(data, pose?.palette ?? null, pose?.weights ?? []);
  const m = mesh.worldMatrix;
  for (let at = 0; at < points.length; at += 3) {
    const [x, y, z] = [points[at] + data.origin[0], points[at + 1] + data.origin[1], points[at + 2] + data.origin[2]];
    for (let axis = 0; axis < 3; axis++)
      points[at + axis] = m[axis] * x + m[axis + 4] * y + m[axis + 8] * z + m[axis + 12];
  }
  return points;
}
