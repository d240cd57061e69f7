// Finds somewhere to stand near a view, in a scene that was not made for walking.
import { type Box3, Vector3 } from 'three';
import type { Pose } from '../../cameras/pose.ts';
import { type Hit, type Node, querySphere, raycast, type World } from '../../index.ts';

/** These are for a walker of scale 1. */
const [HEADROOM, ELBOW_ROOM, STEP] = [1.9, 0.4, 0.4];
/** Anything narrower is a thing to walk round, and not a place. */
const SMALLEST_PLACE = 4;
/** From higher than this, the ground straight below is not what the user is looking at. */
const HOVERING = 12;
const LEVEL = 0.75;
/** A metre of height costs as much as this many of distance, so that a street wins over a roof. */
const CLIMB = 4;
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

/** The places straight below a point where a walker has a floor and room, from the top down. */
function floorsBelow({ world, sector, scale }: Ground, from: Vector3): Vector3[] {
  const options = { sector, portals: false };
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
    if (!isSpacious || querySphere(world, waist, ELBOW_ROOM * scale, { sector, exact: true }).length > 0) return false;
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
  return hits.filter(isFloor).map(({ point }) => new Vector3(...point));
}

/** Under the eye if that is near the ground; otherwise low down, near what the view is of. Null if there is no floor. */
export function findFloor(ground: Ground, view: Pose): Vector3 | null {
  const { world, sector, box, scale } = ground;
  const size = box.getSize(new Vector3());
  const width = Math.max(size.x, size.z);
  if (width < SMALLEST_PLACE * scale) return null;
  const [below] = floorsBelow(ground, view.position);
  if (below && view.position.y - below.y < HOVERING * scale) return below;

  const seen = raycast(world, view.position.toArray(), view.forward.toArray(), {
    sector,
    portals: false,
    backFaces: false,
  });
  const isInside = box.containsPoint(view.position) && (!seen || view.pitch > -0.3);
  const middle = seen ? new Vector3(...seen.point) : box.getCenter(new Vector3());
  const focus = isInside ? view.position : middle;
  const cost = (floor: Vector3): number => Math.hypot(floor.x - focus.x, floor.z - focus.z) + CLIMB * floor.y;
  const reach = Math.min(width, Math.max(400 * scale, focus.distanceTo(view.position)));
  const floors = RINGS.flatMap((share) =>
    Array.from({ length: share ? SPOKES : 1 }, (_, spoke) => {
      // The first is on the viewer's side.
      const angle = view.yaw + (2 * Math.PI * spoke) / SPOKES;
      const offset = new Vector3(Math.sin(angle), 0, Math.cos(angle)).multiplyScalar(share * reach);
      return floorsBelow(ground, offset.add(focus).setY(box.max.y + HEADROOM * scale));
    }).flat(),
  );
  return floors.sort((a, b) => cost(a) - cost(b))[0] ?? null;
}

/** For a model with no floor: level with its foot, on the viewer's side, and far enough off to see it whole. */
export function placeBeside({ box, scale }: Ground, view: Pose): Vector3 {
  if (box.isEmpty()) return new Vector3();
  const size = box.getSize(new Vector3());
  const distance = Math.hypot(size.x, size.z) / 2 + Math.max(size.y, 1.5 * scale);
  const offset = new Vector3(Math.sin(view.yaw), 0, Math.cos(view.yaw)).multiplyScalar(distance);
  return box.getCenter(new Vector3()).add(offset).setY(box.min.y);
}
