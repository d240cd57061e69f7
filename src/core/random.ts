import { invalid } from './fields.ts';

type State = readonly [number, number, number, number];

/** A seeded generator (Doty-Humphrey's sfc32). One seed gives one sequence on every machine. */
export class Random {
  #seed: string;
  readonly #state = Uint32Array.of(0, 0, 0, 1);

  constructor(seed: number | string = 0) {
    this.#seed = String(seed);
    for (const character of this.seed) {
      this.#state[1] ^= character.codePointAt(0) ?? 0;
      this.#step();
    }
    for (let i = 0; i < 15; i++) this.#step();
  }

  get seed(): string {
    return this.#seed;
  }

  #step(): number {
    const s = this.#state;
    const result = (s[0] + s[1] + s[3]++) >>> 0;
    s[0] = s[1] ^ (s[1] >>> 9);
    s[1] = s[2] + (s[2] << 3);
    s[2] = ((s[2] << 21) | (s[2] >>> 11)) + result;
    return result;
  }

  /** From 0 up to, but not including, 1. */
  next(): number {
    return this.#step() / 2 ** 32;
  }

  range(min: number, max: number): number {
    return min + (max - min) * this.next();
  }

  /** A whole number from `min` to `max`, both included. */
  int(min: number, max: number): number {
    return Math.floor(this.range(min, max + 1));
  }

  pick<T>(items: readonly T[]): T {
    if (items.length === 0) throw invalid('random.pick', 'at least one item', items);
    return items[this.int(0, items.length - 1)];
  }

  /** A generator that depends only on the seed and `name`, so that one feature's draws never shift another's. */
  fork(name: string): Random {
    return new Random(`${this.seed}/${name}`);
  }

  snapshot(): State {
    const [a, b, c, counter] = this.#state;
    return [a, b, c, counter];
  }

  /** Later forks follow `seed`. */
  restore(state: State, seed: string = this.#seed): void {
    this.#seed = seed;
    this.#state.set(state);
  }
}
