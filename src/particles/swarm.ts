import { BORN, LIFE } from './layout.ts';
import type { Memory } from './memory.ts';

/** Kernels work on four rows at once, and so past the last. */
const SPARE = 3;

/** One emitter's particles, as columns, in the order that they were added. Dead ones go when they reach the front. */
export class Swarm {
  readonly memory: Memory;
  /** Rows from `first` up to `end` are in use. */
  first = 0;
  end = 0;
  /** A value is at `memory.floats[base + column * capacity + row]`. Adding a row may change both. */
  base = 0;
  capacity = 0;
  readonly #columns: number;

  constructor(memory: Memory, columns: number) {
    this.memory = memory;
    this.#columns = columns;
  }

  get size(): number {
    return this.end - this.first;
  }

  /** Returns a new row. */
  add(): number {
    if (this.end + SPARE >= this.capacity) this.#makeRoom();
    return this.end++;
  }

  #makeRoom(): void {
    const { memory, size, base, capacity, first } = this;
    if (size * 1.5 + SPARE + 1 > capacity) {
      this.capacity = 2 * size + 32;
      this.base = memory.allocate(this.capacity * this.#columns * 4) / 4;
    }
    for (let column = 0; column < this.#columns; column++) {
      const [from, to] = [base + column * capacity + first, this.base + column * this.capacity];
      // Leftovers in the spare rows could be subnormal floats, which are slow.
      memory.words.copyWithin(to, from, from + size).fill(0, to + size, to + this.capacity);
    }
    if (base !== this.base && base !== 0) memory.kernels.free(base * 4);
    this.first = 0;
    this.end = size;
  }

  /** Drops those at the front that have died by `time`. */
  retire(time: number): void {
    const { floats } = this.memory;
    const born = this.base + BORN * this.capacity;
    const life = this.base + LIFE * this.capacity;
    let { first } = this;
    while (first < this.end && floats[born + first] + floats[life + first] < time) first++;
    this.first = first;
  }

  /** Adds to a column, for when what it counts from has moved. */
  shift(column: number, by: number): void {
    const at = this.base + column * this.capacity;
    for (let row = this.first; row < this.end; row++) this.memory.floats[at + row] += by;
  }

  /** Has the next kernels work on it. */
  select(): void {
    this.memory.kernels.select(this.base * 4, this.capacity, this.first, this.end);
  }

  clear(): void {
    if (this.base !== 0) this.memory.kernels.free(this.base * 4);
    this.first = this.end = this.base = this.capacity = 0;
  }
}
