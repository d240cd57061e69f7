// Any model as the shape of a species.
import { Matrix3, Matrix4, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { remember } from '../../files/remember.ts';
import { ATTRIBUTE_SIZES, Geometry, type GeometryData } from '../../geometry/geometry.ts';
import { GroupMaterial, Lod, Mesh } from '../../scene/components.ts';
import { posedGeometry } from '../../scene/deform.ts';
import { Material } from '../../scene/material.ts';
import type { PlantPart, PlantShape } from './shape.ts';

interface Piece {
  readonly node: Node;
  readonly geometry: Geometry;
  readonly material: Material;
  /** To the plant's space. */
  readonly matrix: Matrix4;
}

const GREY = new Material({ color: [0.6, 0.6, 0.6], doubleSided: true });
const WHITE = new Material({ doubleSided: true });
const OPTIONAL = ['normals', 'uvs', 'uvs1', 'colors'] as const;
/** A trunk is measured where it crosses this share of the model's height. */
const BREAST_HEIGHT = 0.08;

function localMatrix(node: Node): Matrix4 {
  const matrix = new Matrix4().fromArray(node.worldMatrix);
  return node.parent ? matrix.premultiply(new Matrix4().fromArray(node.parent.worldMatrix).invert()) : matrix;
}

/** The top node's turn and scale count. Its place and whether it is shown do not. */
function piecesOf(top: Node): Piece[] {
  const toPlant = localMatrix(top).setPosition(0, 0, 0).multiply(new Matrix4().fromArray(top.worldMatrix).invert());
  const pieces: Piece[] = [];
  const waiting: [Node, { material: Material | null; override: boolean } | undefined][] = [[top, undefined]];
  for (const [node, above] of waiting) {
    const [own, mesh] = [node.get(GroupMaterial), node.get(Mesh)];
    const group = own?.material && (own.override || !above?.override) ? own : above;
    for (const child of node.children.slice(0, node.has(Lod) ? 1 : undefined))
      if (child.visible) waiting.push([child, group]);
    const geometry = mesh?.geometry;
    const matrix = new Matrix4().fromArray(node.worldMatrix).premultiply(toPlant);
    if (!geometry?.triangleCount || !matrix.determinant()) continue;
    const material =
      (group?.override ? null : mesh?.material) ?? group?.material ?? (geometry.values.colors ? WHITE : GREY);
    pieces.push({ node, geometry, material, matrix });
  }
  return pieces;
}

/** With all its arrays, which a posed geometry lacks. Normals go with their tips. */
function posed({ node, geometry }: Piece): Geometry {
  const moved = posedGeometry(node, geometry, false);
  const { values, bounds } = geometry;
  if (moved === geometry || !bounds) return geometry;
  const [{ normals }, { positions }] = [values, moved.values];
  if (!normals) return new Geometry({ ...values, positions });
  const step = 0.01 * Math.hypot(...bounds.max.map((most, axis) => most - bounds.min[axis]));
  const tips = new Geometry({ ...values, positions: values.positions.map((at, i) => at + step * normals[i]) });
  const turned = posedGeometry(node, tips, false).values.positions.map((at, i) => at - positions[i]);
  return new Geometry({ ...values, positions, normals: turned });
}

/** Pieces that have the same arrays, as one geometry. */
function joined(pieces: readonly Piece[]): Geometry {
  const sources = pieces.map(posed);
  const count = sources.reduce((sum, { vertexCount }) => sum + vertexCount, 0);
  const indices = new Uint32Array(sources.reduce((sum, { triangleCount }) => sum + 3 * triangleCount, 0));
  const data: GeometryData = {
    topology: 'triangles',
    origin: [0, 0, 0],
    positions: new Float32Array(count * 3),
    indices,
  };
  for (const name of OPTIONAL)
    if (sources[0].values[name]) data[name] = new Float32Array(count * ATTRIBUTE_SIZES[name]);
  const vector = new Vector3();
  let [first, corner] = [0, 0];
  for (const [index, { values, vertexCount, triangleCount }] of sources.entries()) {
    const matrix = pieces[index].matrix.clone().multiply(new Matrix4().makeTranslation(...values.origin));
    const turn = new Matrix3().getNormalMatrix(matrix);
    for (const name of OPTIONAL) data[name]?.set(values[name] ?? [], first * ATTRIBUTE_SIZES[name]);
    for (let at = first * 3, from = 0; from < vertexCount * 3; at += 3, from += 3) {
      vector.fromArray(values.positions, from).applyMatrix4(matrix).toArray(data.positions, at);
      if (data.normals) vector.fromArray(data.normals, at).applyNormalMatrix(turn).toArray(data.normals, at);
    }
    const isMirrored = matrix.determinant() < 0;
    for (let i = 0; i < 3 * triangleCount; i++) {
      const from = isMirrored ? 3 * triangleCount - 1 - i : i;
      indices[corner++] = first + (values.indices?.[from] ?? from);
    }
    first += vertexCount;
  }
  return new Geometry(data);
}

/** The median distance from the axis of the edges that cross near its foot. Cut-outs count only if there is nothing else. */
function trunkOf(parts: readonly PlantPart[]): PlantShape['trunk'] {
  const height = Math.max(0, ...parts.map(({ geometry }) => geometry.bounds?.max[1] ?? 0));
  const level = BREAST_HEIGHT * height;
  const solid = parts.filter(({ material }) => !isCutOut(material));
  const radii: number[] = [];
  for (const { positions: p, indices = [] } of (solid.length > 0 ? solid : parts).map(
    ({ geometry }) => geometry.values,
  )) {
    for (let i = 0; i < indices.length; i++) {
      const [a, b] = [indices[i] * 3, indices[i % 3 === 2 ? i - 2 : i + 1] * 3];
      const share = (level - p[a + 1]) / (p[b + 1] - p[a + 1]);
      if (share >= 0 && share <= 1)
        radii.push(Math.hypot(p[a] + (p[b] - p[a]) * share, p[a + 2] + (p[b + 2] - p[a + 2]) * share));
    }
  }
  return { radius: Float64Array.from(radii).sort()[radii.length >> 1] ?? 0, height };
}

export function isCutOut({ values: { alphaMode, opacityMap } }: Material): boolean {
  return alphaMode === 'mask' || alphaMode === 'blend' || opacityMap !== null;
}

const made = new WeakMap<Node, { from: unknown[]; shape: PlantShape }>();

/** One level, with a part for each material. It is the same object until the model changes. */
export function shapeOfModel(top: Node): PlantShape {
  const pieces = top.alive ? piecesOf(top) : [];
  const from = pieces.flatMap(({ geometry, material, matrix }) => [
    geometry.values,
    material,
    ...matrix.elements.map((value) => Math.round(value * 1e6) + 0),
  ]);
  const known = made.get(top);
  if (known?.from.length === from.length && from.every((value, i) => value === known.from[i])) return known.shape;
  const groups = new Map<Material, Map<string, Piece[]>>();
  for (const piece of pieces) {
    const arrays = OPTIONAL.filter((name) => piece.geometry.values[name]).join();
    remember(
      remember(groups, piece.material, () => new Map<string, Piece[]>()),
      arrays,
      () => [],
    ).push(piece);
  }
  const parts = [...groups].flatMap(([material, byArrays]) =>
    [...byArrays.values()].map((alike) => ({ geometry: joined(alike), material, leafy: false })),
  );
  const shape = { levels: [{ error: 0, parts }], trunk: trunkOf(parts) };
  made.set(top, { from, shape });
  return shape;
}
