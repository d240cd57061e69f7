import type { Plane, Vector3 } from 'three';

/** The part of a convex polygon that lies on a plane's front. */
export function clipPolygon(polygon: readonly Vector3[], plane: Plane): Vector3[] {
  return polygon.flatMap((point, i) => {
    const next = polygon[(i + 1) % polygon.length];
    const [here, there] = [plane.distanceToPoint(point), plane.distanceToPoint(next)];
    const crossing = here * there < 0 ? [point.clone().lerp(next, here / (here - there))] : [];
    return here >= 0 ? [point, ...crossing] : crossing;
  });
}
