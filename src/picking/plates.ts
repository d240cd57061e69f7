import type { Box3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { firstPortal } from '../portals/rays.ts';
import type { Ray } from './pixels.ts';
import { type Hit, type Leg, legBeyond } from './raycast.ts';

/** On a plate's own side of any portals. The direction is of unit length. */
export interface Line {
  readonly origin: Vec3;
  readonly direction: Vec3;
}

/** A flat thing that is no mesh and answers pointers by itself, such as a panel. Several may work it at once. */
export interface Plate {
  readonly sector: Node | null;
  /** In the world. */
  readonly bounds: Box3;
  distanceAlong(line: Line): number | null;
  /** Comes while a pointer is over it or holds it. Returns a CSS cursor. */
  aim(pointer: object, line: Line): string;
  press(pointer: object): void;
  release(pointer: object): void;
  /** Positive is down. */
  scroll(pointer: object, notches: number): void;
  /** Also ends a press, with no click. */
  leave(pointer: object): void;
  /** Something else was pressed. */
  blur(): void;
}

export interface PlateHit extends Pick<Hit, 'distance' | 'warp'> {
  readonly plate: Plate;
}

const byWorld = new WeakMap<World, Set<Plate>>();

/** Whoever shows a plate adds it here. */
export function platesOf(world: World): Set<Plate> {
  const plates = byWorld.get(world) ?? new Set();
  byWorld.set(world, plates);
  return plates;
}

/** The nearest plate on a ray of unit direction, through portals and off mirrors, whatever meshes are in the way. */
export function nearestPlate(world: World, ray: Ray): PlateHit | null {
  const plates = platesOf(world);
  if (plates.size === 0) return null;
  const { origin, direction, sector = null, minDistance = 0, maxDistance = Infinity } = ray;
  let leg: Leg = { origin, direction, sector, start: 0, scale: 1, portals: [], warp: null };
  for (;;) {
    const [from, to] = [minDistance, maxDistance].map((distance) => Math.max(distance - leg.start, 0) * leg.scale);
    const crossing = firstPortal(world, leg, to);
    let [plate, nearest]: [Plate | null, number] = [null, crossing?.distance ?? to];
    for (const candidate of plates) {
      const along = candidate.sector === leg.sector ? candidate.distanceAlong(leg) : null;
      if (along !== null && along >= from && along <= nearest) [plate, nearest] = [candidate, along];
    }
    if (plate) return { plate, distance: leg.start + nearest / leg.scale, warp: leg.warp?.toArray() ?? null };
    if (!crossing || leg.portals.length >= crossing.portal.depth) return null;
    leg = legBeyond(leg, crossing);
  }
}
