import { Box2, MathUtils, Plane, Ray, Vector2, Vector3 } from 'three';
import type { DisplayLayout } from '../../display/layout/types.ts';
import type { Screen } from '../../viewer/stage/framing.ts';

/** The tangent of half the widest angle that a scene is spread over, on a display that surrounds the audience. */
const WIDEST = 0.7;
const AHEAD = new Ray(new Vector3(), new Vector3(0, 0, -1));

/** The part of a display that lies straight ahead of the head, for framing a scene in. */
export function frontageOf({ windows, head }: DisplayLayout): Screen {
  const seen = new Box2();
  for (const { projection } of windows.flatMap(({ screens }) => screens)) {
    if (projection.type === 'frustum')
      seen
        .expandByPoint(new Vector2(projection.left, projection.bottom))
        .expandByPoint(new Vector2(projection.right, projection.top));
    if (projection.type !== 'plane') continue;
    const { lowerLeft, lowerRight, upperLeft } = projection;
    const [a, b, c] = [lowerLeft, lowerRight, upperLeft].map((at) => new Vector3(...at).sub(new Vector3(...head)));
    // A wall that is turned looks taller at its near end than it is straight ahead.
    const depth = AHEAD.distanceToPlane(new Plane().setFromCoplanarPoints(a, b, c)) || Infinity;
    for (const { x, y, z } of [a, b, c]) if (z < 0) seen.expandByPoint(new Vector2(x / -z, y / depth));
  }
  const [across, up] = (['x', 'y'] as const).map((axis) => {
    const half = Math.min(seen.max[axis], -seen.min[axis]);
    return half > 0 ? Math.min(half, WIDEST) : WIDEST;
  });
  return { aspect: across / up, fov: MathUtils.radToDeg(2 * Math.atan(up)) };
}
