import { Unfit, type Warn } from './faults.ts';
import { type Jolt, MEGABYTE, type Runtime } from './jolt/runtime.ts';

/** Kept back for what a step, a query or a thread takes for itself. */
const RESERVE = 16 * MEGABYTE;
const NEARLY = 0.9;

/** Jolt aborts when its heap is full, so whatever is built asks for room first. */
export class Heap {
  readonly #runtime: Runtime;
  readonly #jolt: Jolt.JoltInterface;
  readonly #warn: Warn;
  /** Bytes that are known to be free. Measuring walks the whole heap, so it waits until these are spent. */
  #credit = 0;
  #full = false;

  constructor(runtime: Runtime, jolt: Jolt.JoltInterface, warn: Warn) {
    this.#runtime = runtime;
    this.#jolt = jolt;
    this.#warn = warn;
  }

  get used(): number {
    this.#runtime.api.refreshViews();
    return this.#jolt.sGetTotalMemory() - this.#jolt.sGetFreeMemory();
  }

  /** Throws unless so many bytes can be had. */
  ask(bytes: number): void {
    if (!this.hasRoom(bytes))
      throw new Unfit(`the heap of physics, ${this.#size}, has no room for it`, 'physics-limit');
  }

  get #size(): string {
    return `${this.#runtime.limit / MEGABYTE} MB`;
  }

  /** If it has, they count as taken. */
  hasRoom(bytes: number): boolean {
    const { limit, api } = this.#runtime;
    if (bytes > this.#credit && !this.#full) {
      const untouched = limit - api.HEAPU8.length;
      const used = untouched > bytes + RESERVE + limit / 4 ? limit - untouched : this.used;
      this.#credit = limit - used - RESERVE;
      this.#full = bytes > this.#credit && bytes < MEGABYTE;
      if (used + RESERVE > limit * NEARLY)
        this.#warn('physics-limit', `The heap of physics, ${this.#size}, is nearly full.`);
    }
    // Free memory lies in pieces, and a large block has to be in one.
    if (bytes > this.#credit || (bytes > RESERVE / 4 && !this.#canHold(bytes))) return false;
    this.#credit -= bytes;
    return true;
  }

  /** Something has been freed. */
  relieve(): void {
    this.#full = false;
  }

  #canHold(bytes: number): boolean {
    const { api } = this.#runtime;
    const address = api._webidl_malloc(bytes);
    api._webidl_free(address);
    return address !== 0;
  }
}
