import { Vector3 } from 'three';
import type { Sweep } from './casts.ts';
import type { Solid } from './solid.ts';

export const MOST_PLANES = 10;
/** In metres. */
const SLACK = 1e-11;

export interface Bound {
  readonly normal: Vector3;
  offset: number;
  solid: Solid | null;
  triangle: number;
}

const [along, line] = [new Vector3(), new Vector3()];

/** The planes that the proxy has met on its way, and has to stay in front of. */
export class Planes {
  count = 0;
  readonly #all: Bound[] = Array.from({ length: MOST_PLANES }, () => ({
    normal: new Vector3(),
    offset: 0,
    solid: null,
    triangle: 0,
  }));

  add({ normal, point, solid, triangle }: Sweep, clearance: number): void {
    const bound = this.#all[this.count++];
    bound.normal.copy(normal);
    [bound.offset, bound.solid, bound.triangle] = [normal.dot(point) + clearance, solid, triangle];
  }

  /** Asks for no more room than a point has, for a slot that is too narrow for the full clearance. */
  admit(point: Vector3): void {
    for (let i = 0; i < this.count; i++) {
      const bound = this.#all[i];
      bound.offset = Math.min(bound.offset, bound.normal.dot(point));
    }
  }

  /** The one that pushes most nearly that way. */
  facing(direction: Vector3): Bound {
    let best = this.#all[0];
    for (let i = 1; i < this.count; i++)
      if (this.#all[i].normal.dot(direction) > best.normal.dot(direction)) best = this.#all[i];
    return best;
  }

  #lack(index: number, point: Vector3): number {
    const { normal, offset } = this.#all[index];
    return offset - normal.dot(point);
  }

  /** The nearest point to `goal` that is in front of them all. False if there is none. */
  project(goal: Vector3, out: Vector3): boolean {
    out.copy(goal);
    // If the best point so far is behind the next plane, the best point with that plane is on it.
    for (let i = 0; i < this.count; i++) {
      if (this.#lack(i, out) <= SLACK) continue;
      const first = this.#all[i].normal;
      out.copy(goal).addScaledVector(first, this.#lack(i, goal));
      for (let j = 0; j < i; j++) if (this.#lack(j, out) > SLACK && !this.#onCrease(goal, i, j, out)) return false;
    }
    return true;
  }

  #onCrease(goal: Vector3, i: number, j: number, out: Vector3): boolean {
    const [first, second] = [this.#all[i].normal, this.#all[j].normal];
    along.copy(second).addScaledVector(first, -first.dot(second));
    if (along.lengthSq() < 1e-16) return false;
    out.copy(goal).addScaledVector(first, this.#lack(i, goal));
    out.addScaledVector(along, this.#lack(j, out) / along.lengthSq());
    line.crossVectors(first, second).normalize();
    let [least, most] = [-Infinity, Infinity];
    for (let k = 0; k < j; k++) {
      const [slope, lack] = [this.#all[k].normal.dot(line), this.#lack(k, out) - SLACK];
      if (slope > 1e-9) least = Math.max(least, lack / slope);
      else if (slope < -1e-9) most = Math.min(most, lack / slope);
      else if (lack > 0) return false;
    }
    out.addScaledVector(line, Math.min(Math.max(0, least), most));
    return least <= most;
  }
}
