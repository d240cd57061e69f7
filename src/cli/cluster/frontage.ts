import { Box2, MathUtils, Vector2, Vector3 } from 'three';
import type { DisplayLayout } from '../../display/layout/types.ts';
import type { Screen } from '../../viewer/stage/framing.ts';

/** The tangent of half the widest angle that a scene is spread over, on a display that surrounds the audience. */
const WIDEST = 0.7;

/** The part of a display that lies straight ahead of the head, for framing a scene in. */
export function frontageOf({ windows, head }: DisplayLayout): Screen {
  const seen = new Box2();
  for (const { projection } of windows.flatMap(({ screens }) => screens)) {
    if (projection.type === 'frustum')
      seen
        .expandByPoint(new Vector2(projection.left, projection.bottom))
        .expandByPoint(new Vector2(projection.right, projection.top));
    if (projection.type !== 'plane') continue;
    for (const corner of [projection.lowerLeft, projection.lowerRight, projection.upperLeft]) {
      const { x, y, z } = new Vector3(...corner).sub(new Vector3(...head));
      if (z < 0) seen.expandByPoint(new Vector2(x, y).divideScalar(-z));
    }
  }
  const [across, up] = (['x', 'y'] as const).map((axis) => {
    const half = Math.min(seen.max[axis], -seen.min[axis]);
    return half > 0 ? Math.min(half, WIDEST) : WIDEST;
  });
  return { aspect: across / up, fov: MathUtils.radToDeg(2 * Math.atan(up)) };
}
