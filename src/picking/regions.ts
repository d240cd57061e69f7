import { Box3, Line3, Plane, Sphere, type Triangle, Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';

/** A convex part of space, relative to `centre`. */
export interface Region {
  centre: Vec3;
  /** They face inwards, and hold all of it. */
  planes: Plane[];
  reachesBox(box: Box3): boolean;
  /** The corners may coincide, as a line's or a point's do. */
  touches(corners: Triangle): boolean;
}

/** Leaves out the sides that are at infinity. */
function planesAround({ min, max }: Box3): Plane[] {
  return [0, 1, 2]
    .flatMap((axis) => [
      new Plane(new Vector3().setComponent(axis, 1), -min.getComponent(axis)),
      new Plane(new Vector3().setComponent(axis, -1), max.getComponent(axis)),
    ])
    .filter(({ constant }) => constant < Infinity);
}

export function convexRegion(centre: Vec3, planes: Plane[]): Region {
  return {
    centre,
    planes,
    reachesBox: ({ min, max }) =>
      planes.every(
        ({ normal: { x, y, z }, constant }) =>
          x * (x > 0 ? max.x : min.x) + y * (y > 0 ? max.y : min.y) + z * (z > 0 ? max.z : min.z) + constant >= 0,
      ),
    touches: ({ a, b, c }) => planes.reduce(clip, [a, b, c]).length > 0,
  };
}

export function boxRegion(min: Vec3, max: Vec3): Region {
  return convexRegion([0, 0, 0], planesAround(new Box3(new Vector3(...min), new Vector3(...max))));
}

export function sphereRegion(centre: Vec3, radius: number): Region {
  const sphere = new Sphere(new Vector3(), radius);
  const [edge, nearest] = [new Line3(), new Vector3()];
  const reachesEdge = (from: Vector3, to: Vector3): boolean =>
    sphere.containsPoint(from.equals(to) ? from : edge.set(from, to).closestPointToPoint(sphere.center, true, nearest));
  return {
    centre,
    planes: planesAround(new Box3(new Vector3().setScalar(-radius), new Vector3().setScalar(radius))),
    reachesBox: (box) => box.intersectsSphere(sphere),
    touches: (triangle) => {
      const { a, b, c } = triangle;
      if (triangle.getArea() > 0) return sphere.containsPoint(triangle.closestPointToPoint(sphere.center, nearest));
      return reachesEdge(a, b) || reachesEdge(b, c) || reachesEdge(c, a);
    },
  };
}

/** The part of a convex polygon on the inner side of a plane. */
function clip(polygon: Vector3[], plane: Plane): Vector3[] {
  const kept: Vector3[] = [];
  for (const [i, from] of polygon.entries()) {
    const to = polygon[(i + 1) % polygon.length];
    const [start, end] = [plane.distanceToPoint(from), plane.distanceToPoint(to)];
    if (start >= 0) kept.push(from);
    if (start * end < 0) kept.push(from.clone().lerp(to, start / (start - end)));
  }
  return kept;
}
