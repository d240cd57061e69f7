// What a `Collider` comes to once `auto` and missing sizes are worked out. It needs no simulation, so writers use it too.
import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { Lod, Mesh } from '../scene/components.ts';
import { Body, Character, Collider, SoftBody, Wheel } from './components/index.ts';

export type ColliderValues = ComponentValues<typeof Collider>;

export interface Piece {
  readonly geometry: Geometry;
  /** From the geometry's `positions`, so its `origin` is included. */
  readonly matrix: Matrix4;
}

export type Form =
  | { readonly shape: 'box'; readonly size: Vec3 }
  | { readonly shape: 'sphere'; readonly radius: number }
  | {
      readonly shape: 'capsule' | 'cylinder';
      readonly radius: number;
      readonly topRadius: number;
      readonly height: number;
    }
  /** The hull around them all. */
  | { readonly shape: 'convex'; readonly pieces: readonly Piece[] }
  /** Its `positions` as they are: the `origin` is in the matrix. */
  | { readonly shape: 'mesh'; readonly geometry: Geometry }
  | { readonly shape: 'heightfield'; readonly heights: Float32Array; readonly columns: number; readonly size: Vec3 }
  | { readonly shape: 'plane'; readonly size: Vec3 | null };

/** `matrix` takes the form into the space of the collider's node. */
export type Fitted = Form & { readonly matrix: Matrix4 };

/** Is told of each node and geometry that the result was made from. */
export type OnUse = (source: Node | Geometry) => void;

/** The node with the `Body` that a node is part of. */
export function bodyAbove(node: Node | null): Node | null {
  let at = node;
  while (at && !at.has(Body)) at = at.has(Character) ? null : at.parent;
  return at;
}

const standsApart = (node: Node): boolean =>
  [Body, Collider, Character, SoftBody, Wheel].some((type) => node.has(type));

function pieceOf(geometry: Geometry, matrix: Matrix4): Piece {
  return { geometry, matrix: matrix.clone().multiply(new Matrix4().makeTranslation(...geometry.values.origin)) };
}

/** The meshes on and below a node, visible or not, but for those that have physics of their own. */
export function piecesBelow(top: Node, use: OnUse = () => {}): Piece[] {
  const pieces: Piece[] = [];
  const pending: [Node, Matrix4][] = [[top, new Matrix4()]];
  for (const [node, matrix] of pending) {
    const geometry = node.get(Mesh)?.geometry;
    use(node);
    if (geometry) use(geometry);
    if (geometry?.triangleCount) pieces.push(pieceOf(geometry, matrix));
    for (const child of node.has(Lod) ? node.children.slice(0, 1) : node.children) {
      if (!standsApart(child)) pending.push([child, new Matrix4().fromArray(child.matrix).premultiply(matrix)]);
    }
  }
  return pieces;
}

export function boxAround(pieces: readonly Piece[]): Box3 {
  const [box, point] = [new Box3(), new Vector3()];
  for (const { geometry, matrix } of pieces) {
    const { positions } = geometry.values;
    for (let i = 0; i < positions.length; i += 3) box.expandByPoint(point.fromArray(positions, i).applyMatrix4(matrix));
  }
  return box;
}

/** The exact shape of a geometry that a built-in generator made. */
function builtInForm(geometry: Geometry): Form | undefined {
  const { recipe, bounds } = geometry;
  if (!bounds || recipe?.values !== geometry.values) return undefined;
  const [width, height, depth] = bounds.max.map((high, axis) => high - bounds.min[axis]);
  const radius = (recipe.args[0] as number | null | undefined) ?? 0.5;
  const segments = (recipe.args.at(-1) as { segments?: number } | undefined)?.segments ?? 32;
  if (recipe.generator === 'box') return { shape: 'box', size: [width, height, depth] };
  // So few sides are meant to be seen, as in a hexagonal prism.
  if (segments < 12) return undefined;
  if (recipe.generator === 'sphere') return { shape: 'sphere', radius };
  if (recipe.generator === 'cone') return { shape: 'cylinder', radius, topRadius: 0, height };
  if (recipe.generator === 'cylinder' || recipe.generator === 'capsule')
    return { shape: recipe.generator, radius, topRadius: radius, height };
}

function primitive(shape: 'box' | 'sphere' | 'capsule' | 'cylinder', values: ColliderValues, extent: Vector3): Form {
  if (shape === 'box') return { shape, size: values.size ?? extent.toArray() };
  const radius = values.radius ?? Math.max(extent.x, extent.z, shape === 'sphere' ? extent.y : 0) / 2;
  if (shape === 'sphere') return { shape, radius };
  return { shape, radius, topRadius: values.topRadius ?? radius, height: values.height ?? extent.y };
}

function shapeMeant({ shape, heights, size, radius, height }: ColliderValues): ColliderValues['shape'] {
  if (shape !== 'auto') return shape;
  if (heights) return 'heightfield';
  if (size) return 'box';
  if (radius === null) return 'auto';
  return height === null ? 'sphere' : 'capsule';
}

/**
 * The shapes of a node's `Collider`, or with none, those that its `Body` takes from its meshes. Empty if there is nothing to
 * fit to. Sizes are as given, so they may be zero.
 */
export function resolveCollider(node: Node, use?: OnUse): Fitted[] {
  const values = node.get(Collider) ?? Collider.schema.defaults;
  const { geometry, heights, size, radius, height } = values;
  const turn = new Quaternion(...values.rotation).normalize();
  const matrix = new Matrix4().makeRotationFromQuaternion(turn).setPosition(...values.offset);
  const shape = shapeMeant(values);
  if (shape === 'plane') return [{ shape, size, matrix }];
  if (shape === 'heightfield' && heights) {
    const columns = values.columns || Math.round(Math.sqrt(heights.length));
    return [{ shape, heights, columns, size: size ?? [columns - 1, 0, heights.length / columns - 1], matrix }];
  }
  if (geometry) use?.(geometry);
  const findPieces = (): Piece[] => (geometry ? [pieceOf(geometry, new Matrix4())] : piecesBelow(node, use));

  if (shape === 'box' || shape === 'sphere' || shape === 'capsule' || shape === 'cylinder') {
    const sized = shape === 'box' ? size !== null : radius !== null && (shape === 'sphere' || height !== null);
    if (sized) return [{ ...primitive(shape, values, new Vector3()), matrix }];
    const back = new Matrix4().makeRotationFromQuaternion(turn.invert());
    const box = boxAround(findPieces().map((piece) => ({ ...piece, matrix: piece.matrix.premultiply(back) })));
    if (box.isEmpty()) return [];
    matrix.multiply(new Matrix4().makeTranslation(box.getCenter(new Vector3())));
    return [{ ...primitive(shape, values, box.getSize(new Vector3())), matrix }];
  }

  const pieces = findPieces();
  if (shape === 'convex') return pieces.length > 0 ? [{ shape, pieces, matrix }] : [];
  const needsVolume = values.role !== 'solid' || bodyAbove(node)?.get(Body)?.type === 'dynamic';
  return pieces.map(({ geometry, matrix: own }) => {
    const hull: Form = { shape: 'convex', pieces: [{ geometry, matrix: new Matrix4() }] };
    const mesh: Form = { shape: 'mesh', geometry };
    const form = shape === 'auto' ? (builtInForm(geometry) ?? (needsVolume ? hull : mesh)) : mesh;
    return { ...form, matrix: own.premultiply(matrix) };
  });
}
