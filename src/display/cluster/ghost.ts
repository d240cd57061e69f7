import type { World } from '../../core/world.ts';
import { Pointer } from '../../picking/pointer.ts';
import type { Pointing } from './protocol.ts';

const JUST_SHORT = 1 - 1e-6;

/** Repeats the leader's pointer on a wall. What a panel has lit, scrolled or opened is in no component, and follows from that. */
export class Ghost {
  readonly #world: World;
  readonly #pointer: Pointer;
  #last: Pointing | null = null;

  constructor(world: World) {
    this.#world = world;
    this.#pointer = new Pointer(world, { name: 'leader' });
  }

  follow(pointing: Pointing | null): void {
    const [pointer, last] = [this.#pointer, this.#last];
    this.#last = pointing;
    if (!pointing) {
      if (last) pointer.cancel();
      if (last) pointer.aim(null);
      return;
    }
    const { origin, direction, sector, distance, pressed, notches } = pointing;
    const minDistance = distance === null ? Number.MAX_VALUE : distance * JUST_SHORT;
    pointer.aim({ origin, direction, minDistance, sector: this.#world.byId(sector ?? '') ?? null });
    if (pressed && !last?.pressed && pointer.onPanel) pointer.press();
    else if (!pressed && last?.pressed) pointer.release();
    if (notches !== 0) pointer.scroll(notches);
  }
}
