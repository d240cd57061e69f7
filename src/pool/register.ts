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

/** One thread's end of a key. Each holds two slots at most, which bounds how many a key needs. */
export class Register {
  readonly #memory: Memory;
  readonly #words: Int32Array;
  readonly #key: number;
  #held = 0;
  /** The one before. It is given up at the next call, which takes that off the way of a new value. */
  #stale = 0;
  /** The writer's, taken ahead of need for the same reason. */
  #next = 0;

  constructor(memory: Memory, key: number) {
    this.#memory = memory;
    this.#words = memory.words;
    this.#key = key;
  }

  /** Holds the latest value until the next call. Returns the byte where it starts, or 0 if there is none yet. */
  hold(): number {
    const words = this.#words;
    if (this.#stale) Atomics.sub(words, this.#stale + Slot.Holds, READER);
    this.#stale = 0;
    if ((Atomics.load(words, this.#key + Key.Current) & CELL_BITS) * CELL !== this.#held) {
      this.#stale = this.#held;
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
    for (const slot of [this.#held, this.#stale]) if (slot) Atomics.sub(this.#words, slot + Slot.Holds, READER);
    this.#held = this.#stale = 0;
  }

  /** Returns the byte where a value of that many bytes is to be written. `publish` must follow. */
  begin(length: number): number {
    const words = this.#words;
    if (this.#next && words[this.#next + Slot.Capacity] < length) this.#dropNext();
    this.#next ||= this.#free(length) || this.#add(length);
    words[this.#next + Slot.Length] = length;
    return (this.#next + HEADER) * 4;
  }

  #free(length: number): number {
    const words = this.#words;
    let slot = words[this.#key + Key.FirstSlot];
    while (slot !== 0 && (words[slot + Slot.Capacity] < length || !this.#take(slot))) slot = words[slot + Slot.Next];
    return slot;
  }

  #add(length: number): number {
    // Sizes double, so a value that keeps growing leaves little behind.
    const size = Math.max(CELL, 2 ** Math.ceil(Math.log2(HEADER + length / 4)));
    const slot = this.#memory.allocate(size);
    this.#words.set([IN_USE, this.#words[this.#key + Key.FirstSlot], (size - HEADER) * 4], slot);
    Atomics.store(this.#words, this.#key + Key.FirstSlot, slot);
    return slot;
  }

  #dropNext(): void {
    if (this.#next) Atomics.store(this.#words, this.#next + Slot.Holds, 0);
    this.#next = 0;
  }

  #take(slot: number): boolean {
    const at = slot + Slot.Holds;
    return this.#words[at] === 0 && Atomics.compareExchange(this.#words, at, 0, IN_USE) === 0;
  }

  publish(version: number): void {
    const words = this.#words;
    this.#memory.doubles[(this.#next + Slot.Version) / 2] = version;
    const before = Atomics.exchange(words, this.#key + Key.Current, this.#next / CELL);
    const slot = (before & CELL_BITS) * CELL;
    if (slot !== 0) Atomics.add(words, slot + Slot.Holds, (before & ~CELL_BITS) - IN_USE);
    this.#next = this.#free(words[this.#next + Slot.Length]);
  }

  /** Odd while the key has a writer. It rises with each claim and each release. */
  get owner(): number {
    return Atomics.load(this.#words, this.#key + Key.Owner);
  }

  /** Returns whether `owner` was still `before`. */
  changeOwner(before: number, owner: number): boolean {
    this.#dropNext();
    return Atomics.compareExchange(this.#words, this.#key + Key.Owner, before, owner) === before;
  }
}
