import type { Participant } from '../participant.ts';

/** A voice above this level is speech, and counts as that for so many seconds more. */
const [THRESHOLD, LINGERS] = [0.01, 0.4];

/** Says who is speaking, with no flicker between their words. */
export class Speech {
  readonly #heard = new WeakMap<Participant, number>();

  speaks(person: Participant, level: number, time: number): boolean {
    if (level > THRESHOLD) this.#heard.set(person, time);
    return Math.abs(time - (this.#heard.get(person) ?? -Infinity)) < LINGERS;
  }
}
