import { Vector2, Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { type PlacedPortal, SKIN } from './placed.ts';
import { Portals } from './portals.ts';
import { contains } from './shape.ts';

export interface SectorRay {
  readonly origin: Vec3;
  /** Of length 1. */
  readonly direction: Vec3;
  readonly sector: Node | null;
}

export interface PortalHit {
  readonly portal: PlacedPortal;
  readonly distance: number;
  /** Starts just past the exit, clear of any wall that is flush with it. */
  readonly beyond: SectorRay;
}

/** Whether a point in a portal's plane is within its outline. */
export function isWithin({ shape, toShape }: PlacedPortal, point: Vector3): boolean {
  const { x, y } = point.clone().applyMatrix4(toShape);
  return contains(shape, new Vector2(x, y));
}

/** The nearest portal or mirror that a ray enters from the front. */
export function firstPortal(world: World, ray: SectorRay, maxDistance = Infinity): PortalHit | null {
  const portals = Portals.of(world).in(ray.sector);
  if (portals.length === 0) return null;
  const [origin, direction] = [new Vector3(...ray.origin), new Vector3(...ray.direction)];
  const pointAt = (distance: number): Vector3 => origin.clone().addScaledVector(direction, distance);
  let [portal, distance]: [PlacedPortal | null, number] = [null, maxDistance];
  for (const candidate of portals) {
    const [height, fall] = [candidate.plane.distanceToPoint(origin), -candidate.plane.normal.dot(direction)];
    const along = Math.max(height, 0) / fall;
    if (height >= -SKIN && fall > 0 && along <= distance && isWithin(candidate, pointAt(along)))
      [portal, distance] = [candidate, along];
  }
  if (!portal) return null;
  // Far enough to clear the rounding of single-precision vertices.
  const start = pointAt(distance).addScaledVector(portal.plane.normal, -10 * SKIN);
  const beyond = {
    origin: start.applyMatrix4(portal.warp).toArray(),
    direction: direction.transformDirection(portal.warp).toArray(),
    sector: portal.to,
  };
  return { portal, distance, beyond };
}
