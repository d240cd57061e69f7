// Where to stand in a scene that has no player.
import { Box3, MathUtils, Vector3 } from 'three';
import { headingOf } from '../../cameras/controller.ts';
import { UNSAVED } from '../../core/facts.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { Walkable } from '../../physics/components/index.ts';
import { type Hit, raycast } from '../../picking/raycast.ts';
import { Mesh } from '../../scene/components.ts';
import { boundsOf } from '../../scene/measure.ts';
import { ownerOf, placementOf } from '../../scene/placement.ts';

export interface Start {
  readonly feet: Vector3;
  readonly heading: number;
  readonly scale: number;
  readonly sector: Node | null;
  /** Whether there is ground under the feet. */
  readonly grounded: boolean;
  readonly flying: boolean;
}

/** Anything narrower is a thing to look at, and not a place. */
const SMALLEST_PLACE = 4;
/** A thing whose diagonal is between these is shown at its own size. Any other is made `MODEL` long, with its middle at `TABLE`. */
const [LIFE_SIZE, MODEL, TABLE] = [[0.25, 15], 1.2, 1.15] as const;
/** A camera that a scene has put this high above y = 0 is meant to be someone's eyes. */
const EYE_HEIGHTS = [1, 2.2] as const;
/** Ground is looked for at these shares of the scene's width and depth. */
const SHARES = [0.08, 0.22, 0.36, 0.5, 0.64, 0.78, 0.92];
/** From higher than this, the ground straight below is not what the user is looking at: from among things, and from above them all. */
const [HOVERING, STANDING] = [12, 4];
/** A metre of height costs as much as this many of distance, so that a street wins over a roof. */
const CLIMB = 30;
/** A smoother floor may well be water or glass. */
const GLOSSY = 0.2;
/** With less than this in sight ahead, one starts with one's nose to a wall. */
const OUTLOOK = 25;
const LEVEL = 0.75;

export function boxOf(world: World): Box3 {
  const bounds = boundsOf(world);
  return bounds ? new Box3(new Vector3(...bounds.min), new Vector3(...bounds.max)) : new Box3();
}

/** Under the camera if that is near the ground. Otherwise low down, in the open, and as near to it as can be. */
function groundNear(world: World, eye: Vector3, heading: number, sector: Node | null, box: Box3): Vector3 | null {
  const size = box.getSize(new Vector3());
  const width = Math.max(size.x, size.z);
  if (width < SMALLEST_PLACE) return null;
  const filter = (mesh: Node): boolean => ownerOf(mesh, Walkable)?.get(Walkable)?.enabled !== false;
  const options = { sector, filter, portals: false, backFaces: false };
  const groundUnder = (from: Vector3): Hit[] => {
    const hit = raycast(world, from.toArray(), [0, -1, 0], options);
    return hit && hit.normal[1] > LEVEL ? [hit] : [];
  };
  const [under] = groundUnder(eye);
  if (under && under.distance < (box.containsPoint(eye) ? HOVERING : STANDING)) return new Vector3(...under.point);
  if (!under && size.length() <= LIFE_SIZE[1]) return null;

  const spread = SHARES.flatMap((x) => SHARES.map((z) => new Vector3(x, 0, z).multiply(size).add(box.min).setY(eye.y)));
  const grounds = [eye, ...spread].flatMap(groundUnder);
  const ahead = [-Math.sin(heading), 0, -Math.cos(heading)] as const;
  const cost = ({ node, point: [x, y, z] }: Hit): number => {
    const isGlossy = (node.get(Mesh)?.material?.values.roughness ?? 1) < GLOSSY;
    const isCramped = raycast(world, [x, y + 1.6, z], ahead, { ...options, maxDistance: Math.min(OUTLOOK, width / 8) });
    return (
      Math.hypot(x - eye.x, z - eye.z) +
      CLIMB * y +
      (isGlossy ? 2 * width : 0) +
      (isCramped ? Math.min(width / 2, 4 * (eye.y - y)) : 0)
    );
  };
  const [best] = grounds.map((ground) => ({ ground, cost: cost(ground) })).sort((a, b) => a.cost - b.cost);
  if (!best) return null;
  // The top of a tall thing is no place to start.
  const isLow = size.y < width / 3 || best.ground.point[1] < box.min.y + size.y / 4;
  return isLow ? new Vector3(...best.ground.point) : null;
}

/** Before a thing, on the camera's side of it. */
function beside(box: Box3, heading: number, scale: number): Vector3 {
  const size = box.getSize(new Vector3());
  const distance = Math.hypot(size.x, size.z) / 2 + Math.max(size.y * 0.8, 0.45 * scale);
  const middle = box.getCenter(new Vector3());
  const floor = Math.min(box.min.y, middle.y - TABLE * scale);
  const standsTall = size.y > MODEL * scale;
  return middle
    .add(new Vector3(Math.sin(heading), 0, Math.cos(heading)).multiplyScalar(distance))
    .setY(standsTall ? box.min.y : floor);
}

/** `asModel` shows the whole scene as a thing on a table, whatever it is. */
export function findStart(world: World, camera: Node | null, eyeHeight: number, asModel: boolean): Start {
  const box = boxOf(world);
  const { position: eye, sector } = camera
    ? placementOf(camera)
    : { position: new Vector3(0, eyeHeight, 0), sector: null };
  const usual = { heading: camera ? headingOf(camera) : 0, scale: 1, sector, grounded: false, flying: false };
  const diagonal = box.getSize(new Vector3()).length();
  if (!asModel || diagonal === 0) {
    const ground = groundNear(world, eye, usual.heading, sector, box);
    if (ground) return { ...usual, feet: ground, grounded: true };
    const isEyes = !camera?.tags.includes(UNSAVED) && eye.y === MathUtils.clamp(eye.y, ...EYE_HEIGHTS);
    if (isEyes) return { ...usual, feet: eye.setY(0) };
    if (diagonal === 0 || box.containsPoint(eye)) return { ...usual, feet: eye.setY(eye.y - eyeHeight), flying: true };
  }
  const fits = diagonal >= LIFE_SIZE[0] && diagonal <= (asModel ? 2 * MODEL : LIFE_SIZE[1]);
  const scale = fits ? 1 : diagonal / MODEL;
  return { ...usual, scale, feet: beside(box, usual.heading, scale) };
}
