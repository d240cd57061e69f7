// Where a teleport would land.
import { Matrix3, Matrix4, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import type { Ray } from '../../picking/pixels.ts';
import { raycast } from '../../picking/raycast.ts';
import { throughPortals } from '../../portals/paths.ts';
import { firstPortal } from '../../portals/rays.ts';
import type { Person } from './person.ts';

export interface Spot {
  readonly point: Vector3;
  readonly sector: Node | null;
}

export interface Arc {
  /** In runs: each portal on the way begins another. */
  readonly runs: readonly (readonly Spot[])[];
  /** Where it meets something. `warp` is what the portals on the way did. */
  readonly end: (Spot & { readonly normal: Vector3; readonly warp: Matrix4; readonly allowed: boolean }) | null;
}

/** The flight is followed in so many straight parts, for so many times as long as a throw straight up takes to stop. */
const [PARTS, FLIGHT] = [30, 2.6];
/** With no body to measure, a place needs this much room above it. */
const HEADROOM = 1.2;

interface Meeting extends Spot {
  normal: Vector3;
  distance: number;
  refused: boolean;
}

function meet(person: Person, { point, sector }: Spot, way: Vector3, passesPortal: boolean): Meeting | null {
  const [from, along, length] = [point.toArray(), way.toArray(), way.length()];
  const options = { sector, maxDistance: length, filter: person.obstacles, backFaces: false };
  const seen = raycast(person.rig.world, from, along, options);
  // Barriers and colliders with no mesh. The wall that a portal is flush with stops nobody.
  const felt =
    !passesPortal && person.physics?.raycast(from, along, { ...person.castOptions(sector), distance: length });
  const { floor } = person.settings;
  const toFloor = floor !== null && way.y < 0 ? ((floor - point.y) / way.y) * length : -1;
  const at = (distance: number): Vector3 => point.clone().addScaledVector(way, distance / length);
  const glass = firstPortal(
    person.rig.world,
    { origin: from, direction: way.clone().normalize().toArray(), sector },
    length,
  );
  const meetings = [
    glass?.portal.mirror && { distance: glass.distance, normal: glass.portal.plane.normal.toArray(), refused: true },
    seen && { distance: seen.distance, normal: seen.normal, refused: false },
    felt && { distance: felt.distance, normal: felt.normal, refused: false },
    toFloor >= 0 && toFloor <= length && { distance: toFloor, normal: [0, 1, 0], refused: false },
  ];
  const [first] = meetings.flatMap((one) => one || []).sort((a, b) => a.distance - b.distance);
  return first ? { ...first, point: at(first.distance), sector, normal: new Vector3().fromArray(first.normal) } : null;
}

function hasRoom(person: Person, { point, sector }: Spot, growth: number): boolean {
  const { physics, rig, obstacles } = person;
  if (physics && Math.abs(growth - 1) < 1e-6) {
    const { shape, middle } = person.capsule;
    return physics.overlap(shape, [point.x, point.y + middle, point.z], person.castOptions(sector)).length === 0;
  }
  const maxDistance = HEADROOM * person.scale * growth;
  const options = { sector, filter: obstacles, minDistance: maxDistance / 20, maxDistance, portals: false };
  return !raycast(rig.world, point.toArray(), [0, 1, 0], options);
}

/** A throw that carries `range` over level ground at 45 degrees. */
export function traceArc(person: Person, { origin, direction, sector = null }: Ray): Arc {
  const { range, maxSlope } = person.settings;
  const [{ world }, tick] = [person.rig, FLIGHT / PARTS];
  // With a unit of time in which gravity takes away the whole speed, both are as large as the range.
  let pull = range * person.scale;
  const velocity = new Vector3(...direction).setLength(pull);
  const warp = new Matrix4();
  let here: Spot = { point: new Vector3(...origin), sector };
  const runs = [[here]];
  for (let part = 0; part < PARTS; part++) {
    const way = velocity.clone().multiplyScalar(tick);
    way.y -= (pull * tick * tick) / 2;
    velocity.y -= pull * tick;
    if (!(way.length() > 0 && Number.isFinite(way.length() + here.point.length()))) break;
    const pass = (to: Vector3) => throughPortals(world, here.point.toArray(), to.toArray(), here.sector);
    const whole = pass(here.point.clone().add(way));
    const met = meet(person, here, way, whole.crossings.length > 0);
    const passage = met ? pass(met.point) : whole;
    const by = new Matrix4().fromArray(passage.warp);
    if (passage.crossings.length > 0) runs.push([]);
    here = { point: new Vector3(...passage.position), sector: passage.sector };
    runs[runs.length - 1].push(here);
    warp.premultiply(by);
    velocity.applyMatrix3(new Matrix3().setFromMatrix4(by));
    pull *= passage.scale;
    if (!met) continue;
    const isLevel = !met.refused && met.normal.y >= Math.cos(maxSlope);
    const allowed = isLevel && hasRoom(person, here, warp.getMaxScaleOnAxis());
    return { runs, end: { ...here, normal: met.normal, warp, allowed } };
  }
  return { runs, end: null };
}
