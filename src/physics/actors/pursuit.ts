import { Vector3 } from 'three';
import { sideOf } from '../../scene/sharing.ts';
import type { Pose } from '../frames.ts';
import type { Solid } from '../solid.ts';
import { type Context, STEP } from './actor.ts';

/** In metres. A kinematic body that has gone farther in one step has jumped, and sweeps nothing along. */
export const LONGEST_SWEEP = 5;
/** A server hears a participant's poses at every third step. Going all the way in one would strike at three times the speed. */
const STEPS_A_POSE = 3;

/** Takes a kinematic solid to where its node has been put. */
export class Pursuit {
  readonly #context: Context;
  readonly #solid: Solid;
  readonly #steps: number;
  #left = 0;

  constructor(context: Context, solid: Solid, isStreamed = true) {
    this.#context = context;
    this.#solid = solid;
    this.#steps = isStreamed && sideOf(context.world) === 'server' ? STEPS_A_POSE : 1;
  }

  get isBehind(): boolean {
    return this.#left > 0;
  }

  start(): void {
    this.#left = this.#steps;
  }

  rest(): void {
    if (this.#solid.awake) this.#solid.setVelocity(new Vector3(), new Vector3());
  }

  /** Returns false if it has jumped. */
  step(goal: Pose): boolean {
    const [{ space }, solid] = [this.#context, this.#solid];
    if (goal.position.distanceTo(solid.pose.position) > LONGEST_SWEEP) {
      this.#left = 0;
      space.wakeAround(solid);
      solid.place(goal);
      solid.setVelocity(new Vector3(), new Vector3());
      return false;
    }
    solid.wake();
    solid.body.MoveKinematic(space.pointOf(goal, solid.anchor), space.scratch.quat(goal.rotation), STEP * this.#left--);
    return true;
  }
}
