// Real steps in a tracked room. The capsule is brought under the head, and the room is moved back by as much, so that nothing seems to move.
import { Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { Character } from '../../physics/components/characters.ts';
import { raycast } from '../../picking/raycast.ts';
import { Traveller } from '../../portals/components.ts';
import { teleport } from '../../portals/crossing.ts';
import { throughPortals } from '../../portals/paths.ts';
import { Portals } from '../../portals/portals.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { type Person, shift, transform, uprightOf } from './person.ts';

/** The head sways this far before the capsule follows, so that a person who stands costs no casts. */
const SWAY = 0.03;
/** How far the head may lean from a capsule that is stopped, and how near it may come to a wall. Beyond either, the room gives way. */
const [LEAN, CLEARANCE] = [0.6, 0.12];

function hasRoomOnBody({ parts, rig, physics, body }: Person): boolean {
  return parts.aim === 'tracked' && rig !== body && physics !== null;
}

const leanOf = ({ eyes, feet }: Person): Vector3 => eyes.sub(feet).setY(0);

function stepBy({ body, rig }: Person, way: Vector3): void {
  shift(body as Node, way);
  shift(rig, way.clone().setY(0).negate());
}

/** In the fixed step, before physics, so that the body's own motion is still drawn smoothly. */
export function followHead(person: Person): void {
  if (!hasRoomOnBody(person)) return;
  const { physics, rig, scale, feet } = person;
  const body = person.body as Node;
  const lean = leanOf(person);
  if (!physics || !(lean.length() > SWAY * scale && lean.length() < Infinity)) return;
  const [{ shape, middle, step }, sector] = [person.capsule, sectorOf(body)];
  const [options, skin] = [person.castOptions(sector), (body.get(Character)?.skin ?? 0) * scale];
  const centre = feet.clone().setY(feet.y + middle);
  const way = new Vector3();
  // Twice, so as to slide along what it meets.
  for (let [left, turn] = [lean.clone(), 0]; turn < 2 && left.length() > 1e-4 * scale; turn++) {
    const from = centre.clone().add(way).toArray();
    const hit = physics.shapecast(shape, from, left.toArray(), { ...options, distance: left.length() + skin });
    const gone = left.clone().setLength(hit ? Math.max(hit.distance - skin, 0) : left.length());
    way.add(gone);
    if (!hit) break;
    left.sub(gone).projectOnPlane(new Vector3(...hit.normal).setY(0).normalize());
  }
  if (way.length() > 1e-4 * scale) {
    const below = physics.shapecast(shape, centre.add(way).toArray(), [0, -1, 0], { ...options, distance: step });
    stepBy(person, way.setY(below ? step - below.distance : 0));
  }
  const left = leanOf(person);
  if (left.length() < SWAY * scale) return;
  const neck = person.feet.setY(person.eyes.y).toArray();
  const reach = { sector, filter: person.obstacles, maxDistance: (LEAN + CLEARANCE) * scale };
  const most = Math.max(
    (raycast(rig.world, neck, left.toArray(), reach)?.distance ?? reach.maxDistance) - CLEARANCE * scale,
    0,
  );
  if (left.length() > most) shift(rig, left.setLength(left.length() - most).negate());
}

/** A head that goes through a portal takes the body along, even where a wall is flush with it. */
export function followThroughPortals(person: Person): void {
  const { world } = person.rig;
  if (Portals.of(world).empty || !hasRoomOnBody(person)) return;
  const [body, { eyes, feet }] = [person.body as Node, person];
  if (body.get(Traveller)?.enabled === false || !Number.isFinite(eyes.length())) return;
  const passage = throughPortals(world, feet.setY(eyes.y).toArray(), eyes.toArray(), sectorOf(body));
  if (passage.crossings.length === 0) return;
  stepBy(person, leanOf(person));
  transform(body, uprightOf(passage.warp, eyes, new Vector3(...passage.position)).matrix);
  teleport(body, { sector: passage.sector });
  for (const crossing of passage.crossings) world.events.emit(Traveller.events.crossed, crossing, body);
}
