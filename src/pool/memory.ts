// The pool's memory: a table of keys, and cells that are handed out and never taken back.
import { CycloramaError } from '../core/errors.ts';

/** In 32-bit words. It is a cache line, so threads that use different cells do not slow each other. */
export const CELL = 16;
/** A cell's number has 20 bits. */
export const MOST_BYTES = 2 ** 20 * CELL * 4;
export const MOST_KEYS = 8192;
const TABLE = 2 * MOST_KEYS;
const FIRST_CELL = 1 + TABLE / CELL;
export const LEAST_BYTES = 2 * FIRST_CELL * CELL * 4;
const [USED_CELLS, KEY_COUNT] = [0, 1];

/** The words of a key. Its name follows them. */
export const Key = { Current: 0, Owner: CELL, FirstSlot: CELL + 1, Type: CELL + 2, NameLength: CELL + 3 } as const;
const NAME = CELL + 4;

export class Memory {
  readonly buffer: ArrayBufferLike;
  readonly words: Int32Array;
  readonly doubles: Float64Array;
  readonly bytes: Uint8Array;

  constructor(buffer: ArrayBufferLike) {
    this.buffer = buffer;
    this.words = new Int32Array(buffer);
    this.doubles = new Float64Array(buffer);
    this.bytes = new Uint8Array(buffer);
  }

  /** Returns the first of that many zeroed words. */
  allocate(words: number): number {
    const [cells, all] = [Math.ceil(words / CELL), this.words.length / CELL - FIRST_CELL];
    // Asking first keeps refusals from using up what is left.
    const fits = (used: number): boolean => used + cells <= all;
    const used = fits(Atomics.load(this.words, USED_CELLS)) ? Atomics.add(this.words, USED_CELLS, cells) : all;
    if (fits(used)) return (FIRST_CELL + used) * CELL;
    throw new CycloramaError('pool-full', `the pool's ${this.bytes.length} bytes are used up`, {
      remedy: 'Make it with more `bytes`, or write smaller values.',
    });
  }

  /** Rises whenever a key is added. */
  get keyCount(): number {
    return Atomics.load(this.words, KEY_COUNT);
  }

  nameOf(key: number): string {
    return String.fromCharCode(...this.words.subarray(key + NAME, key + NAME + this.words[key + Key.NameLength]));
  }

  keys(): number[] {
    const keys: number[] = [];
    for (let at = 0; at < TABLE; at++) keys.push(Atomics.load(this.words, CELL + at));
    return keys.filter(Boolean).sort((a, b) => a - b);
  }

  /** Returns where a key's words are, or 0. With a `type`, one that is missing is added. */
  find(name: string, type?: number): number {
    let [hash, made] = [0, 0];
    for (let i = 0; i < name.length; i++) hash = Math.imul(hash ^ name.charCodeAt(i), 0x9e3779b1) >>> 1;
    for (let at = hash % TABLE; ; at = (at + 1) % TABLE) {
      let key = Atomics.load(this.words, CELL + at);
      if (key === 0) {
        if (type === undefined) return 0;
        // It is whole before it is in the table, so nobody waits for it.
        made ||= this.#describe(name, type);
        key = Atomics.compareExchange(this.words, CELL + at, 0, made);
        if (key === 0) {
          Atomics.add(this.words, KEY_COUNT, 1);
          return made;
        }
      }
      if (this.nameOf(key) === name) return key;
    }
  }

  #describe(name: string, type: number): number {
    if (this.keyCount >= MOST_KEYS)
      throw new CycloramaError('pool-full', `the pool has ${MOST_KEYS} keys already`, { remedy: 'Use a second pool.' });
    const key = this.allocate(NAME + name.length);
    this.words[key + Key.Type] = type;
    this.words[key + Key.NameLength] = name.length;
    for (let i = 0; i < name.length; i++) this.words[key + NAME + i] = name.charCodeAt(i);
    return key;
  }
}
