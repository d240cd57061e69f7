import { ShapeUtils, Vector2 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import type { Portal } from './components.ts';

export const MAX_CORNERS = 256;

/** A portal's polygon in its own space. */
export interface Shape {
  /** Counter-clockwise. */
  readonly corners: readonly Vector2[];
  /** Convex parts that cover it, as indices of corners. None if it has no area. */
  readonly pieces: readonly (readonly number[])[];
}

const shapes = new WeakMap<object, Shape>();

/** Twice the area of a triangle; negative if it runs clockwise. */
export function turn(a: Vector2, b: Vector2, c: Vector2): number {
  return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

export function shapeOf({ size, outline }: ComponentValues<typeof Portal>): Shape {
  const source = outline.length > 0 ? outline : size;
  const [x, y] = [size[0] / 2, size[1] / 2];
  // biome-ignore format: one line
  const shape = shapes.get(source) ?? split(outline.length > 0 ? outline : [[-x, -y], [x, -y], [x, y], [-x, y]]);
  shapes.set(source, shape);
  return shape;
}

function split(outline: readonly (readonly number[])[]): Shape {
  const given = outline.map(([x, y]) => new Vector2(x, y));
  const corners = given.filter((corner, i) => !corner.equals(given[(i + 1) % given.length]));
  const area = ShapeUtils.area(corners);
  if (area === 0) return { corners, pieces: [] };
  if (area < 0) corners.reverse();
  const slack = -1e-12 * Math.abs(area);
  const convex = corners.every((a, i) => corners.every((c) => turn(a, corners[(i + 1) % corners.length], c) >= slack));
  if (convex) return { corners, pieces: [[...corners.keys()]] };
  const triangles = ShapeUtils.triangulateShape(corners, []);
  return { corners, pieces: triangles.filter(([a, b, c]) => turn(corners[a], corners[b], corners[c]) > 0) };
}

/** Edges count as inside. */
export function contains({ corners, pieces }: Shape, point: Vector2): boolean {
  return pieces.some((piece) =>
    piece.every((corner, i) => turn(corners[corner], corners[piece[(i + 1) % piece.length]], point) >= -1e-12),
  );
}
