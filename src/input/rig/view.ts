// Where a rig's parts go when a screen, a mouse or a gamepad stands in for a tracker.
import { Quaternion, Vector3 } from 'three';
import type { CoreEngine } from '../../core/engine.ts';
import type { Vec2 } from '../../core/math.ts';
import { aim } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { defineService, type Point } from '../../core/plugin.ts';
import { Character } from '../../physics/components/characters.ts';
import { type CharacterState, Physics } from '../../physics/service.ts';
import { type Ray, rayThrough, ShownSize } from '../../picking/pixels.ts';
import type { Observer } from '../../scene/observer.ts';
import { isWithin, ownerOf, type Placement, placementOf, scaleOf } from '../../scene/placement.ts';

export type Watched = CoreEngine & { readonly observer: Observer };

/** A camera that follows something, as it would stand if no portal lay between them. */
export interface Gaze extends Placement {
  readonly target: Node;
  /** The target's own eyes. */
  readonly eye: Vector3;
}

/** The plugin `cameras` provides it. */
export const Gazes: Point<(camera: Node) => Gaze | undefined> = defineService('gazes');

/** The eyes are this far below the top of the capsule, which keeps a low ceiling out of the near plane. */
const BROW = 0.16;

/** Of a `Character` in the stance that it has room for, in world metres. */
export function eyeHeightOf(engine: CoreEngine, node: Node): number {
  const { stance, height, crouchHeight, crawlHeight } = node.get(Character) ?? Character.schema.defaults;
  const scale = scaleOf(node);
  const wanted = { stand: height, crouch: crouchHeight, crawl: crawlHeight }[stance] * scale;
  const top = characterState(engine, node)?.height ?? wanted;
  return Math.max(top - BROW * scale, 0.7 * top);
}

/** Null unless physics is walking the node. */
export function characterState(engine: CoreEngine, node: Node | null): CharacterState | null {
  const physics = engine.extensions(Physics).at(-1);
  return node?.has(Character) && physics?.bodyOf(node) === node ? physics.character(node) : null;
}

export function forwardOf({ rotation }: Pick<Placement, 'rotation'>): Vector3 {
  return new Vector3(0, 0, -1).applyQuaternion(rotation);
}

export function cursorRay(engine: Watched, cursor: Vec2 | null): Ray | null {
  const size = cursor && engine.extensions(ShownSize).at(-1)?.();
  return size && size[0] > 0 && size[1] > 0 ? rayThrough(engine, cursor[0], cursor[1], size, true) : null;
}

export interface Stance {
  head: Placement;
  wand: Placement;
  /** Whether the picture is from somewhere other than the head, which makes exact aim hard. */
  fromOutside: boolean;
}

/** With a `cursor`, the wand points through that. Null while there is nothing to follow. */
export function stanceOf(engine: Watched, rig: Node, cursor: Vec2 | null): Stance | null {
  const { camera } = engine.observer;
  const body = ownerOf(rig, Character);
  const gaze = camera ? engine.extensions(Gazes).at(-1)?.(camera) : undefined;
  let stance: Stance | null = null;
  if (gaze && (!body || isWithin(gaze.target, body))) {
    const [{ rotation, sector, eye }, forward] = [gaze, forwardOf(gaze)];
    const beside = gaze.position.clone().addScaledVector(forward, eye.clone().sub(gaze.position).dot(forward));
    const fromOutside = gaze.position.distanceTo(eye) > 1e-6;
    stance = { head: { position: eye, rotation, sector }, wand: { position: beside, rotation, sector }, fromOutside };
  } else if (body && !(camera && isWithin(camera, body))) {
    const head = placementOf(body);
    head.position.y += eyeHeightOf(engine, body);
    stance = { head, wand: head, fromOutside: true };
  } else if (camera) stance = { head: placementOf(camera), wand: placementOf(camera), fromOutside: false };
  const ray = stance && cursorRay(engine, cursor);
  if (!stance || !ray) return stance;
  const rotation = new Quaternion(...aim(new Vector3(), new Vector3(...ray.direction), new Vector3(0, 1, 0)));
  return { ...stance, wand: { position: new Vector3(...ray.origin), rotation, sector: ray.sector ?? null } };
}
