// One key's value. Each write goes to a slot that no reader holds, so nobody waits, retries or sees half of it.
import { CELL, Key, type Memory } from './memory.ts';

/** The words of a slot. Its value follows them. */
const Slot = { Holds: 0, Next: 1, Capacity: 2, Length: 3, Version: 4 } as const;
const HEADER = 6;
/**
 * `Key.Current` has a slot's cell in its low bits, and above them how many threads have taken it, so that one addition
 * both finds a slot and holds it. Counts wrap, which is harmless below 4,096 threads at once.
 */
const READER = 2 ** 20;
const CELL_BITS = READER - 1;
/** In `Slot.Holds`: it is being written, or is the current one. */
const IN_USE = 1;

/** One thread's end of a key. Each holds one slot at most, so a key needs two more slots than it has readers. */
export class Register {
  readonly #memory: Memory;
  readonly #words: Int32Array;
  readonly #key: number;
  #held = 0;
  #written = 0;

  constructor(memory: Memory, key: number) {
    this.#memory = memory;
    this.#words = memory.words;
    this.#key = key;
  }

  /** Holds the latest value until the next call. Returns the byte where it starts, or 0 if there is none yet. */
  hold(): number {
    const words = this.#words;
    if ((Atomics.load(words, this.#key + Key.Current) & CELL_BITS) * CELL !== this.#held) {
      this.letGo();
      this.#held = (Atomics.add(words, this.#key + Key.Current, READER) & CELL_BITS) * CELL;
    }
    return this.#held && (this.#held + HEADER) * 4;
  }

  /** In bytes, of the value that is held. */
  get length(): number {
    return this.#words[this.#held + Slot.Length];
  }

  /** Of the value that is held; 0 for none. */
  get version(): number {
    return this.#held && this.#memory.doubles[(this.#held + Slot.Version) / 2];
  }

  letGo(): void {
    if (this.#held) Atomics.sub(this.#words, this.#held + Slot.Holds, READER);
    this.#held = 0;
  }

  /** Returns the byte where a value of that many bytes is to be written. `publish` must follow. */
  begin(length: number): number {
    const words = this.#words;
    const first = Atomics.load(words, this.#key + Key.FirstSlot);
    let slot = first;
    while (slot !== 0 && (words[slot + Slot.Capacity] < length || !this.#take(slot))) slot = words[slot + Slot.Next];
    if (slot === 0) {
      // Sizes double, so a value that keeps growing leaves little behind.
      const size = Math.max(CELL, 2 ** Math.ceil(Math.log2(HEADER + length / 4)));
      slot = this.#memory.allocate(size);
      words.set([IN_USE, first, (size - HEADER) * 4], slot);
      Atomics.store(words, this.#key + Key.FirstSlot, slot);
    }
    words[slot + Slot.Length] = length;
    this.#written = slot;
    return (slot + HEADER) * 4;
  }

  #take(slot: number): boolean {
    const at = slot + Slot.Holds;
    return Atomics.load(this.#words, at) === 0 && Atomics.compareExchange(this.#words, at, 0, IN_USE) === 0;
  }

  publish(version: number): void {
    const words = this.#words;
    this.#memory.doubles[(this.#written + Slot.Version) / 2] = version;
    const before = Atomics.exchange(words, this.#key + Key.Current, this.#written / CELL);
    const slot = (before & CELL_BITS) * CELL;
    if (slot !== 0) Atomics.add(words, slot + Slot.Holds, (before & ~CELL_BITS) - IN_USE);
  }

  /** Odd while the key has a writer. It rises with each claim and each release. */
  get owner(): number {
    return Atomics.load(this.#words, this.#key + Key.Owner);
  }

  /** Returns whether `owner` was still `before`. */
  changeOwner(before: number, owner: number): boolean {
    return Atomics.compareExchange(this.#words, this.#key + Key.Owner, before, owner) === before;
  }
}
