import { type Faults, quote } from '../faults.ts';
import type { Words } from '../words.ts';

/** Each with its size in bytes, under both of its names. */
export const SIZES = {
  int8: 1,
  uint8: 1,
  int16: 2,
  uint16: 2,
  int32: 4,
  uint32: 4,
  int64: 8,
  uint64: 8,
  float32: 4,
  float64: 8,
};
export type Type = keyof typeof SIZES;

const OLD_NAMES = new Map<string, Type>([
  ['char', 'int8'],
  ['uchar', 'uint8'],
  ['short', 'int16'],
  ['ushort', 'uint16'],
  ['int', 'int32'],
  ['uint', 'uint32'],
  ['float', 'float32'],
  ['double', 'float64'],
]);

export interface Property {
  /** In lower case. */
  name: string;
  type: Type;
  /** Set for a list. */
  lengthType?: Type;
}

export interface Element {
  name: string;
  count: number;
  properties: Property[];
}

export interface Header {
  format: 'ascii' | 'binary_little_endian' | 'binary_big_endian';
  elements: Element[];
  /** From `comment TextureFile`, as MeshLab writes it. */
  textures: string[];
}

const FORMATS = ['ascii', 'binary_little_endian', 'binary_big_endian'] as const;

/** Leaves `words` at the end of the header's last line. */
export function readHeader(words: Words, faults: Faults): Header {
  words.expect('ply');
  const header: Partial<Header> & Omit<Header, 'format'> = { elements: [], textures: [] };
  for (;;) {
    if (!words.more()) throw faults.truncated(words.place, 'the header has no end');
    const { place } = words;
    const line = words.restOfLine();
    const [keyword, ...terms] = line.toLowerCase().split(/\s+/);
    const bad = (problem: string) =>
      words.more() ? faults.malformed(place, problem) : faults.truncated(place, 'the header has no end');
    const typeOf = (name = ''): Type => {
      const type = Object.hasOwn(SIZES, name) ? (name as Type) : OLD_NAMES.get(name);
      if (!type) throw bad(`${quote(name)} is not a type of number`);
      return type;
    };
    if (keyword === 'end_header') {
      if (!header.format) throw faults.malformed(place, 'the header states no format');
      return header as Header;
    }
    if (keyword === 'format') {
      header.format = FORMATS.find((format) => format === terms[0]);
      if (!header.format) throw bad(`${quote(terms[0] ?? '')} is not a format of PLY`);
    } else if (keyword === 'element') {
      if (!/^\d+$/.test(terms[1] ?? '')) throw bad('an element needs a name and a count');
      header.elements.push({ name: terms[0], count: Number(terms[1]), properties: [] });
    } else if (keyword === 'property') {
      const element = header.elements.at(-1);
      if (!element) throw bad('a property comes before any element');
      const lengthType = terms[0] === 'list' ? typeOf(terms.splice(0, 2)[1]) : undefined;
      element.properties.push({ type: typeOf(terms[0]), name: terms[1] ?? '', lengthType });
    } else if (keyword === 'comment' && terms[0] === 'texturefile' && terms[1]) {
      header.textures.push(line.replace(/^\S+\s+\S+\s+/, ''));
    } else if (/^[-+.\d]/.test(keyword)) throw faults.malformed(place, 'the data begins before "end_header"');
  }
}

/** Where a binary body starts. Its first byte may look like a line feed, so a CR ends the header only if it ends all lines. */
export function bodyStart(bytes: Uint8Array, lines: number): number {
  let at = 0;
  const first = bytes.findIndex((byte) => byte === 10 || byte === 13);
  const ending = bytes[first] === 13 && bytes[first + 1] !== 10 ? 13 : 10;
  for (let line = 0; line < lines && at < bytes.length; line++) at = bytes.indexOf(ending, at) + 1 || bytes.length;
  return at;
}
