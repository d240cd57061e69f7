import { Matrix4, Vector3 } from 'three';
import { checkNumbers } from '../core/fields.ts';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { sectorOf } from '../scene/sectors.ts';
import type { Crossing } from './components.ts';
import { type PlacedPortal, SKIN } from './placed.ts';
import { Portals } from './portals.ts';
import { isWithin } from './rays.ts';

/** One move passes through at most this many portals. */
export const MAX_CROSSINGS = 64;

/** Where a straight move ends, once portals have had their say. */
export interface Passage {
  readonly position: Vec3;
  readonly sector: Node | null;
  /** All its warps as one matrix: apply it to the mover's pose and velocity. */
  readonly warp: readonly number[];
  readonly scale: number;
  /** In order. Empty if it met no portal. */
  readonly crossings: readonly Crossing[];
}

/** Where a move began as a portal sees it, which differs if the portal has moved too. Null rules the portal out. */
type Start = (portal: PlacedPortal) => Vector3 | null;

function nextCrossing(
  portals: readonly PlacedPortal[],
  start: Start,
  end: Vector3,
): { portal: PlacedPortal; share: number; point: Vector3 } | null {
  let next: ReturnType<typeof nextCrossing> = null;
  for (const portal of portals) {
    const after = portal.plane.distanceToPoint(end);
    const from = after < -SKIN && !portal.mirror ? start(portal) : null;
    const before = from ? portal.plane.distanceToPoint(from) : -Infinity;
    if (!from || !(before >= -SKIN)) continue;
    const share = Math.max(before, 0) / (before - after);
    const point = from.clone().lerp(end, share);
    if (share < (next?.share ?? Infinity) && isWithin(portal, point)) next = { portal, share, point };
  }
  return next;
}

/** @internal */
export function follow(portals: Portals, start: Start, end: Vector3, startSector: Node | null): Passage {
  const [position, warp] = [end.clone(), new Matrix4()];
  const crossings: Crossing[] = [];
  let [sector, scale] = [startSector, 1];
  let next = nextCrossing(portals.in(sector), start, position);
  while (next && crossings.length < MAX_CROSSINGS) {
    const { portal, point } = next;
    crossings.push({ portal: portal.node, warp: portal.warp.toArray(), scale: portal.scale });
    for (const carried of [position, point]) carried.applyMatrix4(portal.warp);
    warp.premultiply(portal.warp);
    [sector, scale] = [portal.to, scale * portal.scale];
    next = nextCrossing(portals.in(sector), () => point, position);
  }
  return { position: position.toArray(), sector, warp: warp.elements, scale, crossings };
}

/** Follows a straight move through any portals on its way. It changes nothing. Mirrors are not passed. */
export function throughPortals(world: World, from: Vec3, to: Vec3, sector: Node | null = null): Passage {
  checkNumbers(from, 3, 'from');
  checkNumbers(to, 3, 'to');
  if (sector) world.checkOwn(sector, 'sector');
  const start = new Vector3(...from);
  return follow(Portals.of(world), () => start, new Vector3(...to), sector && sectorOf(sector));
}
