import { Matrix3, type Matrix4, Vector3 } from 'three';

/** A gap this small is closed, so that a picture comes to rest. */
const CLOSED = 1e-5;

/**
 * The gap to a goal after `dt` seconds of x' = (goal - x) / lag, in which the goal went steadily by `moved`.
 * That is solved exactly, so the path is the same at any frame rate.
 */
export function gapAfter(gap: number, moved: number, lag: number, dt: number): number {
  if (lag === 0) return 0;
  if (dt === 0) return gap;
  const kept = Math.exp(-dt / lag);
  const next = gap * kept - (moved * lag * (1 - kept)) / dt;
  return moved === 0 && Math.abs(next) < CLOSED ? 0 : next;
}

/** A point that trails a goal. */
export class Trail {
  /** From the goal to the point. */
  readonly gap = new Vector3();
  #goal: Vector3 | null = null;

  /** A move of the goal by more than `jump` is not smoothed. */
  follow(goal: Vector3, lag: number, dt: number, jump = Infinity): Vector3 {
    const moved = goal.clone().sub(this.#goal ?? goal);
    this.#goal = goal.clone();
    if (!(moved.length() <= jump)) this.gap.set(0, 0, 0);
    else for (const axis of ['x', 'y', 'z'] as const) this.gap[axis] = gapAfter(this.gap[axis], moved[axis], lag, dt);
    return goal.clone().add(this.gap);
  }

  carry(warp: Matrix4): void {
    this.#goal?.applyMatrix4(warp);
    this.gap.applyMatrix3(new Matrix3().setFromMatrix4(warp));
  }

  /** Moves the goal and the point alike. */
  shift(offset: Vector3): void {
    this.#goal?.add(offset);
  }
}
