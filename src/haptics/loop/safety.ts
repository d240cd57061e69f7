/** In seconds. */
export const RAMP = 0.5;
export const PATIENCE = 0.5;
export const FADE = 0.1;

/** The share of the force that may reach the hand. */
export class Gain {
  value = 0;
  #lastFrame = -Infinity;

  heardFrame(now: number): void {
    this.#lastFrame = now;
  }

  /** With no link it is 0 at once, and starts again from there. */
  step(now: number, dt: number, isLinked: boolean): number {
    const isWatched = now - this.#lastFrame <= PATIENCE;
    // A loop that has itself been stalled must not come back at full force.
    const next = this.value + (isWatched ? Math.min(dt, 0.01) / RAMP : -dt / FADE);
    this.value = isLinked ? Math.min(Math.max(next, 0), 1) : 0;
    return this.value;
  }
}
