// How far a camera can stand from its target before something comes between them, or into the near plane.
import { Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { querySphere } from '../picking/queries.ts';
import { raycast } from '../picking/raycast.ts';
import { throughPortals } from '../portals/paths.ts';
import { Portals } from '../portals/portals.ts';
import { firstPortal, type SectorRay } from '../portals/rays.ts';

const MOST_PORTALS = 8;
/** A portal that is flush with a wall wins over it. */
const FLUSH = 1e-6;
const [MOST_STEPS, HALVINGS] = [16, 8];

type Filter = (mesh: Node) => boolean;

/** As `raycast` finds, but a mirror stops it. */
function lineOfSight(world: World, start: SectorRay, length: number, filter: Filter): number {
  let [ray, gone, scale] = [start, 0, 1];
  for (let leg = 0; leg < MOST_PORTALS; leg++) {
    const left = Math.max(length - gone, 0) * scale;
    const crossing = firstPortal(world, ray, left);
    const maxDistance = crossing ? crossing.distance * (1 - FLUSH) : left;
    const hit = raycast(world, ray.origin, ray.direction, { sector: ray.sector, filter, maxDistance, portals: false });
    if (hit) return gone + hit.distance / scale;
    if (!crossing) return length;
    gone += crossing.distance / scale;
    if (crossing.portal.mirror) break;
    [ray, scale] = [crossing.beyond, scale * crossing.portal.scale];
  }
  return gone;
}

/** The farthest distance along a ray, up to `length`, at which a ball is in sight of the origin and touches nothing. */
export function clearLength(world: World, ray: SectorRay, length: number, radius: number, filter: Filter): number {
  const isFree = (distance: number): boolean => {
    const end = new Vector3(...ray.direction).multiplyScalar(distance).add(new Vector3(...ray.origin));
    const { position, sector } = throughPortals(world, ray.origin, end.toArray(), ray.sector);
    const near = Portals.of(world)
      .in(sector)
      .filter(({ box }) => box.distanceToPoint(new Vector3(...position)) < radius);
    // A portal needs no hole in its wall, and the ball has to pass that wall.
    if (near.length > 0) return !near.some(({ mirror }) => mirror);
    return querySphere(world, position, radius, { sector, filter, exact: true }).length === 0;
  };
  const seen = lineOfSight(world, ray, length, filter);
  if (seen === length && isFree(length)) return length;
  const step = Math.max(radius, seen / MOST_STEPS);
  let [free, blocked] = [seen - step, seen];
  while (free > 0 && !isFree(free)) [free, blocked] = [free - step, free];
  if (free <= 0) [free, blocked] = [0, Math.min(step, seen)];
  for (let halving = 0; halving < HALVINGS; halving++) {
    const middle = (free + blocked) / 2;
    if (isFree(middle)) free = middle;
    else blocked = middle;
  }
  return free;
}
