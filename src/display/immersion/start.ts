// Where to stand in a scene that has no player.
import { Box3, MathUtils, Vector3 } from 'three';
import { headingOf } from '../../cameras/controller.ts';
import { UNSAVED } from '../../core/facts.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { Walkable } from '../../physics/components/index.ts';
import { raycast } from '../../picking/raycast.ts';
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
/** Ground is looked for at these shares of the way from the camera to the scene's middle. */
const APPROACH = [0, 0.15, 0.3, 0.45, 0.6, 0.7, 0.8, 0.9];
/** Ground this near below the camera is what it stands on. Ground within a step of the lowest is as good as that. */
const [STANDING, STEP] = [4, 0.4];
const LEVEL = 0.75;

export function boxOf(world: World): Box3 {
  const bounds = boundsOf(world);
  return bounds ? new Box3(new Vector3(...bounds.min), new Vector3(...bounds.max)) : new Box3();
}

function groundNear(world: World, eye: Vector3, sector: Node | null, box: Box3): Vector3 | null {
  const size = box.getSize(new Vector3());
  if (Math.max(size.x, size.z) < SMALLEST_PLACE) return null;
  const filter = (mesh: Node): boolean => ownerOf(mesh, Walkable)?.get(Walkable)?.enabled !== false;
  const middle = box.getCenter(new Vector3()).setY(eye.y);
  const grounds = APPROACH.flatMap((share) => {
    const from = eye.clone().lerp(middle, share).toArray();
    const hit = raycast(world, from, [0, -1, 0], { sector, filter, portals: false, backFaces: false });
    return hit && hit.normal[1] > LEVEL ? { point: new Vector3(...hit.point), isUnder: share === 0 } : [];
  });
  const [first] = grounds;
  if (first?.isUnder && (box.containsPoint(eye) || eye.y - first.point.y < STANDING)) return first.point;
  // Someone who looks on from outside does not expect to start on a roof.
  const lowest = Math.min(...grounds.map(({ point }) => point.y));
  const isLand = size.y < Math.max(size.x, size.z) / 3;
  if (!isLand && lowest > box.min.y + size.y / 4) return null;
  return grounds.find(({ point }) => point.y < lowest + STEP)?.point ?? null;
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
    const ground = groundNear(world, eye, sector, box);
    if (ground) return { ...usual, feet: ground, grounded: true };
    const isEyes = !camera?.tags.includes(UNSAVED) && eye.y === MathUtils.clamp(eye.y, ...EYE_HEIGHTS);
    if (isEyes) return { ...usual, feet: eye.setY(0) };
    if (diagonal === 0 || box.containsPoint(eye)) return { ...usual, feet: eye.setY(eye.y - eyeHeight), flying: true };
  }
  const fits = diagonal >= LIFE_SIZE[0] && diagonal <= (asModel ? 2 * MODEL : LIFE_SIZE[1]);
  const scale = fits ? 1 : diagonal / MODEL;
  return { ...usual, scale, feet: beside(box, usual.heading, scale) };
}
