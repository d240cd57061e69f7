import { INDEX_BITS, INDEX_MASK } from './jolt/layout.ts';

/** Gives out the lowest free number, which depends only on those in use and so survives a restore. */
export class Numbers {
  readonly #taken: boolean[] = [];
  readonly #reserved = new Map<string, number>();
  #lowest = 0;

  /** Keeps a number, if it is free, for the next to ask with that key. */
  reserve(key: string, number: number): void {
    if (this.#taken[number] || this.#reserved.has(key)) return;
    this.#taken[number] = true;
    this.#reserved.set(key, number);
  }

  endReserving(): void {
    for (const number of this.#reserved.values()) this.release(number);
    this.#reserved.clear();
  }

  take(key = ''): number {
    const reserved = this.#reserved.get(key);
    if (reserved !== undefined && this.#reserved.delete(key)) return reserved;
    while (this.#taken[this.#lowest]) this.#lowest++;
    this.#taken[this.#lowest] = true;
    return this.#lowest;
  }

  release(number: number): void {
    this.#taken[number] = false;
    this.#lowest = Math.min(this.#lowest, number);
  }
}

/** Jolt orders its work by the ids of bodies, so an exact replay needs the same ones. */
export class BodyIds {
  /** By index, the ids given up since the last step. Jolt still has their contacts, which a new body must not inherit. */
  readonly freed = new Map<number, number>();
  readonly #indices = new Numbers();
  readonly #reserved = new Map<number, number>();

  reserve(key: string, id: number): void {
    this.#indices.reserve(key, id & INDEX_MASK);
    this.#reserved.set(id & INDEX_MASK, id);
  }

  endReserving(): void {
    this.#indices.endReserving();
    this.#reserved.clear();
  }

  take(key: string): number {
    const index = this.#indices.take(key);
    const last = this.freed.get(index);
    return (
      this.#reserved.get(index) ?? index | ((last === undefined ? 0 : ((last >>> INDEX_BITS) + 1) % 255) << INDEX_BITS)
    );
  }

  release(id: number): void {
    const index = id & INDEX_MASK;
    this.#indices.release(index);
    if (!this.freed.has(index)) this.freed.set(index, id);
  }
}
