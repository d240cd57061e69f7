// The water and the air, as something of some size feels them.
import { type Box3, type Quaternion, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { type Water, waterUnder } from '../../scene/water.ts';
import { downwind, gustAt, gustsOf, windIn } from '../../scene/wind.ts';
import { type Context, STEP } from '../actors/actor.ts';

/** A plane that stands for the surface. */
export interface Surface {
  /** Its Y over or under the place that was asked for. */
  height: number;
  readonly normal: Vector3;
  readonly velocity: Vector3;
}

/** In metres. For anything shorter, one sample will do. */
const SMALL = 1.5;
/** Gauss's points and weights, which average a wave over a length with the fewest samples. */
const TWO = [-0.57735, 0.57735].map((at) => ({ at, weight: 1 / 2 }));
const THREE = [-0.7746, 0, 0.7746].map((at) => ({ at, weight: at ? 5 / 18 : 8 / 18 }));
/** A wave is hardly felt at a depth of this share of its length. */
const FELT = 0.25;

export function waterAt(all: readonly Water[], sector: Node | null, { x, y, z }: Vector3, low = y): Water | null {
  const water = waterUnder(all, sector, [x, y, z]);
  return water && low < water.level + water.reach ? water : null;
}

export function surfaceAt(water: Water, { x, z }: Vector3, span: number): Surface {
  const { height, normal, velocity } = water.sample(x, z, span);
  return { height, normal: new Vector3(...normal), velocity: new Vector3(...velocity) };
}

/** The plane that best fits the waves under a box, which is in a body's axes and about its centre. */
export function surfaceUnder(water: Water, centre: Vector3, rotation: Quaternion, box: Box3): Surface {
  const half = box.getSize(new Vector3()).divideScalar(2);
  const sides = [0, 1, 2].map((axis) =>
    new Vector3().setComponent(axis, half.getComponent(axis)).applyQuaternion(rotation).setY(0),
  );
  const along = sides.reduce((best, side) => (side.lengthSq() > best.lengthSq() ? side : best)).clone();
  const across = new Vector3(-along.normalize().z, 0, along.x);
  const [length, beam] = [along, across].map((way) => sides.reduce((sum, side) => sum + Math.abs(side.dot(way)), 0));
  if (2 * length < SMALL) return surfaceAt(water, centre, 2 * length);
  const offset = box.getCenter(new Vector3()).applyQuaternion(rotation);
  const [slope, velocity, point] = [new Vector3(), new Vector3(), new Vector3()];
  // Heights are taken from the level, so that rounding in the weights cannot tilt a lake on a mountain.
  let rise = 0;
  for (const u of length > 2 * beam ? THREE : TWO)
    for (const v of TWO) {
      point
        .addVectors(centre, offset)
        .addScaledVector(along, u.at * length)
        .addScaledVector(across, v.at * beam);
      const sample = water.sample(point.x, point.z, Math.max(2 * beam, length));
      const share = (sample.height - water.level) * u.weight * v.weight;
      rise += share;
      slope.addScaledVector(along, (3 * u.at * share) / length).addScaledVector(across, (3 * v.at * share) / beam);
      velocity.addScaledVector(point.fromArray(sample.velocity), u.weight * v.weight);
    }
  return { height: water.level + rise - slope.dot(offset), normal: slope.negate().setY(1).normalize(), velocity };
}

/** Leaves out of a surface's slope and motion the waves that do not reach down to `top`. */
export function deepen(surface: Surface, water: Water, place: Vector3, top: number, span: number): void {
  const felt = (surface.height - top) / FELT;
  if (felt <= span) return;
  const { normal, velocity } = surfaceAt(water, place, felt);
  surface.normal.copy(normal);
  surface.velocity.copy(velocity);
}

export function airAt({ world, clock }: Context, sector: Node | null, { x, z }: Vector3): Vector3 {
  const wind = windIn(world, sector);
  if (!wind) return new Vector3();
  return new Vector3(...downwind(wind)).multiplyScalar(wind.speed * gustAt(gustsOf(wind, clock.tick * STEP), x, z));
}
