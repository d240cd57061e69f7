import { Cursor } from '../cursor.ts';
import type { Faults } from '../faults.ts';
import { NumberList } from '../numbers.ts';
import type { Words } from '../words.ts';
import { bodyStart, type Element, type Header, type Property, SIZES, type Type } from './header.ts';

type Values = Float32Array | Float64Array | Uint32Array;

/** All the values of one property. */
export interface Column {
  type: Type;
  values: Values;
  /** For a list: where each row starts in `values`, then where the last one ends. */
  starts?: Uint32Array;
}

export interface Table {
  count: number;
  columns: Map<string, Column>;
}

/** Where numbers come from, in text or in binary. */
interface Feed {
  /** Throws unless the file is long enough for so many rows, so that no memory is taken for a count that is false. */
  begin(element: Element): void;
  next(type: Type): number;
  endRow(): void;
  place(): string;
}

function textFeed(words: Words, size: number, faults: Faults): Feed {
  return {
    begin({ name, count, properties }) {
      words.what = `the list of ${count} "${name}" elements`;
      if (count * properties.length > size) throw faults.truncated(words.place, `${words.what} cannot fit in it`);
    },
    next: () => words.number(),
    endRow() {
      const rest = words.restOfLine();
      if (rest !== '' && !/^(\{|#|comment)/.test(rest))
        throw faults.malformed(
          words.place,
          'this line, or one before it, does not have the values that the header lists',
        );
    },
    place: () => words.place,
  };
}

function binaryFeed(bytes: Uint8Array, start: number, little: boolean, faults: Faults): Feed {
  const cursor = new Cursor(bytes, faults);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  cursor.at = start;
  return {
    begin({ name, count, properties }) {
      cursor.what = `the list of ${count} "${name}" elements`;
      cursor.need(count * properties.reduce((sum, { type, lengthType }) => sum + SIZES[lengthType ?? type], 0));
    },
    next(type) {
      switch (type) {
        case 'float32':
          return view.getFloat32(cursor.skip(4), little);
        case 'int32':
          return view.getInt32(cursor.skip(4), little);
        case 'uint8':
          return bytes[cursor.skip(1)];
        case 'uint32':
          return view.getUint32(cursor.skip(4), little);
        case 'float64':
          return view.getFloat64(cursor.skip(8), little);
        case 'int8':
          return view.getInt8(cursor.skip(1));
        case 'int16':
          return view.getInt16(cursor.skip(2), little);
        case 'uint16':
          return view.getUint16(cursor.skip(2), little);
        default:
          return Number(view.getBigInt64(cursor.skip(8), little));
      }
    },
    endRow() {},
    place: () => cursor.place,
  };
}

/** Text may give a `float` more digits than one holds, as surveys do. */
function arrayFor({ name, type, lengthType }: Property, isText: boolean): new (length: number) => Values {
  if (lengthType) return name === 'texcoord' ? Float32Array : Uint32Array;
  return (isText && name.length === 1) || (type !== 'float32' && SIZES[type] > 2) ? Float64Array : Float32Array;
}

function readTable(
  element: Element,
  wanted: (name: string) => boolean,
  feed: Feed,
  isText: boolean,
  faults: Faults,
): Table {
  const { count } = element;
  feed.begin(element);
  if (element.name === 'vertex') faults.limit('vertices', count);
  const plan = element.properties.map((property) => {
    const { name, type, lengthType } = property;
    const Type = arrayFor(property, isText);
    const keeps = wanted(name);
    const scalars = keeps && !lengthType ? new Type(count) : undefined;
    const list = keeps && lengthType ? new NumberList(Type, count * 3) : undefined;
    return { name, type, lengthType, scalars, list, starts: list && new Uint32Array(count + 1) };
  });
  for (let row = 0; row < count && plan.length > 0; row++) {
    for (let column = 0; column < plan.length; column++) {
      const { type, lengthType, scalars, list, starts } = plan[column];
      const first = feed.next(lengthType ?? type);
      if (scalars) scalars[row] = first;
      if (!lengthType) continue;
      if (first >>> 0 !== first) throw faults.malformed(feed.place(), `a list has the length ${first}`);
      for (let i = 0; i < first; i++) {
        const value = feed.next(type);
        list?.push(value);
      }
      if (list && starts) starts[row + 1] = list.length;
    }
    feed.endRow();
  }
  const columns = new Map<string, Column>();
  for (const { name, type, scalars, list, starts } of plan) {
    const values = scalars ?? list?.values;
    if (values && !columns.has(name)) columns.set(name, { type, values, starts });
  }
  return { count, columns };
}

/** The `wanted` properties of each element. The rest are stepped over. */
export function readBody(
  bytes: Uint8Array,
  words: Words,
  { format, elements }: Header,
  wanted: Map<string, Set<string>>,
  faults: Faults,
): Map<string, Table> {
  const isText = format === 'ascii';
  const feed = isText
    ? textFeed(words, bytes.length, faults)
    : binaryFeed(bytes, bodyStart(bytes, words.line), format === 'binary_little_endian', faults);
  const tables = new Map<string, Table>();
  for (const element of elements) {
    const names = tables.has(element.name) ? undefined : wanted.get(element.name);
    const table = readTable(element, (name) => names?.has(name) ?? false, feed, isText, faults);
    if (names) tables.set(element.name, table);
  }
  return tables;
}
