// Finds somewhere to stand near a view, in a scene that was not made for walking.
import { type Box3, Vector3 } from 'three';
import type { Pose } from '../../cameras/pose.ts';
import { type Hit, Mesh, type Node, querySphere, raycast, type World } from '../../index.ts';
import { Walkable } from '../../physics/components/index.ts';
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
const RINGS = [0, 0.01, 0.03, 0.06, 0.12, 0.25, 0.5];
const SPOKES = 8;

export interface Ground {
  world: World;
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

/** The places straight below a point where a walker has a floor and room, from the top down. */
function floorsBelow({ world, sector, scale }: Ground, from: Vector3): Hit[] {
  const options = { sector, portals: false, filter: isSolid };
  const isFloor = ({ point: [x, y, z], normal, front }: Hit, index: number): boolean => {
    if (normal[1] < LEVEL || (!front && index > 0)) return false;
    const above = raycast(world, [x, y + STEP * scale, z], [0, 1, 0], options);
    if (above && above.distance < (HEADROOM - STEP) * scale) return false;
    const around = [0, 1, 2, 3].map(
      (turn) => [Math.cos((turn * Math.PI) / 2), 0, Math.sin((turn * Math.PI) / 2)] as const,
    );
    const waist = [x, y + (STEP + ELBOW_ROOM + 0.1) * scale, z] as const;
    const isSpacious = around.every(([east, , south]) => {
      const beside = [x + east * 0.6 * scale, y + 2 * STEP * scale, z + south * 0.6 * scale] as const;
      return raycast(world, beside, [0, -1, 0], { ...options, maxDistance: 3.5 * STEP * scale });
    });
    if (
      !isSpacious ||
      querySphere(world, waist, ELBOW_ROOM * scale, { sector, filter: isSolid, exact: true }).length > 0
    )
      return false;
    // Under a roof, with only the backs of walls around, is the inside of a solid block.
    return !above || !around.every((way) => raycast(world, waist, way, options)?.front === false);
  };
  const hits: Hit[] = [];
  // `raycastAll` gives each mesh once, and one mesh may hold every storey.
  for (let gone = 0; hits.length < 12; gone = hits[hits.length - 1].distance + 0.01 * scale) {
    const hit = raycast(world, from.toArray(), [0, -1, 0], { ...options, minDistance: gone });
    if (!hit) break;
    hits.push(hit);
  }
  return hits.filter(isFloor);
}

/** Under the eye if that is near the ground; otherwise low down, near what the view is of. Null if there is no floor. */
export function findFloor(ground: Ground, view: Pose): Vector3 | null {
  const { world, sector, box, scale } = ground;
  const size = box.getSize(new Vector3());
  const width = Math.max(size.x, size.z);
  if (width < SMALLEST_PLACE * scale) return null;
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
  const cost = ({ point: [x, y, z], node }: Hit): number => {
    const isGlossy = (node.get(Mesh)?.material?.values.roughness ?? 1) < GLOSSY;
    const isSubmerged = raycast(world, [x, y + STEP * scale, z], [0, 1, 0], { sector })?.front === false;
    const wall = raycast(world, [x, y + 1.6 * scale, z], ahead, { sector, maxDistance: OUTLOOK * scale });
    const cramped = wall ? 4 * (OUTLOOK * scale - wall.distance) : 0;
    return Math.hypot(x - focus.x, z - focus.z) + CLIMB * y + cramped + (isGlossy || isSubmerged ? reach : 0);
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
