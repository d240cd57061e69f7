import { Cursor } from '../cursor.ts';
import type { Faults } from '../faults.ts';
import { isArrayType, PackedArrays } from './arrays.ts';
import { DEEPEST_RECORD, type FbxFile, type FbxRecord, NO_CHILDREN, type Value, wholeNumber } from './record.ts';

const MARK = 'Kaydara FBX Binary';

/** A file that is cut off within the mark counts too. */
export function isBinary(bytes: Uint8Array): boolean {
  return bytes.length > 0 && MARK.startsWith(String.fromCharCode(...bytes.subarray(0, MARK.length)));
}

export function parseBinary(bytes: Uint8Array, faults: Faults): Promise<FbxFile> {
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
  readonly #arrays: PackedArrays;

  constructor(bytes: Uint8Array, faults: Faults) {
    this.#file = new Cursor(bytes, faults);
    this.#faults = faults;
    this.#arrays = new PackedArrays(this.#file);
  }

  async parse(): Promise<FbxFile> {
    const file = this.#file;
    file.skip(MARK.length + 4);
    file.littleEndian = file.u8() === 0;
    const version = file.u32();
    this.#isWide = version >= 7500;
    file.what = 'a record';
    const root = { name: '', values: [], children: this.#list(Infinity, 0), at: 0 };
    await this.#arrays.unpackLarge();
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
    if (isArrayType(type)) return this.#arrays.next(type, record);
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
}
