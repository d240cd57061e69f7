import { Matrix3, Matrix4, Vector3 } from 'three';
import { field, invalid } from '../core/fields.ts';
import type { Mat4, Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { firstPortal, type PortalHit } from '../portals/rays.ts';
import { sizeOf } from '../visibility/caps.ts';
import { removes } from '../visibility/cuts.ts';
import { capAlongZ } from './cut-hits.ts';
import { landHits } from './land-hits.ts';
import { PlacedMesh } from './placed-mesh.ts';
import { checkDistance, checkOptions, checkPoint, openScope, type Scope, type ScopeOptions } from './scope.ts';

export interface Hit {
  node: Node;
  /** In the world, where the node is: beyond a portal, it is not on the ray that was cast. */
  point: Vec3;
  /** The triangle's unit normal in the world, on the side that the ray came from. */
  normal: Vec3;
  /** Along the ray that was cast, in the metres of the place where it started. */
  distance: number;
  /** Its number in the geometry, or -1 on the cap of a cut, on terrain and on a trunk. */
  triangle: number;
  /** Whether the ray met its front. */
  front: boolean;
  /** The portals and mirrors on the way, in order. */
  portals: readonly Node[];
  /** What they do to points on the ray's own side; null if there were none. */
  warp: Mat4 | null;
}

export interface RaycastOptions extends ScopeOptions {
  /** Metres. 0 unless given. */
  minDistance?: number;
  /** Metres. No limit unless given. */
  maxDistance?: number;
  /** Whether the backs of one-sided materials, which are not drawn, stop the ray. True unless given. */
  backFaces?: boolean;
  /** Whether the ray goes through portals and off mirrors; if not, it ignores them. True unless given. */
  portals?: boolean;
  /** Whether the ray passes what a `Cut` takes away, and stops at caps; if not, meshes are whole. True unless given. */
  cuts?: boolean;
  /** Whether the trunks and rocks of a `Vegetation` stop the ray. True unless given. */
  trunks?: boolean;
}

/** @internal The part of a ray that lies between two portals. */
export interface Leg {
  origin: Vec3;
  /** Of unit length. */
  direction: Vec3;
  sector: Node | null;
  /** The distance before it. */
  start: number;
  /** Its metres for each of the first leg's. */
  scale: number;
  portals: readonly Node[];
  warp: Matrix4 | null;
}

/** @internal */
export const RAYCAST_KEYS = [
  'filter',
  'sector',
  'minDistance',
  'maxDistance',
  'backFaces',
  'portals',
  'cuts',
  'trunks',
];
const flag = field.boolean();
/** A portal that is flush with a wall wins over it. */
const FLUSH = 1e-6;
/** Caps that are nearer each other than this share of their meshes' size lie in one plane. */
const CAP_TIE = 1e-5;

/** The nearest triangle on a ray, of the shown meshes and terrains at full detail, or the nearest trunk. `direction` may have any length. */
export function raycast(scope: World | Node, origin: Vec3, direction: Vec3, options: RaycastOptions = {}): Hit | null {
  return cast(scope, origin, direction, options, false)[0] ?? null;
}

/** Each mesh on a ray, where the ray first meets it, nearest first. One seen again through a portal comes again. */
export function raycastAll(scope: World | Node, origin: Vec3, direction: Vec3, options: RaycastOptions = {}): Hit[] {
  return cast(scope, origin, direction, options, true);
}

/** @internal */
export function unitDirection(direction: Vec3): Vec3 {
  checkPoint(direction, 'direction');
  const length = Math.hypot(direction[0], direction[1], direction[2]);
  if (length === 0) throw invalid('direction', 'a vector with some length', direction);
  return [direction[0] / length, direction[1] / length, direction[2] / length];
}

function cast(within: World | Node, origin: Vec3, direction: Vec3, options: RaycastOptions, all: boolean): Hit[] {
  checkPoint(origin, 'origin');
  checkOptions('raycast options', options, RAYCAST_KEYS);
  const { minDistance = 0, maxDistance = Infinity } = options;
  checkDistance(minDistance, 'minDistance');
  checkDistance(maxDistance, 'maxDistance');
  const backFaces = flag.parse(options.backFaces ?? true, 'backFaces');
  const throughPortals = flag.parse(options.portals ?? true, 'portals');
  const cuts = flag.parse(options.cuts ?? true, 'cuts');
  const trunks = flag.parse(options.trunks ?? true, 'trunks');
  const scope = openScope(within, options);
  const { sector } = scope;
  let hits: Hit[] = [];
  let leg: Leg = { origin, direction: unitDirection(direction), sector, start: 0, scale: 1, portals: [], warp: null };
  for (;;) {
    const [from, to] = [minDistance, maxDistance].map((distance) => Math.max(distance - leg.start, 0) * leg.scale);
    const crossing = throughPortals ? firstPortal(scope.world, leg, to) : null;
    hits = hits.concat(
      hitsOn(leg, scope, from, crossing ? crossing.distance * (1 - FLUSH) : to, { backFaces, cuts, trunks, all }),
    );
    if (!crossing || (hits.length > 0 && !all) || leg.portals.length >= crossing.portal.depth) return hits;
    leg = legBeyond(leg, crossing);
  }
}

/** @internal */
export function legBeyond(leg: Leg, { portal, distance, beyond }: PortalHit): Leg {
  return {
    ...beyond,
    start: leg.start + distance / leg.scale,
    scale: leg.scale * portal.scale,
    portals: [...leg.portals, portal.node],
    warp: new Matrix4().multiplyMatrices(portal.warp, leg.warp ?? new Matrix4()),
  };
}

/** Takes the world's axes to right-handed ones with `direction` as Z. */
function axesAlong(direction: Vec3): Matrix3 {
  const z = new Vector3(...direction);
  const x = (Math.abs(z.z) > Math.abs(z.x) ? new Vector3(0, z.z, -z.y) : new Vector3(-z.y, z.x, 0)).normalize();
  const y = z.clone().cross(x);
  return new Matrix3(x.x, x.y, x.z, y.x, y.y, y.z, z.x, z.y, z.z);
}

interface Manner {
  backFaces: boolean;
  cuts: boolean;
  trunks: boolean;
  all: boolean;
}

interface Found {
  mesh: PlacedMesh;
  z: number;
  triangle: number;
  front: boolean;
  /** A cap's. */
  normal?: Vector3;
}

function hitsOn(leg: Leg, scope: Scope, from: number, to: number, manner: Manner): Hit[] {
  const { backFaces, all } = manner;
  const { slots, world } = scope;
  const turn = axesAlong(leg.direction);
  const found: Found[] = [];
  const pointAt = (z: number): Vector3 => new Vector3(...leg.origin).addScaledVector(new Vector3(...leg.direction), z);
  let limit = to;
  slots.alongRay(leg.origin, leg.direction, leg.sector, (slot) => {
    const node = world.store.nodes[slot] as Node;
    const geometry = slots.geometries[slot] as Geometry;
    if (geometry.triangleCount === 0 || !scope.accepts(node)) return limit;
    const mesh = new PlacedMesh(node, geometry, leg.origin, turn);
    // The default material has two sides.
    const bothSides = backFaces || (slots.materials[slot]?.values.doubleSided ?? true);
    const cuts = manner.cuts ? slots.cuts.of(slots.cutsOf(slot)) : [];
    const nearest: Found = { mesh, z: limit, triangle: -1, front: false };
    mesh.alongZ(from, limit, (z, facing, triangle) => {
      const front = facing !== mesh.mirrored;
      if ((front || bothSides) && !cuts.some((cut) => removes(cut, pointAt(z))))
        Object.assign(nearest, { z, triangle, front });
      return nearest.z;
    });
    const cap = cuts.length > 0 && capAlongZ(slots, mesh, from, nearest.z, bothSides);
    if (cap) Object.assign(nearest, cap, { triangle: -1 });
    else if (nearest.triangle < 0) return limit;
    found.push(nearest);
    if (!all) limit = Math.min(limit, nearest.z + (cap ? CAP_TIE * sizeOf(slots, slot) : 0));
    return limit;
  });
  // Of meshes in the same place the latest wins, whatever the shape of the index.
  const capsTie = (a: Found, b: Found): number => {
    if (!a.normal || !b.normal) return 0;
    const [first, second] = [a, b].map(({ mesh }) => sizeOf(slots, mesh.node.index));
    return Math.abs(a.z - b.z) <= CAP_TIE * Math.max(first, second) ? first - second : 0;
  };
  found.sort((a, b) => capsTie(a, b) || a.z - b.z || b.mesh.node.serial - a.mesh.node.serial);
  const hits = found.slice(0, all ? undefined : 1).map(({ mesh, z, triangle, front, normal: ofCap }): Hit => {
    const normal = ofCap ?? mesh.corners(triangle).getNormal(new Vector3());
    if (normal.z > 0) normal.negate();
    return {
      node: mesh.node,
      point: pointAt(z).toArray(),
      normal: normal.applyMatrix3(turn.clone().transpose()).addScalar(0).toArray(),
      distance: leg.start + z / leg.scale,
      triangle,
      front,
      portals: leg.portals,
      warp: leg.warp?.toArray() ?? null,
    };
  });
  const lands = landHits(scope, leg, [from, limit], manner).map(
    ({ distance, ...hit }): Hit => ({
      ...hit,
      point: pointAt(distance).toArray(),
      distance: leg.start + distance / leg.scale,
      triangle: -1,
      portals: leg.portals,
      warp: leg.warp?.toArray() ?? null,
    }),
  );
  if (lands.length === 0) return hits;
  return [...hits, ...lands].sort((a, b) => a.distance - b.distance).slice(0, all ? undefined : 1);
}
