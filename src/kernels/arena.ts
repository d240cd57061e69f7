import { instantiateKernels, type Kernels } from './kernels.ts';

type Elements = Float64Array | Float32Array | Uint32Array | Uint8Array;
interface ElementType<T extends Elements> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** A typed array in the kernels' memory. Any growth of the arena moves it, so keep neither `data` nor `at`. */
export interface Column<T extends Elements> {
  data: T;
  /** The byte address, for kernels. */
  at: number;
}

interface Placed extends Column<Elements> {
  type: ElementType<Elements>;
  width: number;
  rows: Rows;
  bytes: number;
}

const PAGE_BYTES = 65536;
/** Address 0 means "absent" to the kernels, and the compiler keeps its own data just above it. */
const FIRST_ADDRESS = 4096;
/** Keeps every column 16-byte aligned, and lets kernels read whole blocks of four. */
const ROW_MULTIPLE = 64;
/** Small, since memory is never given back and sliding columns is quick. */
const GROWTH = 1.2;

/** Columns that grow together. New rows are zero. */
export class Rows {
  capacity = ROW_MULTIPLE;
  readonly #arena: Arena;

  constructor(arena: Arena) {
    this.#arena = arena;
  }

  column<T extends Elements>(type: ElementType<T>, width = 1): Column<T> {
    return this.#arena.add(this, type, width);
  }

  reserve(count: number): void {
    if (count <= this.capacity) return;
    this.capacity = Math.ceil(Math.max(count, this.capacity * GROWTH) / ROW_MULTIPLE) * ROW_MULTIPLE;
    this.#arena.spread();
  }

  /** Leaves the room past `count` rows to other columns. */
  trim(count: number): void {
    this.capacity = Math.min(this.capacity, Math.ceil(count / ROW_MULTIPLE) * ROW_MULTIPLE);
    this.#arena.remove(() => false);
  }

  /** Frees some of its columns, or all. */
  free(...columns: Column<Elements>[]): void {
    this.#arena.remove((column) => column.rows === this && (columns.length === 0 || columns.includes(column)));
  }
}

const sizeOf = ({ rows, width, type }: Placed): number => rows.capacity * width * type.BYTES_PER_ELEMENT;

/** Packs columns end to end. WebAssembly memory never shrinks, so columns slide rather than leave holes. */
export class Arena {
  readonly kernels: Kernels = instantiateKernels();
  #columns: Placed[] = [];

  add<T extends Elements>(rows: Rows, type: ElementType<T>, width: number): Column<T> {
    const column = { data: new type(new ArrayBuffer(0), 0, 0), at: 0, type, width, rows, bytes: 0 };
    this.#columns.push(column);
    this.spread();
    return column;
  }

  /** Makes room for each column's capacity, moving the last first so that none overwrites another. */
  spread(): void {
    const { memory } = this.kernels;
    let end = this.#columns.reduce((sum, column) => sum + sizeOf(column), FIRST_ADDRESS);
    if (end > memory.buffer.byteLength) memory.grow(Math.ceil((end - memory.buffer.byteLength) / PAGE_BYTES));
    for (const column of this.#columns.toReversed()) {
      end -= sizeOf(column);
      this.#move(column, end, sizeOf(column));
    }
  }

  /** Closes the gaps, moving the first first. */
  remove(goes: (column: Placed) => boolean): void {
    this.#columns = this.#columns.filter((column) => !goes(column));
    let at = FIRST_ADDRESS;
    for (const column of this.#columns) {
      column.bytes = sizeOf(column);
      this.#move(column, at, column.bytes);
      at += column.bytes;
    }
  }

  #move(column: Placed, at: number, bytes: number): void {
    const { buffer } = this.kernels.memory;
    const memory = new Uint8Array(buffer);
    if (at !== column.at) memory.copyWithin(at, column.at, column.at + column.bytes);
    memory.fill(0, at + column.bytes, at + bytes);
    column.at = at;
    column.bytes = bytes;
    column.data = new column.type(buffer, at, bytes / column.type.BYTES_PER_ELEMENT);
  }
}
