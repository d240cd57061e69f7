import { Vector3 } from 'three';
import type { CoreEngine } from '../../core/engine.ts';
import type { Node } from '../../core/node.ts';
import { Character } from '../../physics/components/characters.ts';
import type { Ray } from '../../picking/pixels.ts';
import { nearestPlate } from '../../picking/plates.ts';
import { querySphere } from '../../picking/queries.ts';
import { type Hit, raycast } from '../../picking/raycast.ts';
import { Portal } from '../../portals/components.ts';
import { boundsOf } from '../../scene/measure.ts';
import { isWithin, living, ownerOf, placementOf, scaleOf } from '../../scene/placement.ts';
import { Grabbable, Rig, Usable } from './components.ts';
import { originalOf } from './stand-ins.ts';
import { characterState, forwardOf } from './view.ts';

export interface Target {
  hit: Hit;
  grabbable: Node | null;
  usable: Node | null;
}

const ARMS_LENGTH = 3;
/** A tracked hand touches what is this near. It has hold of a thing up to this long from inside its box too. */
const [TOUCH, HANDY] = [0.08, 1];
/** Seen from outside, a hand also finds what lies this much lower or to the side, in radians. */
const GROPING = [-0.45, -0.8, -1.1, 0].flatMap((down) => [0, -0.35, 0.35].map((side) => [down, side]));

export function rayOf(hand: Node): Ray {
  const placement = placementOf(hand);
  return { origin: placement.position.toArray(), direction: forwardOf(placement).toArray(), sector: placement.sector };
}

/** Whether a mesh is part of the person. */
export function isOwn(rig: Node, mesh: Node): boolean {
  return isWithin(mesh, ownerOf(rig, Character) ?? originalOf(rig)) || isWithin(mesh, rig);
}

/** Nobody lifts what they stand on: it would carry them off. */
export function standsOn(engine: CoreEngine, rig: Node, node: Node): boolean {
  const ground = living(characterState(engine, ownerOf(rig, Character))?.ground);
  return ground !== null && isWithin(ground, node);
}

function enabledOver(mesh: Node, type: typeof Grabbable | typeof Usable): Node | null {
  const owner = ownerOf(mesh, type);
  return owner?.get<{ enabled: boolean }>(type)?.enabled ? owner : null;
}

/** What a ray meets first, if that can be grabbed or used and is within reach of the head. */
export function targetAlong(rig: Node, { origin, direction, sector }: Ray): Target | null {
  const { reach, head } = rig.get(Rig) ?? Rig.schema.defaults;
  const most = (reach ?? (ownerOf(rig, Character) ? ARMS_LENGTH : Infinity)) * scaleOf(rig);
  const fromHead = new Vector3(...origin).sub(placementOf(living(head) ?? rig).position);
  if (!Number.isFinite(fromHead.length()) || !Math.hypot(...direction)) return null;
  const filter = (mesh: Node): boolean => !isOwn(rig, mesh);
  const farthest = most + fromHead.length();
  const maxDistance =
    nearestPlate(rig.world, { origin, direction, sector, maxDistance: farthest })?.distance ?? farthest;
  const hit = raycast(rig.world, origin, direction, { sector, filter, maxDistance, backFaces: false });
  if (!hit || fromHead.addScaledVector(new Vector3(...direction), hit.distance).length() > most) return null;
  // Nobody reaches into a mirror.
  if (hit.portals.some((portal) => portal.drawn(Portal)?.mirror)) return null;
  const [grabbable, usable] = [enabledOver(hit.node, Grabbable), enabledOver(hit.node, Usable)];
  return grabbable || usable ? { hit, grabbable, usable } : null;
}

/** What a tracked hand can close around, wherever it points. */
export function targetTouched(rig: Node, hand: Node): Target | null {
  const [{ position, sector }, scale] = [placementOf(hand), scaleOf(rig)];
  if (!Number.isFinite(position.length() + scale)) return null;
  const point = position.toArray();
  const filter = (mesh: Node): boolean => enabledOver(mesh, Grabbable) !== null && !isOwn(rig, mesh);
  const within = (radius: number, exact: boolean): Node[] =>
    querySphere(rig.world, point, radius, { sector, filter, exact });
  const isHandy = (mesh: Node): boolean => {
    const { min, max } = boundsOf(mesh) ?? { min: point, max: point };
    return new Vector3(...max).distanceTo(new Vector3(...min)) < HANDY * scale;
  };
  const node = within(0, false).find(isHandy) ?? within(TOUCH * scale, true)[0];
  if (!node) return null;
  const hit: Hit = { node, point, normal: [0, 1, 0], distance: 0, triangle: 0, front: true, portals: [], warp: null };
  return { hit, grabbable: enabledOver(node, Grabbable), usable: enabledOver(node, Usable) };
}

/** For a third-person view: what stands before the head, though the middle of the picture misses it. */
export function targetNearby(rig: Node): Target | null {
  const head = placementOf(living(rig.get(Rig)?.head) ?? rig);
  const { x, z } = new Vector3(1, 0, 0).applyQuaternion(head.rotation);
  for (const [pitch, side] of GROPING) {
    const yaw = Math.atan2(-z, x) + side;
    const direction = [-Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch)] as const;
    const target = targetAlong(rig, { origin: head.position.toArray(), direction, sector: head.sector });
    if (target) return target;
  }
  return null;
}
