import { Quaternion, Vector3 } from 'three';
import { aim } from '../../core/math.ts';
import { Devices } from '../../devices/service.ts';
import type { Immersion } from '../../display/immersion.ts';
import type { Engine } from '../../engine.ts';
import { Hand } from '../../input/rig/components.ts';
import { isOwn } from '../../input/rig/reach.ts';
import { cursorRay, forwardOf } from '../../input/rig/view.ts';
import { Input } from '../../input/service.ts';
import { nearestPlate } from '../../picking/plates.ts';
import { raycast } from '../../picking/raycast.ts';
import { isWithin, place, placementOf, scaleOf } from '../../scene/placement.ts';

/** Where it is held, from the head. */
const GRIP = new Vector3(0.18, -0.3, -0.25);
/** In metres of the room: it meets the line of sight here if nothing is nearer. */
const FARTHEST = 30;
const UP = new Vector3(0, 1, 0);

/** One that is out of sight keeps its last pose, until the mouse is used. */
export function isWandTracked(engine: Engine): boolean {
  const devices = engine.extensions(Devices).at(-1);
  const role = devices?.embodied && devices.roles.wand?.tracker;
  const sensor = role ? devices.get(role.device, role.sensor) : undefined;
  return !!sensor?.pose && (sensor.state === 'live' || engine.get(Input).cursor === null);
}

/** Stands in for a wand's tracker: it is held below the head, and points at what the cursor is over, or else straight ahead. */
export function aimWand(engine: Engine, { rig, head, wand }: Immersion): void {
  const [eye, scale] = [placementOf(head), scaleOf(rig)];
  const { origin, direction } = cursorRay(engine, engine.get(Input).cursor) ?? {
    origin: eye.position.toArray(),
    direction: forwardOf(eye).toArray(),
  };
  const held = wand.get(Hand)?.held;
  const reach = { sector: eye.sector, maxDistance: FARTHEST * scale };
  const filter = (mesh: typeof rig): boolean => !isOwn(rig, mesh) && !(held?.alive && isWithin(mesh, held));
  const distance = Math.min(
    raycast(engine.world, origin, direction, { ...reach, filter, backFaces: false })?.distance ?? reach.maxDistance,
    nearestPlate(engine.world, { origin, direction, ...reach })?.distance ?? Infinity,
  );
  const target = new Vector3(...origin).addScaledVector(new Vector3(...direction), distance);
  const position = GRIP.clone().multiplyScalar(scale).applyQuaternion(eye.rotation).add(eye.position);
  place(wand, { position, rotation: new Quaternion(...aim(position, target, UP)), sector: eye.sector });
}
