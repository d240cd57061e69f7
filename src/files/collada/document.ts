import { parseDecimals } from '../decimal-list.ts';
import { type Faults, quote } from '../faults.ts';
import { LARGEST_COORDINATE } from '../limits.ts';
import { remember } from '../remember.ts';
import { decodePercents } from '../sources/paths.ts';
import { type Element, Xml } from '../xml.ts';

/** The numbers of a `<source>`, packed. */
export interface Table {
  values: Float64Array;
  /** Numbers in each row. */
  stride: number;
}

/** All the numbers in an element. Commas are decimal points where spaces part the numbers. */
export function numbersOf(element: Element | undefined): Float64Array {
  const text = element?.text ?? '';
  return parseDecimals(text, Number(element?.attributes.count), text.includes(',') && !text.includes('.'));
}

/** An element's numbers, if it has at least so many and all are usable. */
export function usableNumbers(element: Element | undefined, count: number): number[] | undefined {
  const numbers = [...numbersOf(element).subarray(0, 16)];
  return numbers.length >= count && numbers.every((value) => Math.abs(value) <= LARGEST_COORDINATE)
    ? numbers
    : undefined;
}

export const numberOf = (element: Element | undefined): number | undefined => usableNumbers(element, 1)?.[0];

export function inputOf(holder: Element | undefined, semantic: string): Element | undefined {
  return holder?.children.find(({ name, attributes }) => name === 'input' && attributes.semantic === semantic);
}

export const nameOf = ({ attributes }: Element): string => attributes.name ?? attributes.id ?? attributes.sid ?? '';

/** For the limits' and the geometry's errors, which need a place before they know of a fault. */
export const placeOf = (element: Element): string => `<${element.name}> ${quote(nameOf(element))}`;

/** A COLLADA file's elements, and the references between them. */
export class ColladaDocument {
  readonly root: Element;
  readonly faults: Faults;
  /** The program that wrote it. */
  readonly tool: string;
  readonly #xml: Xml;
  readonly #tables = new Map<Element, Table>();
  #numbersMade = 0;

  constructor(bytes: Uint8Array, faults: Faults) {
    this.#xml = new Xml(bytes, faults, { name: 'COLLADA', root: 'COLLADA' });
    this.root = this.#xml.root;
    this.faults = faults;
    const contributors = this.root.child('asset')?.all('contributor') ?? [];
    this.tool = contributors.map((each) => each.child('authoring_tool')?.text ?? '').join(' ');
  }

  fault(element: Element, problem: string): Error {
    return this.faults.malformed(this.#xml.lineAt(element.at), `<${element.name}> ${problem}`);
  }

  /** Counts numbers against the limit: any number of elements may refer to one long list. */
  spend(numbers: number, element: Element): void {
    this.#numbersMade += numbers;
    this.faults.limit('decodedBytes', this.#numbersMade * 8, placeOf(element));
  }

  /** The elements of all libraries of one kind. */
  library(library: string, name: string): Element[] {
    return this.root.all(`library_${library}`).flatMap((each) => each.all(name));
  }

  /** By its id or a reference to that, and with any of these names. */
  find(reference: string | undefined, ...names: string[]): Element | undefined {
    const id = reference?.trim().replace(/^#/, '') ?? '';
    const all = this.#xml.byId.get(id) ?? this.#xml.byId.get(decodePercents(id));
    return names.length > 0 ? all?.find(({ name }) => names.includes(name)) : all?.[0];
  }

  /** What an element's `source` refers to. Those beside it win, since some exporters repeat ids from mesh to mesh. */
  sourceOf(element: Element, holder: Element): Element {
    const { source = '' } = element.attributes;
    const found = this.find(source, 'source', 'vertices', 'sampler');
    const isRepeated = (this.#xml.byId.get(source.slice(1))?.length ?? 0) > 1;
    const near = isRepeated ? holder.children.find(({ attributes }) => attributes.id === source.slice(1)) : undefined;
    if (!found) throw this.fault(element, `refers to ${quote(source)}, which is not in the file`);
    return near ?? found;
  }

  table(source: Element): Table {
    return remember(this.#tables, source, () => {
      const accessor = source.child('technique_common', 'accessor');
      const array = source.child('float_array') ?? this.find(accessor?.attributes.source, 'float_array', 'int_array');
      const all = numbersOf(array);
      this.spend(all.length, source);
      const [stride, offset] = [Number(accessor?.attributes.stride ?? 1), Number(accessor?.attributes.offset ?? 0)];
      if (!(Number.isInteger(stride) && stride > 0 && Number.isInteger(offset) && offset >= 0))
        throw this.fault(accessor ?? source, `has a stride of ${stride} and an offset of ${offset}`);
      // A parameter with no name is to be skipped.
      const params = accessor?.all('param') ?? [];
      const named = params.flatMap(({ attributes }, i) => (attributes.name && i < stride ? i : []));
      const isWhole = named.length === 0 || named.length === params.length;
      const rows = Math.max(
        0,
        Math.floor((all.length - offset - (isWhole ? stride : named[named.length - 1] + 1)) / stride) + 1,
      );
      if (isWhole) return { values: all.subarray(offset, offset + rows * stride), stride };
      const pick = (_: number, i: number) =>
        all[offset + Math.floor(i / named.length) * stride + named[i % named.length]];
      return { values: new Float64Array(rows * named.length).map(pick), stride: named.length };
    });
  }

  /** The table of one of an element's inputs. `holder` is what holds the sources. */
  inputTable(element: Element | undefined, semantic: string, holder: Element): Table | undefined {
    const input = inputOf(element, semantic);
    return input && this.table(this.sourceOf(input, holder));
  }

  inputWords(element: Element | undefined, semantic: string, holder: Element): string[] {
    const input = inputOf(element, semantic);
    const array = input && this.sourceOf(input, holder).children.find(({ name }) => /_array$/.test(name));
    return array?.text.match(/\S+/g) ?? [];
  }
}
