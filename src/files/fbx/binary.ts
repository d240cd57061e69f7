import { unzlibSync } from 'fflate';
import { messageOf } from '../../core/errors.ts';
import { Cursor } from '../cursor.ts';
import type { Faults } from '../faults.ts';
import {
  DEEPEST_RECORD,
  type FbxFile,
  type FbxRecord,
  NO_CHILDREN,
  type Numbers,
  type Value,
  wholeNumber,
} from './record.ts';

const MARK = 'Kaydara FBX Binary';
const ARRAYS = { d: Float64Array, f: Float32Array, i: Int32Array, l: BigInt64Array, b: Uint8Array, c: Uint8Array };
/** Deflate cannot pack tighter. */
const GREATEST_RATIO = 1032;

/** A file that is cut off within the mark counts too. */
export function isBinary(bytes: Uint8Array): boolean {
  return bytes.length > 0 && MARK.startsWith(String.fromCharCode(...bytes.subarray(0, MARK.length)));
}

export function parseBinary(bytes: Uint8Array, faults: Faults): FbxFile {
  return new BinaryParser(bytes, faults).parse();
}

class BinaryParser {
  readonly #file: Cursor;
  readonly #faults: Faults;
  readonly #decoder = new TextDecoder();
  /** Short strings by their hash: a few hundred names make up most of a file. */
  readonly #known = new Array<string>(4096).fill('');
  #isWide = false;
  #records = 0;
  #unpackedBytes = 0;

  constructor(bytes: Uint8Array, faults: Faults) {
    this.#file = new Cursor(bytes, faults);
    this.#faults = faults;
  }

  parse(): FbxFile {
    const file = this.#file;
    file.skip(MARK.length + 4);
    file.littleEndian = file.u8() === 0;
    const version = file.u32();
    this.#isWide = version >= 7500;
    file.what = 'a record';
    const root = { name: '', values: [], children: this.#list(Infinity, 0), at: 0 };
    return { root, version, isText: false, faults: this.#faults };
  }

  #size(): number {
    return this.#isWide ? Number(this.#file.i64()) : this.#file.u32();
  }

  /** Reads records up to `limit`, or to the empty one that closes a list. */
  #list(limit: number, depth: number): FbxRecord[] {
    const file = this.#file;
    const faults = this.#faults;
    const records: FbxRecord[] = [];
    if (depth > DEEPEST_RECORD) throw faults.malformed(file.place, `records nest more than ${DEEPEST_RECORD} deep`);
    while (file.at < limit) {
      const { at } = file;
      const end = this.#size();
      const count = this.#size();
      const length = this.#size();
      const name = this.#text(file.u8());
      if (end === 0) break;
      const valuesEnd = file.at + length;
      if (!(count >= 0 && count <= length && valuesEnd <= end && end <= limit))
        throw faults.malformed(`byte ${at}`, 'the sizes of a record do not agree');
      file.need(end - file.at);
      faults.limit('elements', ++this.#records);
      faults.limit('recordValues', count);
      const values: Value[] = [];
      while (values.length < count && file.at < valuesEnd) values.push(this.#value(name));
      if (file.at > valuesEnd) throw faults.malformed(`byte ${at}`, 'the values of a record run past its end');
      file.at = valuesEnd;
      records.push({ name, values, children: valuesEnd < end ? this.#list(end, depth + 1) : NO_CHILDREN, at });
      file.at = end;
    }
    return records;
  }

  #value(record: string): Value {
    const file = this.#file;
    const type = String.fromCharCode(file.u8());
    switch (type) {
      case 'S':
        return record === 'Content' ? file.take(file.u32()) : this.#text(file.u32());
      case 'D':
        return file.f64();
      case 'I':
        return file.i32();
      case 'L':
        return wholeNumber(file.i64());
      case 'F':
        return file.f32();
      case 'Y':
        return file.i16();
      case 'B':
      case 'C':
      case 'Z':
        return file.u8();
      case 'R':
        return file.take(file.u32());
    }
    if (Object.hasOwn(ARRAYS, type)) return this.#array(type as keyof typeof ARRAYS, record);
    throw this.#faults.malformed(`byte ${file.at - 1}`, `${type.charCodeAt(0)} is not the code of a type of value`);
  }

  #text(length: number): string {
    const { bytes } = this.#file;
    const start = this.#file.skip(length);
    if (length > 40) return this.#decode(start, length);
    let hash = length;
    for (let i = 0; i < length; i++) hash = (hash * 31 + bytes[start + i]) | 0;
    const known = this.#known[hash & 4095];
    let same = 0;
    while (same < length && bytes[start + same] < 128 && known.charCodeAt(same) === bytes[start + same]) same++;
    if (same === length && known.length === length) return known;
    this.#known[hash & 4095] = this.#decode(start, length);
    return this.#known[hash & 4095];
  }

  /** An object's name and class are turned round, to read as they do in text files. */
  #decode(start: number, length: number): string {
    this.#faults.limit('textBytes', length);
    const text = this.#decoder.decode(this.#file.bytes.subarray(start, start + length));
    const mark = text.indexOf('\0\x01');
    return mark < 0 ? text : `${text.slice(mark + 2)}::${text.slice(0, mark)}`;
  }

  #array(type: keyof typeof ARRAYS, record: string): () => Numbers {
    const file = this.#file;
    const { at } = file;
    const [count, isPacked, length] = [file.u32(), file.u32() !== 0, file.u32()];
    const start = file.skip(length);
    const size = ARRAYS[type].BYTES_PER_ELEMENT;
    const fault = (problem: string) => this.#faults.malformed(`byte ${at}`, `the array ${record} ${problem}`);
    if (count * size > (isPacked ? length * GREATEST_RATIO : length))
      throw fault(`cannot hold ${count} numbers in ${length} bytes`);
    return () => {
      this.#unpackedBytes += count * size;
      this.#faults.limit('decodedBytes', this.#unpackedBytes, `byte ${at}`);
      const stored = file.bytes.subarray(start, start + length);
      const out = new Uint8Array(count * size);
      let unpacked = out.length;
      try {
        if (!isPacked) out.set(stored.subarray(0, out.length));
        else if (count > 0) unpacked = unzlibSync(stored, { out }).length;
      } catch (error) {
        throw fault(`cannot be unpacked (${messageOf(error)})`);
      }
      if (unpacked < out.length) throw fault(`has fewer than its ${count} numbers`);
      for (let i = 0; !file.littleEndian && i < out.length; i += size) out.subarray(i, i + size).reverse();
      return type === 'l' ? wideToDoubles(out.buffer) : new ARRAYS[type](out.buffer);
    };
  }
}

/** In place. */
function wideToDoubles(buffer: ArrayBuffer): Float64Array {
  const [halves, doubles] = [new Int32Array(buffer), new Float64Array(buffer)];
  for (let i = 0; i < doubles.length; i++) doubles[i] = (halves[i * 2] >>> 0) + halves[i * 2 + 1] * 2 ** 32;
  return doubles;
}
