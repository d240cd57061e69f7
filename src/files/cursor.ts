import type { Faults } from './faults.ts';

/** Reads numbers from a binary file in turn. Reading past the end is an error that names the byte. */
export class Cursor {
  readonly bytes: Uint8Array;
  readonly faults: Faults;
  at = 0;
  /** What is being read, for messages: `the header`. */
  what = 'the header';
  littleEndian = true;
  #end: number;
  #isPart = false;
  readonly #view: DataView;

  constructor(bytes: Uint8Array, faults: Faults) {
    this.bytes = bytes;
    this.faults = faults;
    this.#end = bytes.length;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  get left(): number {
    return this.#end - this.at;
  }

  get place(): string {
    return `byte ${this.at}`;
  }

  /** Throws unless that many bytes are left. Call it before allocating for a count that the file gives. */
  need(length: number): void {
    if (length >= 0 && length <= this.left) return;
    if (!(length >= 0)) throw this.faults.malformed(this.place, `${this.what} has a negative size`);
    const problem = `${this.what} needs ${length} more bytes, but has ${Math.max(0, this.left)}`;
    throw this.#isPart ? this.faults.malformed(this.place, problem) : this.faults.truncated(this.place, problem);
  }

  /** Steps over some bytes, and returns where they start. */
  skip(length: number): number {
    this.need(length);
    this.at += length;
    return this.at - length;
  }

  /** A view, not a copy. */
  take(length: number): Uint8Array {
    return this.bytes.subarray(this.skip(length), this.at);
  }

  /** Steps over some bytes, and returns a cursor that is confined to them. */
  part(length: number, what: string): Cursor {
    const part = new Cursor(this.bytes, this.faults);
    const outer = this.what;
    this.what = what;
    Object.assign(part, { at: this.skip(length), what, littleEndian: this.littleEndian });
    this.what = outer;
    part.#end = this.at;
    part.#isPart = true;
    return part;
  }

  /** The bytes before a zero, in a field of `length` bytes or of any length. */
  terminated(length?: number): Uint8Array {
    const field = length === undefined ? this.bytes.subarray(this.at, this.#end) : this.take(length);
    const zero = field.indexOf(0);
    const text = zero < 0 ? field : field.subarray(0, zero);
    if (length === undefined) this.skip(text.length + 1);
    return text;
  }

  u8(): number {
    return this.#view.getUint8(this.skip(1));
  }

  i8(): number {
    return this.#view.getInt8(this.skip(1));
  }

  u16(): number {
    return this.#view.getUint16(this.skip(2), this.littleEndian);
  }

  i16(): number {
    return this.#view.getInt16(this.skip(2), this.littleEndian);
  }

  u32(): number {
    return this.#view.getUint32(this.skip(4), this.littleEndian);
  }

  i32(): number {
    return this.#view.getInt32(this.skip(4), this.littleEndian);
  }

  f32(): number {
    return this.#view.getFloat32(this.skip(4), this.littleEndian);
  }

  f64(): number {
    return this.#view.getFloat64(this.skip(8), this.littleEndian);
  }

  i64(): bigint {
    return this.#view.getBigInt64(this.skip(8), this.littleEndian);
  }
}
