// Finds somewhere to stand near a view, in a scene that was not made for walking.
import { type Box3, Vector3 } from 'three';
import type { Pose } from '../../cameras/pose.ts';
import { type Hit, Mesh, type Node, querySphere, raycast, type World } from '../../index.ts';
import { Body, Collider, Walkable } from '../../physics/components/index.ts';
import type { PhysicsWorld } from '../../physics/service.ts';
import { ownerOf } from '../../scene/placement.ts';

/** These are for a walker of scale 1. */
const [HEADROOM, ELBOW_ROOM, STEP] = [1.9, 0.4, 0.4];
/** Anything narrower is a thing to walk round, and not a place. */
const SMALLEST_PLACE = 4;
/** From higher than this, the ground straight below is not what the user is looking at: from among things, and from above them all. */
const [HOVERING, STANDING] = [12, 4];
const LEVEL = 0.75;
/** A metre of height costs as much as this many of distance, so that a street wins over a roof. */
const CLIMB = 4;
/** A smoother floor may well be water or glass. */
const GLOSSY = 0.2;
/** With less than this in sight ahead, a walker starts with its nose to a wall. */
const OUTLOOK = 12;
/** It starts this far short of what the view is of, so as to see that. */
const STANDING_BACK = 4;
const MOST_LAYERS = 12;
const DOWN = [0, -1, 0] as const;
const RINGS = [0, 0.01, 0.03, 0.06, 0.12, 0.25, 0.37, 0.5];
const SPOKES = 8;

export interface Ground {
  world: World;
  physics: PhysicsWorld;
  sector: Node | null;
  box: Box3;
  scale: number;
}

/** How large a walker suits a model whose units may not be metres. */
export function guessScale(box: Box3): number {
  const { x, y, z } = box.getSize(new Vector3());
  const [width, longest] = [Math.max(x, z), Math.max(x, y, z)];
  if (!(longest > 0)) return 1;
  if (longest < 0.5) return Math.max(longest, 0.01);
  // Land is wide and low whatever its size. A building 2,000 high is in millimetres, and one 200 high in centimetres.
  if (y < width / 15) return 1;
  return y >= 2000 ? 1000 : y >= 200 ? 100 : 1;
}

function isSolid(mesh: Node): boolean {
  return ownerOf(mesh, Walkable)?.get(Walkable)?.enabled !== false;
}

type Surface = Pick<Hit, 'node' | 'point' | 'normal' | 'distance' | 'front'>;

/** Of meshes and of colliders, which may have none, from the top down. */
function surfacesBelow({ world, physics, sector, scale }: Ground, from: Vector3): Surface[] {
  const drawn: Surface[] = [];
  // `raycastAll` gives each mesh once, and one mesh may hold every storey.
  for (let gone = 0; drawn.length < MOST_LAYERS; gone = drawn[drawn.length - 1].distance + 0.01 * scale) {
    const hit = raycast(world, from.toArray(), DOWN, {
      sector,
      portals: false,
      cuts: false,
      filter: isSolid,
      minDistance: gone,
    });
    if (!hit) break;
    drawn.push(hit);
  }
  const felt: Surface[] = [];
  const filter = (node: Node): boolean =>
    (node.has(Collider) || node.has(Body)) && !felt.some((surface) => surface.node === node);
  while (felt.length < MOST_LAYERS) {
    const hit = physics.raycast(from.toArray(), DOWN, { sector, filter, distance: 10_000 * scale });
    if (!hit) break;
    felt.push({ ...hit, front: true });
  }
  const unseen = felt.filter(({ distance }) => drawn.every((hit) => Math.abs(hit.distance - distance) > 0.01 * scale));
  return [...drawn, ...unseen].sort((a, b) => a.distance - b.distance);
}

/** The places straight below a point where a walker has a floor and room, from the top down. */
function floorsBelow(ground: Ground, from: Vector3): Surface[] {
  const { world, physics, sector, scale } = ground;
  const options = { sector, portals: false, filter: isSolid };
  const isFloor = ({ point: [x, y, z], normal, front }: Surface, index: number): boolean => {
    if (normal[1] < LEVEL || (!front && index > 0)) return false;
    const above = raycast(world, [x, y + STEP * scale, z], [0, 1, 0], options);
    if (above && above.distance < (HEADROOM - STEP) * scale) return false;
    const around = [0, 1, 2, 3].map(
      (turn) => [Math.cos((turn * Math.PI) / 2), 0, Math.sin((turn * Math.PI) / 2)] as const,
    );
    const waist = [x, y + (STEP + ELBOW_ROOM + 0.1) * scale, z] as const;
    // A mesh need not be solid, and a ray that starts inside an unseen wall goes no distance.
    const isSpacious = [[0, 0, 0], ...around].every(([east, , south]) => {
      const beside = [x + east * 0.6 * scale, y + 2 * STEP * scale, z + south * 0.6 * scale] as const;
      return physics.raycast(beside, DOWN, { sector, walkable: true, distance: 3.5 * STEP * scale })?.distance;
    });
    if (
      !isSpacious ||
      querySphere(world, waist, ELBOW_ROOM * scale, { sector, filter: isSolid, exact: true }).length > 0
    )
      return false;
    // Under a roof, with only the backs of walls around, is the inside of a solid block.
    return !above || !around.every((way) => raycast(world, waist, way, options)?.front === false);
  };
  return surfacesBelow(ground, from).filter(isFloor);
}

/** Whether a wall that cannot be seen stands between a place and a goal. */
function isWalledOff({ world, physics, sector, scale }: Ground, [x, y, z]: Surface['point'], goal: Vector3): boolean {
  const [from, way] = [[x, y + scale, z] as const, [goal.x - x, 0, goal.z - z] as const];
  const distance = Math.hypot(...way);
  const felt = distance > 0 && physics.raycast(from, way, { sector, walkable: true, distance });
  return !!felt && !raycast(world, from, way, { sector, maxDistance: felt.distance + scale });
}

/** Under the eye if that is near the ground; otherwise low down, near what the view is of. Null if there is no floor. */
export function findFloor(ground: Ground, view: Pose): Vector3 | null {
  const { world, sector, box, scale } = ground;
  const size = box.getSize(new Vector3());
  const width = Math.max(size.x, size.z);
  if (width < SMALLEST_PLACE * scale) {
    // All that can be seen is small, but it may stand on a collider.
    const [beside] = floorsBelow(ground, placeBeside(ground, view).setY(Math.max(box.max.y, 0) + HOVERING * scale));
    return beside ? new Vector3(...beside.point) : null;
  }
  const [below] = floorsBelow(ground, view.position);
  const highest = box.containsPoint(view.position) ? HOVERING : STANDING;
  if (below && below.distance < highest * scale) return new Vector3(...below.point);

  const seen = raycast(world, view.position.toArray(), view.forward.toArray(), {
    sector,
    portals: false,
    backFaces: false,
  });
  const isInside = box.containsPoint(view.position) && (!seen || view.pitch > -0.3);
  const middle = seen ? new Vector3(...seen.point) : box.getCenter(new Vector3());
  const focus = isInside ? view.position : middle;
  const reach = Math.min(width, Math.max(400 * scale, focus.distanceTo(view.position)));
  const ahead = [-Math.sin(view.yaw), 0, -Math.cos(view.yaw)] as const;
  const back = isInside ? 0 : STANDING_BACK * scale;
  const ideal = new Vector3(...ahead).multiplyScalar(-back).add(focus);
  const cost = ({ point: [x, y, z], node }: Surface): number => {
    const isGlossy = (node.get(Mesh)?.material?.values.roughness ?? 1) < GLOSSY;
    const above = raycast(world, [x, y + STEP * scale, z], [0, 1, 0], { sector });
    // Someone who looks on from outside has not seen what lies under a roof or a hull.
    const unexpected = isGlossy || above?.front === false ? reach : above && !isInside ? reach / 2 : 0;
    const wall = raycast(world, [x, y + 1.6 * scale, z], ahead, { sector, maxDistance: OUTLOOK * scale });
    const cramped = wall ? 4 * (OUTLOOK * scale - wall.distance) : 0;
    const astray = Math.hypot(x - ideal.x, z - ideal.z) + 2 * Math.max(back - Math.hypot(x - focus.x, z - focus.z), 0);
    return astray + CLIMB * y + cramped + unexpected + (isWalledOff(ground, [x, y, z], focus) ? reach : 0);
  };
  const floors = RINGS.flatMap((share) =>
    Array.from({ length: share ? SPOKES : 1 }, (_, spoke) => {
      // The first is on the viewer's side.
      const angle = view.yaw + (2 * Math.PI * spoke) / SPOKES;
      const offset = new Vector3(Math.sin(angle), 0, Math.cos(angle)).multiplyScalar(share * reach);
      return floorsBelow(ground, offset.add(focus).setY(box.max.y + HEADROOM * scale));
    }).flat(),
  );
  const [best] = floors.map((floor) => ({ floor, cost: cost(floor) })).sort((a, b) => a.cost - b.cost);
  return best ? new Vector3(...best.floor.point) : null;
}

/** For a model with no floor: level with its foot, on the viewer's side, and far enough off to see it whole. */
export function placeBeside({ box, scale }: Ground, view: Pose): Vector3 {
  if (box.isEmpty()) return new Vector3();
  const size = box.getSize(new Vector3());
  const distance = Math.hypot(size.x, size.z) / 2 + Math.max(size.y, 1.5 * scale);
  const offset = new Vector3(Math.sin(view.yaw), 0, Math.cos(view.yaw)).multiplyScalar(distance);
  return box.getCenter(new Vector3()).add(offset).setY(box.min.y);
}
