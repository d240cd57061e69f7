import { unzlibSync } from 'fflate';
import { messageOf } from '../../core/errors.ts';
import type { Cursor } from '../cursor.ts';
import type { Numbers } from './record.ts';

const TYPES = { d: Float64Array, f: Float32Array, i: Int32Array, l: BigInt64Array, b: Uint8Array, c: Uint8Array };
type ArrayType = keyof typeof TYPES;

/** Deflate cannot pack tighter. */
const GREATEST_RATIO = 1032;
/** From this many bytes, the platform's inflater is worth starting. It is several times quicker, but has to be awaited. */
const LARGE = 2 ** 18;
const OF_MESHES = /^(Vertices|PolygonVertexIndex|Normals|NormalsIndex|UV|UVIndex|Colors|ColorIndex)$/;
/** Bytes unpacked before anything is known to need them. */
const MOST_AHEAD = 2 ** 30;

export function isArrayType(type: string): type is ArrayType {
  return Object.hasOwn(TYPES, type);
}

/** The arrays of a binary file, most of which are deflated. */
export class PackedArrays {
  readonly #file: Cursor;
  readonly #large: (() => Promise<void>)[] = [];
  #aheadBytes = 0;
  #unpackedBytes = 0;

  constructor(file: Cursor) {
    this.#file = file;
  }

  /** Steps over the array at the cursor, and returns what unpacks it. */
  next(type: ArrayType, record: string): () => Numbers {
    const file = this.#file;
    const { at, faults } = file;
    const count = file.u32();
    const isPacked = file.u32() !== 0;
    const length = file.u32();
    const start = file.skip(length);
    const size = count * TYPES[type].BYTES_PER_ELEMENT;
    if (size > (isPacked ? length * GREATEST_RATIO : length))
      throw faults.malformed(`byte ${at}`, `the array ${record} cannot hold ${count} numbers in ${length} bytes`);
    let ready: Uint8Array<ArrayBuffer> | undefined;
    if (isPacked && size >= LARGE && OF_MESHES.test(record) && this.#aheadBytes + size <= MOST_AHEAD) {
      this.#aheadBytes += size;
      this.#large.push(async () => {
        // If this fails, so will the other way, which says why.
        ready = await inflate(file.bytes.subarray(start, start + length), size).catch(() => undefined);
      });
    }
    return () => {
      this.#unpackedBytes += size;
      faults.limit('decodedBytes', this.#unpackedBytes, `byte ${at}`);
      const stored = file.bytes.subarray(start, start + length);
      const out =
        ready ?? (isPacked ? this.#inflateNow(stored, size, record, at) : new Uint8Array(stored.subarray(0, size)));
      ready = undefined;
      const width = TYPES[type].BYTES_PER_ELEMENT;
      for (let i = 0; !file.littleEndian && i < size; i += width) out.subarray(i, i + width).reverse();
      return type === 'l' ? wideToDoubles(out.buffer) : new TYPES[type](out.buffer);
    };
  }

  async unpackLarge(): Promise<void> {
    await Promise.all(this.#large.map((unpack) => unpack()));
  }

  #inflateNow(packed: Uint8Array, size: number, record: string, at: number): Uint8Array<ArrayBuffer> {
    const out = new Uint8Array(size);
    let problem = 'is shorter than it says';
    try {
      if (size === 0 || unzlibSync(packed, { out }).length === size) return out;
    } catch (error) {
      problem = `cannot be unpacked (${messageOf(error)})`;
    }
    throw this.#file.faults.malformed(`byte ${at}`, `the array ${record} ${problem}`);
  }
}

/** Undefined or a failure, unless the result has exactly that size. */
async function inflate(packed: Uint8Array, size: number): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const out = new Uint8Array(size);
  const reader = new Blob([packed as Uint8Array<ArrayBuffer>])
    .stream()
    .pipeThrough(new DecompressionStream('deflate'))
    .getReader();
  let at = 0;
  try {
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      out.set(part.value, at);
      at += part.value.length;
    }
  } finally {
    await reader.cancel();
  }
  return at === size ? out : undefined;
}

/** In place. */
function wideToDoubles(buffer: ArrayBuffer): Float64Array {
  const [halves, doubles] = [new Int32Array(buffer), new Float64Array(buffer)];
  for (let i = 0; i < doubles.length; i++) doubles[i] = (halves[i * 2] >>> 0) + halves[i * 2 + 1] * 2 ** 32;
  return doubles;
}
