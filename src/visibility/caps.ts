import { Matrix4, Plane, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import { clipPolygon } from '../geometry/clip.ts';
import type { Geometry, GeometryData } from '../geometry/geometry.ts';
import { sectionOf } from '../geometry/section.ts';
import { BOX, HIGH } from '../kernels/layout.ts';
import { posedGeometry } from '../scene/deform.ts';
import type { PlacedCut } from './cuts.ts';
import type { Slots } from './slots.ts';

/** The triangles that close a cut mesh, in the space of its own positions. They are what is drawn and what rays hit. */
export interface Cap {
  readonly positions: Float32Array;
  readonly normals: Float32Array;
  /** One of the mesh's, next to the cut. */
  readonly vertex: number;
}

const known = new WeakMap<Node, { key: string; shape: GeometryData; cap: Cap | null }>();

/** Null where no cut passes through the inside of a slot's mesh. */
export function capOf(slots: Slots, slot: number): Cap | null {
  const mask = slots.cutsOf(slot);
  if (mask === 0) return null;
  const crossed = (cut: PlacedCut): boolean => cut.caps && cut.planes.some((plane) => crosses(slots, slot, plane));
  const cuts = slots.cuts.of(mask);
  const source = slots.geometries[slot] as Geometry;
  if (!cuts.some(crossed) || source.triangleCount === 0) return null;
  const node = slots.world.store.nodes[slot] as Node;
  const shape = posedGeometry(node, source, true).values;
  const matrix = new Matrix4().fromArray(node.drawnMatrix).multiply(new Matrix4().makeTranslation(...shape.origin));
  const key = `${slots.cuts.version} ${mask} ${matrix.elements}`;
  const before = known.get(node);
  if (before?.key === key && before.shape === shape) return before.cap;

  const [positions, normals]: number[][] = [[], []];
  const local = cuts.map(({ planes }) => planes.map((plane) => pulledBack(plane, matrix)));
  let vertex = 0;
  for (const [index, cut] of cuts.entries()) {
    for (const [side, face] of local[index].entries()) {
      if (!cut.caps || !crosses(slots, slot, cut.planes[side])) continue;
      const kept = cut.invert ? face.clone().negate() : face;
      const section = sectionOf(shape, kept, source.values);
      let pieces = within(section.triangles, local[index].toSpliced(side, 1));
      for (const [other, { invert }] of cuts.entries())
        if (other !== index) pieces = (invert ? outside : within)(pieces, local[other]);
      if (pieces.length > 0) vertex = section.vertex;
      for (const piece of pieces) {
        for (let i = 2; i < piece.length; i++) {
          for (const { x, y, z } of [piece[0], piece[i - 1], piece[i]]) {
            positions.push(x, y, z);
            normals.push(-kept.normal.x, -kept.normal.y, -kept.normal.z);
          }
        }
      }
    }
  }
  const cap = { positions: Float32Array.from(positions), normals: Float32Array.from(normals), vertex };
  known.set(node, { key, shape, cap: positions.length > 0 ? cap : null });
  return positions.length > 0 ? cap : null;
}

/** Of solids that overlap, the smaller shows its cap. */
export function sizeOf({ boxes: { data } }: Slots, slot: number): number {
  const at = slot * BOX;
  return data[at + HIGH] - data[at] + data[at + HIGH + 1] - data[at + 1] + data[at + HIGH + 2] - data[at + 2];
}

function crosses({ boxes: { data }, origin }: Slots, slot: number, { normal, constant }: Plane): boolean {
  let [height, reach] = [constant, 0];
  for (let axis = 0, at = slot * BOX; axis < 3; axis++, at++) {
    const along = normal.getComponent(axis);
    height += along * (origin[axis] + (data[at] + data[at + HIGH]) / 2);
    reach += (Math.abs(along) * (data[at + HIGH] - data[at])) / 2;
  }
  return Math.abs(height) <= reach;
}

/** A plane of the world, in the space that `matrix` takes there. */
function pulledBack(plane: Plane, matrix: Matrix4): Plane {
  const column = (index: number): Vector3 => new Vector3().setFromMatrixColumn(matrix, index);
  const normal = new Vector3(...[0, 1, 2].map((index) => column(index).dot(plane.normal)));
  return new Plane(normal, plane.distanceToPoint(column(3))).normalize();
}

function within(polygons: Vector3[][], planes: readonly Plane[]): Vector3[][] {
  return polygons.map((polygon) => planes.reduce(clipPolygon, polygon)).filter(({ length }) => length > 2);
}

function outside(polygons: Vector3[][], planes: readonly Plane[]): Vector3[][] {
  return planes.flatMap((plane, index) => within(polygons, [...planes.slice(0, index), plane.clone().negate()]));
}
