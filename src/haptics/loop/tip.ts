// Where the hand is.
import { Quaternion, Vector3 } from 'three';

/** In seconds. Positions come in steps, and their plain differences would make damping hiss. */
const SMOOTHING = 0.015;

const step = new Vector3();

export class Tip {
  readonly position = new Vector3();
  readonly rotation = new Quaternion();
  readonly velocity = new Vector3();
  buttons = 0;
  /** When it was last moved. */
  time = -Infinity;

  put(position: Vector3, now: number): void {
    this.position.copy(position);
    this.velocity.set(0, 0, 0);
    this.time = now;
  }

  move(position: Vector3, now: number): void {
    const dt = now - this.time;
    step.subVectors(position, this.position).addScaledVector(this.velocity, -dt);
    this.velocity.addScaledVector(step, 1 / (SMOOTHING + dt));
    this.position.copy(position);
    this.time = now;
  }
}

/** Fills in the steps between the goals that frames give. */
export class Glide {
  readonly #from = new Vector3();
  readonly #to = new Vector3();
  readonly #now = new Vector3();
  #start = 0;
  #seconds = 1;

  aim(from: Vector3, to: Vector3, now: number, seconds: number): void {
    this.#from.copy(from);
    this.#to.copy(to);
    [this.#start, this.#seconds] = [now, seconds];
  }

  at(time: number): Vector3 {
    return this.#now.lerpVectors(this.#from, this.#to, Math.min((time - this.#start) / this.#seconds, 1));
  }
}
