import { FIXED_RATE } from '../../core/clock.ts';

/** In milliseconds. */
const PERIOD = 1000 / FIXED_RATE;
/** A wall's page may be hidden at any moment, and then tells of no refresh. */
const LONGEST_WAIT = 3 * PERIOD;

/** Starts frames at the refreshes of one wall's screen, since a timer would beat against them. */
export class Pace {
  #wake: (() => void) | null = null;
  #due = 0;

  /** With no refresh `expected`, frames come 60 times a second. */
  async next(expected: boolean): Promise<void> {
    const now = performance.now();
    let timer: NodeJS.Timeout | undefined;
    await new Promise<void>((resolve) => {
      this.#wake = expected ? resolve : null;
      timer = setTimeout(resolve, expected ? LONGEST_WAIT : Math.max(this.#due - now, 0));
    });
    clearTimeout(timer);
    this.#due = Math.max(expected ? 0 : this.#due + PERIOD, performance.now() + PERIOD / 2);
  }

  refreshed(): void {
    this.#wake?.();
  }
}
