import { fromBase64 } from '@exodus/bytes/base64.js';
import { CycloramaError } from '../core/errors.ts';
import { binary } from './binary.generated.ts';

type At = number;
type Steady = [time: number, ax: number, ay: number, az: number, drag: number];
type Xyz = [x: number, y: number, z: number];

/** Each function is described where it is written, in `assembly/`. */
interface Kernels {
  memory: WebAssembly.Memory;
  allocate(bytes: number): At;
  free(at: At): void;
  select(at: At, capacity: number, from: number, to: number): void;
  advance(...steady: Steady): void;
  pack(...rest: [...Steady, matrix: At, style: number, texels: number, out: At]): number;
  stir(...rest: [time: number, gain: number, perMetre: number, ...Xyz, turned: number]): void;
  blow(time: number, field: At, type: number, isBox: boolean, falloff: number): void;
  sort(...rest: [records: At, count: number, texels: number, ...Xyz, parallel: boolean, work: At, out: At]): void;
}

/** The kernels of one engine's particles, and their heap. An allocation may replace `floats` and `words`. */
export class Memory {
  readonly kernels: Kernels;
  floats = new Float32Array(0);
  words = new Uint32Array(0);
  /** Room for a kernel's arguments: a matrix, or a field. */
  readonly notes: At;

  static async open(): Promise<Memory> {
    const { instance } = await WebAssembly.instantiate(fromBase64(binary));
    return new Memory(instance.exports as unknown as Kernels);
  }

  private constructor(kernels: Kernels) {
    this.kernels = kernels;
    this.notes = this.allocate(128);
  }

  allocate(bytes: number): At {
    const { memory, allocate } = this.kernels;
    let at: At;
    try {
      at = allocate(bytes) >>> 0;
    } catch (cause) {
      const remedy = 'Use fewer particles.';
      throw new CycloramaError('out-of-memory', 'there is no memory left for particles', { remedy, cause });
    }
    if (memory.buffer !== this.floats.buffer) {
      this.floats = new Float32Array(memory.buffer);
      this.words = new Uint32Array(memory.buffer);
    }
    return at;
  }
}

/** A stretch of the heap that grows. */
export class Block {
  at: At = 0;
  bytes = 0;
  readonly #memory: Memory;

  constructor(memory: Memory) {
    this.#memory = memory;
  }

  /** Keeps the first `kept` bytes, and returns the address. */
  reserve(bytes: number, kept = 0): At {
    if (bytes <= this.bytes) return this.at;
    const size = Math.ceil((bytes * 1.5) / 16) * 16;
    const at = this.#memory.allocate(size);
    this.#memory.words.copyWithin(at / 4, this.at / 4, (this.at + kept) / 4);
    this.free();
    this.bytes = size;
    this.at = at;
    return at;
  }

  free(): void {
    if (this.at) this.#memory.kernels.free(this.at);
    this.at = this.bytes = 0;
  }
}
