// This machine's own participant: where they are, and putting them somewhere else.
import { Quaternion, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import { teleport } from '../portals/crossing.ts';
import type { Observer } from '../scene/observer.ts';
import { living, place, placementOf, scaleOf } from '../scene/placement.ts';
import { FLAGS, Flag, HEAD, HEIGHT, LEFT, RIGHT } from './poses.ts';
import type { Self, Whereabouts } from './service.ts';

export const headOf = (self: Self, observer: Observer): Node | null => living(self.head) ?? observer.camera;

/** Fills in a person's pose, but for `Flag.Jumps`. Returns null if there is no head. */
export function readSelf(
  self: Self,
  observer: Observer,
  out: Float64Array,
): { sector: Node | null; scale: number } | null {
  const [head, body] = [headOf(self, observer), living(self.body)];
  if (!head) return null;
  const { position, rotation, sector } = placementOf(head);
  const scale = body ? scaleOf(body) : 1;
  position.toArray(out, HEAD);
  out.set(rotation.toArray(), HEAD + 3);
  out[HEIGHT] = body ? Math.max(0, position.y - placementOf(body).position.y) / scale : 0;
  out[FLAGS] = (body ? Flag.Walking : 0) | (self.pointing ? Flag.Pointing : 0);
  for (const [hand, at, flag] of [
    [self.leftHand, LEFT, Flag.Left] as const,
    [self.rightHand, RIGHT, Flag.Right] as const,
  ]) {
    const own = hand?.alive ? placementOf(hand) : null;
    out.set(own ? [...own.position.sub(position).divideScalar(scale), ...own.rotation] : [0, 0, 0, 0, 0, 0, 1], at);
    if (own) out[FLAGS] |= flag;
  }
  return { sector, scale };
}

/** Moves the body, or with none the head, so that the head comes to a place. */
export function moveSelf(self: Self, observer: Observer, { position, rotation, sector = null }: Whereabouts): void {
  const [head, body] = [headOf(self, observer), living(self.body)];
  if (!head) return;
  const mover = body ?? head;
  const now = placementOf(mover);
  const goal = new Vector3(...position).sub(placementOf(head).position).add(now.position);
  if (!body && rotation) place(head, { ...now, rotation: new Quaternion(...rotation) });
  teleport(mover, { position: goal.toArray(), sector });
}
