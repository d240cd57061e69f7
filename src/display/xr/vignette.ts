import { MathUtils, type Matrix4, Vector3 } from 'three';
import { headingIn } from '../../cameras/controller.ts';
import { shortest } from '../../cameras/pose.ts';
import type { Node } from '../../core/node.ts';
import { comfortOf } from '../../input/locomotion/comfort.ts';
import { drawnMatrixOf } from '../../scene/placement.ts';

/** Each of these alone darkens it in full: metres of the room, radians, and the logarithm of the scale, in a second. */
const FULL = { speed: 1.5, spin: 0.8, growth: 1 };
/** A longer move in one frame is a jump, as through a portal. In metres of the room. */
const JUMP = 2;
/** Lags in seconds. */
const [CLOSING, OPENING] = [0.1, 0.25];

/** How much the room moves under the head, whatever moves it: a stick, a fall or a car. The wearer's own movements count for nothing. */
export class Motion {
  #last: { room: Matrix4; jumps: number } | null = null;
  #level = 0;

  /** From 0 to 1, eased. */
  measure(rig: Node, head: Node, seconds: number): number {
    const [last, now] = [this.#last, { room: drawnMatrixOf(rig), jumps: comfortOf(rig).jumps }];
    this.#last = now;
    if (!last || !(seconds > 0)) return this.#level;
    const [before, after] = [last, now].map(({ room }) => new Vector3(...head.position).applyMatrix4(room));
    const scale = now.room.getMaxScaleOnAxis();
    const gone = after.distanceTo(before) / scale;
    const turned = Math.abs(shortest(headingIn(now.room) - headingIn(last.room)));
    const grown = Math.abs(Math.log(scale / last.room.getMaxScaleOnAxis()));
    const rate = (gone / FULL.speed + turned / FULL.spin + grown / FULL.growth) / seconds;
    const goal = now.jumps === last.jumps && gone < JUMP ? Math.min(rate, 1) : 0;
    const level = MathUtils.damp(this.#level, goal, 1 / (goal > this.#level ? CLOSING : OPENING), seconds);
    this.#level = level > 0.005 ? level : 0;
    return this.#level;
  }
}
