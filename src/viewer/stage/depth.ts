import type { Pose } from '../../cameras/pose.ts';
import { type Node, raycast } from '../../index.ts';
import { sectorOf } from '../../scene/sectors.ts';

/** In half-heights from the middle of the view. */
const SPOTS = [-0.8, -0.4, 0, 0.4, 0.8];

/** The median distance of what a camera sees from `pose`, or infinity if it sees nothing. */
export function typicalDepth(camera: Node, pose: Pose): number {
  const [eye, options] = [pose.position.toArray(), { sector: sectorOf(camera), backFaces: false }];
  const distances = SPOTS.flatMap((x) =>
    SPOTS.flatMap((y) => {
      const direction = pose.toWorld(x * pose.halfHeight, y * pose.halfHeight, -1).toArray();
      const sound = [...eye, ...direction].every(Number.isFinite);
      return (sound && raycast(camera.world, eye, direction, options)?.distance) || [];
    }),
  );
  return distances.sort((a, b) => a - b)[distances.length >> 1] ?? Infinity;
}
