import { Box3, Matrix4, type Plane, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { posedBounds } from '../scene/deform.ts';
import { forEachShownMesh, worldBox } from '../scene/meshes.ts';
import { sectorOf } from '../scene/sectors.ts';
import { Traveller } from './components.ts';
import type { PlacedPortal } from './placed.ts';
import type { Portals } from './portals.ts';

/** A traveller that is part way through a portal, as it also shows on the side that it is not on. */
export interface Guest {
  readonly meshes: readonly Node[];
  /** Its box and its sector, where it is. */
  readonly box: Box3;
  readonly home: Node | null;
  /** Where it also shows, and the way there. */
  readonly sector: Node | null;
  readonly warp: Matrix4;
  readonly scale: number;
}

/** One direction through a portal, and where that starts. */
interface Way extends Omit<Guest, 'meshes' | 'box'> {
  readonly opening: Box3;
  readonly plane: Plane;
}

const knownWays = new WeakMap<readonly PlacedPortal[], Way[]>();
const IDENTITY = new Matrix4();

function alike(a: Matrix4, b: Matrix4): boolean {
  return a.elements.every((value, i) => Math.abs(value - b.elements[i]) < 1e-6);
}

function straddles(box: Box3, opening: Box3, plane: Plane): boolean {
  return box.intersectsBox(opening) && box.intersectsPlane(plane);
}

function waysThrough({ mirror, from, to, box, plane, warp, scale }: PlacedPortal): Way[] {
  if (mirror || (from === to && alike(warp, IDENTITY))) return [];
  const exit = { opening: box.clone().applyMatrix4(warp), plane: plane.clone().applyMatrix4(warp) };
  return [
    { home: from, sector: to, warp, scale, opening: box, plane },
    { home: to, sector: from, warp: warp.clone().invert(), scale: 1 / scale, ...exit },
  ];
}

export function guestsOf(world: World, portals: Portals): Guest[] {
  const travellers = world.query(Traveller).filter((node) => node.get(Traveller)?.enabled && node.shown);
  if (travellers.length === 0) return [];
  const ways = knownWays.get(portals.all) ?? portals.all.flatMap(waysThrough);
  knownWays.set(portals.all, ways);
  const numbers = new Float64Array(6);
  return travellers.flatMap((traveller) => {
    const [meshes, box, home] = [[] as Node[], new Box3(), sectorOf(traveller)];
    forEachShownMesh(traveller, true, (node, geometry, rows) => {
      worldBox(posedBounds(node, geometry, true), rows, numbers);
      box.union(new Box3(new Vector3().fromArray(numbers), new Vector3().fromArray(numbers, 3)));
      meshes.push(node);
    });
    const taken = ways.filter((way) => way.home === home && straddles(box, way.opening, way.plane));
    // A doorway of two portals gives the same way twice.
    return taken
      .filter((way) => way === taken.find(({ sector, warp }) => sector === way.sector && alike(warp, way.warp)))
      .map(({ sector, warp, scale }) => ({ meshes, box, home, sector, warp, scale }));
  });
}
