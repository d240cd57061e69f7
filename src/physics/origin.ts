import { Vector3 } from 'three';
import type { Space } from './space.ts';

/** In metres. Single precision has a grain of a quarter of a millimetre there. */
const REACH = 3000;
const GRID = 64;
const TOO_FAR = 30_000;

/** Where the origin of physics should be, if not where it is: amid the characters, or else amid all that moves. */
export function betterOrigin({ solids, origin, warn }: Space): Vector3 | null {
  const moving = solids.filter((solid) => solid && solid.motion !== 'static' && solid.layer.role !== 'trigger');
  const characters = moving.filter((solid) => solid?.layer.role === 'character');
  const all = characters.length > 0 ? characters : moving;
  const every = Math.ceil(all.length / 31);
  const sample = all.flatMap((solid, i) => (solid && i % every === 0 ? solid.centreOfMass : []));
  if (sample.length === 0) return null;
  const middle = new Vector3(
    ...[0, 1, 2].map(
      (axis) => sample.map((point) => point.getComponent(axis)).sort((a, b) => a - b)[sample.length >> 1],
    ),
  );
  if (sample.some(({ x, z }) => Math.hypot(x - middle.x, z - middle.z) > TOO_FAR))
    warn(
      'physics-limit',
      `Moving things are over ${TOO_FAR / 1000} km apart. Physics is exact only to millimetres or worse for the farthest.`,
    );
  return middle.distanceTo(origin) > REACH ? middle.divideScalar(GRID).round().multiplyScalar(GRID) : null;
}
