import type { Vector3 } from 'three';
import { chance, Draw } from './chance.ts';
import type { EmitterValues } from './components.ts';
import type { Surface } from './surface.ts';

/** Turns a unit vector by an angle of that cosine, in the direction that `turn` gives as a share of the circle. */
export function tilt(aim: Vector3, cosine: number, turn: number): void {
  const sine = Math.sqrt(Math.max(0, 1 - cosine * cosine));
  turnFromUp(aim, sine * Math.cos(2 * Math.PI * turn), cosine, sine * Math.sin(2 * Math.PI * turn), aim);
}

/** Writes (x, y, z) as it is in a frame whose +Y is the unit vector `up`. */
export function turnFromUp(up: Vector3, x: number, y: number, z: number, out: Vector3): void {
  const side = up.y < 0 ? -1 : 1;
  const along = up.x * x + up.z * z;
  const bend = along / (1 + side * up.y);
  out.set(x + up.x * (y - bend), up.y * y - side * along, z + up.z * (y - bend));
}

function inBox({ box, hollow }: EmitterValues, id: number, point: Vector3): void {
  point.set(chance(id, Draw.U) - 0.5, chance(id, Draw.V) - 0.5, chance(id, Draw.W) - 0.5);
  if (hollow) {
    const [x, y, z] = [box[1] * box[2], box[0] * box[2], box[0] * box[1]].map(Math.abs);
    const face = chance(id, Draw.Part) * (x + y + z);
    const axis = face < x ? 0 : face < x + y ? 1 : 2;
    point.setComponent(axis, point.getComponent(axis) < 0 ? -0.5 : 0.5);
  }
  point.set(point.x * box[0], point.y * box[1], point.z * box[2]);
}

/** Gives a particle its place and its unit aim, in the emitter's space. */
export function launch(values: EmitterValues, surface: Surface | null, id: number, point: Vector3, aim: Vector3): void {
  const { shape, radius, hollow, spread } = values;
  point.set(0, 0, 0);
  aim.set(0, 1, 0);
  if (shape === 'cone') {
    const [out, turn] = [hollow ? 1 : Math.sqrt(chance(id, Draw.U)), chance(id, Draw.V)];
    point.set(Math.cos(2 * Math.PI * turn), 0, Math.sin(2 * Math.PI * turn)).multiplyScalar(radius * out);
    tilt(aim, 1 - out * out * (1 - Math.cos(spread)), turn);
    return;
  }
  if (shape === 'box') inBox(values, id, point);
  else if (shape === 'mesh') surface?.sample(id, point, aim);
  else if (shape === 'sphere') {
    tilt(aim, 1 - 2 * chance(id, Draw.U), chance(id, Draw.V));
    point.copy(aim).multiplyScalar(hollow ? radius : radius * Math.cbrt(chance(id, Draw.W)));
  }
  if (spread > 0) tilt(aim, 1 - chance(id, Draw.Tilt) * (1 - Math.cos(spread)), chance(id, Draw.Turn));
}

/** The farthest from the emitter that a particle starts. */
export function radiusOf({ shape, box, radius }: EmitterValues, surface: Surface | null): number {
  if (shape === 'box') return Math.hypot(...box) / 2;
  return shape === 'mesh' ? (surface?.radius ?? 0) : shape === 'point' ? 0 : radius;
}
