import { remember } from '../remember.ts';
import type { Buffers } from './buffers.ts';
import type { GltfDocument } from './document.ts';
import type { Entry } from './entry.ts';

export type Numbers = Int8Array | Uint8Array | Int16Array | Uint16Array | Uint32Array | Float32Array | Float64Array;

interface NumberType {
  new (length: number): Numbers;
  new (buffer: ArrayBufferLike, offset: number, length: number): Numbers;
  readonly BYTES_PER_ELEMENT: number;
}

/** Each component type's array, and what a normalised value of it is divided by. */
const COMPONENTS: Record<number, [NumberType, number]> = {
  5120: [Int8Array, 127],
  5121: [Uint8Array, 255],
  5122: [Int16Array, 32767],
  5123: [Uint16Array, 65535],
  5125: [Uint32Array, 2 ** 32 - 1],
  5126: [Float32Array, 1],
  5130: [Float64Array, 1],
};
const SIZES = new Map(Object.entries({ SCALAR: 1, VEC2: 2, VEC3: 3, VEC4: 4, MAT4: 16 }));

/** An accessor's values where they lie in their buffer: `count` rows of `size` numbers, `stride` numbers apart. */
export interface Table {
  entry: Entry;
  data: Numbers;
  count: number;
  size: number;
  stride: number;
  divisor: number;
}

/** An accessor's type and shape, checked. */
export function shapeOf(
  entry: Entry,
  sizes: number[],
): { Type: NumberType; count: number; size: number; divisor: number } {
  const [Type, largest] = componentOf(entry);
  const size = SIZES.get(entry.string('type')) ?? 0;
  if (!sizes.includes(size)) {
    const names = [...SIZES].flatMap(([name, length]) => (sizes.includes(length) ? name : []));
    throw entry.fault(`expected ${names.join(' or ')} for this use`, 'type');
  }
  return { Type, size, count: entry.count('count'), divisor: entry.boolean('normalized', false) ? largest : 1 };
}

function componentOf(entry: Entry): [NumberType, number] {
  const component = COMPONENTS[entry.count('componentType')];
  if (!component) throw entry.fault(`${entry.json.componentType} is not a component type`, 'componentType');
  return component;
}

export class Accessors {
  readonly #document: GltfDocument;
  readonly #buffers: Buffers;
  readonly #tables = new Map<Entry, Promise<Table>>();

  constructor(document: GltfDocument, buffers: Buffers) {
    this.#document = document;
    this.#buffers = buffers;
  }

  /** The accessor that `user` names under `key`, which must have one of these numbers of components. */
  read(user: Entry, key: string, sizes: number[]): Promise<Table> {
    const entry = user.refer(key, this.#document.all('accessors'));
    const shape = shapeOf(entry, sizes);
    return remember(this.#tables, entry, () => this.#read(entry, shape));
  }

  async #read(entry: Entry, { Type, count, size, divisor }: ReturnType<typeof shapeOf>): Promise<Table> {
    entry.faults.limit(size === 1 ? 'corners' : 'vertices', count, entry.place);
    const stored = entry.has('bufferView') ? await this.#stored(entry, Type, count, size) : undefined;
    if (stored && !entry.has('sparse')) return { entry, count, size, divisor, ...stored };

    this.#document.spend('decodedBytes', count * size * Type.BYTES_PER_ELEMENT, entry);
    const data = new Type(count * size);
    for (let row = 0; stored && row < count; row++) {
      for (let i = 0; i < size; i++) data[row * size + i] = stored.data[row * stored.stride + i];
    }
    if (entry.has('sparse')) {
      const sparse = entry.child('sparse');
      const changed = sparse.count('count');
      const indices = sparse.child('indices');
      const rows = await this.#stored(indices, componentOf(indices)[0], changed, 1);
      const values = await this.#stored(sparse.child('values'), Type, changed, size);
      for (let change = 0; change < changed; change++) {
        const row = rows.data[change * rows.stride];
        if (!(row >= 0 && row < count)) throw indices.fault(`names element ${row} of ${count}`);
        for (let i = 0; i < size; i++) data[row * size + i] = values.data[change * values.stride + i];
      }
    }
    return { entry, count, size, divisor, data, stride: size };
  }

  async #stored(
    user: Entry,
    Type: NumberType,
    count: number,
    size: number,
  ): Promise<{ data: Numbers; stride: number }> {
    const { bytes, view } = await this.#buffers.viewOf(user);
    const unit = Type.BYTES_PER_ELEMENT;
    const stride = view.count('byteStride', 0) || size * unit;
    if (stride % unit !== 0 || stride < size * unit)
      throw view.fault(`${stride} does not suit ${user.place}`, 'byteStride');
    const start = user.count('byteOffset', 0);
    const end = count === 0 ? start : start + (count - 1) * stride + size * unit;
    if (end > bytes.length) throw user.fault(`needs ${end} bytes, but ${view.place} has ${bytes.length}`);
    let range = bytes.subarray(start, end);
    if (range.byteOffset % unit !== 0) {
      this.#document.spend('decodedBytes', range.length, user);
      range = range.slice();
    }
    return { data: new Type(range.buffer, range.byteOffset, range.length / unit), stride: stride / unit };
  }
}

/** Copies a table's rows, or those listed, into `out` as real numbers. Columns of `out` past the table's are left alone. */
export function readRows<Out extends Float32Array | Float64Array>(
  table: Table,
  out: Out,
  width: number,
  rows?: Uint32Array,
): Out {
  const { data, size, stride, divisor } = table;
  const count = out.length / width;
  if (!rows && stride === width && size === width && divisor === 1) {
    out.set(data.subarray(0, out.length));
    return out;
  }
  const least = divisor === 1 ? -Infinity : -1;
  for (let row = 0; row < count; row++) {
    const from = (rows ? rows[row] : row) * stride;
    for (let i = 0; i < size; i++) out[row * width + i] = Math.max(data[from + i] / divisor, least);
  }
  return out;
}

export function readDoubles(table: Table): Float64Array {
  return readRows(table, new Float64Array(table.count * table.size), table.size);
}
