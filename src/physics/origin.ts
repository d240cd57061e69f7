import { Vector3 } from 'three';
import type { Solid } from './solid.ts';
import type { Space } from './space.ts';

/** In metres. Single precision has a grain of a quarter of a millimetre there. */
export const REACH = 3000;
const GRID = 64;
const TOO_FAR = 30_000;
/** In m/s. What drops faster has most likely gone off the edge of the world. */
const FALLING = 15;

function sampleOf(solids: readonly Solid[]): Vector3[] {
  const every = Math.ceil(solids.length / 31);
  return solids.flatMap((solid, i) => (i % every === 0 ? solid.centreOfMass : []));
}

function middleOf(points: readonly Vector3[]): Vector3 {
  const median = (axis: number): number =>
    points.map((point) => point.getComponent(axis)).sort((a, b) => a - b)[points.length >> 1];
  return new Vector3(median(0), median(1), median(2));
}

/** Where the origin of physics should be, if not where it is: amid the characters, or else all that moves, or else all. */
export function betterOrigin({ solids, origin, warn }: Space): Vector3 | null {
  const all = solids.filter((solid) => solid !== undefined);
  const moving = all.filter((solid) => solid.motion !== 'static' && solid.layer.role !== 'trigger');
  const characters = moving.filter((solid) => solid.layer.role === 'character');
  const leaders = [characters, moving, all].find((some) => some.length > 0);
  if (!leaders) return null;
  const sample = sampleOf(leaders);
  let middle = middleOf(sample);
  if (leaders !== all && sample.some(({ x, z }) => Math.hypot(x - middle.x, z - middle.z) > TOO_FAR))
    warn(
      'physics-limit',
      `Moving things are over ${TOO_FAR / 1000} km apart. Physics is exact only to millimetres or worse for the farthest.`,
    );
  if (middle.distanceTo(origin) <= REACH) return null;
  const staying = leaders.filter((solid) => solid.velocity.y > -FALLING);
  if (staying.length > 0) middle = middleOf(sampleOf(staying));
  return middle.distanceTo(origin) > REACH ? middle.divideScalar(GRID).round().multiplyScalar(GRID) : null;
}
