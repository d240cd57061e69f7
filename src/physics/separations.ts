import { Unfit } from './faults.ts';
import { Numbers } from './ids.ts';
import type { Jolt } from './jolt/runtime.ts';
import type { Solid } from './solid.ts';
import type { Space } from './space.ts';

/** Their table takes a bit for each pair. */
const MOST_BODIES = 8192;

/** Keeps pairs of bodies, such as the two of a joint, from colliding. */
export class Separations {
  readonly #space: Space;
  readonly #numbers = new Numbers();
  readonly #members = new Map<Solid, number>();
  /** How many times each pair has been asked for. */
  readonly #pairs = new Map<number, number>();
  #table: Jolt.GroupFilterTable | undefined;

  constructor(space: Space) {
    this.#space = space;
  }

  /** Returns a function that lets them collide again. Call it before either is removed. */
  add(a: Solid, b: Solid): () => void {
    if (!this.#table) {
      this.#space.heap.ask(MOST_BODIES ** 2 / 16);
      this.#table = new this.#space.api.GroupFilterTable(MOST_BODIES);
      this.#table.AddRef();
    }
    const table = this.#table;
    const [low, high] = [this.#numberOf(a, table), this.#numberOf(b, table)].sort((p, q) => p - q);
    const pair = low * MOST_BODIES + high;
    this.#pairs.set(pair, (this.#pairs.get(pair) ?? 0) + 1);
    table.DisableCollision(low, high);
    return () => {
      const left = (this.#pairs.get(pair) ?? 1) - 1;
      this.#pairs.set(pair, left);
      if (left > 0) return;
      this.#pairs.delete(pair);
      table.EnableCollision(low, high);
    };
  }

  #numberOf(solid: Solid, table: Jolt.GroupFilterTable): number {
    const known = this.#members.get(solid);
    if (known !== undefined) return known;
    if (this.#members.size >= MOST_BODIES)
      throw new Unfit(`${MOST_BODIES} bodies have joints already`, 'physics-limit');
    const number = this.#numbers.take();
    const group = solid.body.GetCollisionGroup();
    group.SetGroupFilter(table);
    group.SetGroupID(0);
    group.SetSubGroupID(number);
    this.#members.set(solid, number);
    solid.onRemove.add(() => {
      this.#members.delete(solid);
      this.#numbers.release(number);
    });
    return number;
  }
}
