import { TextChunks } from '../text.ts';

/** A value that is settled only once the whole file is known, such as whether an asset gets a name. */
export class Late {
  value: unknown = null;
}

const WIDTH = 110;
/** Deep down, a line may pass `WIDTH` rather than break after each word. */
const LEAST_ROOM = 80;
const NUMBERS_IN_A_ROW = 4;

type Holder = Record<string, unknown>;

/** As `JSON.stringify`, but what fits a line stays on one, and -0 keeps its sign. */
export function printJson(json: object): Uint8Array[] {
  const out = new TextChunks();
  const quoted = new Map<string, string>();

  function label(key: string): string {
    let text = quoted.get(key);
    if (text === undefined) {
      text = `${JSON.stringify(key)}: `;
      quoted.set(key, text);
    }
    return text;
  }

  /** Undefined if it takes more than `room`. A number or a string cannot be broken, so it is given whatever its length. */
  function inLine(input: unknown, room: number): string | undefined {
    const value = input instanceof Late ? input.value : input;
    if (typeof value === 'number') return Object.is(value, -0) ? '-0' : String(value);
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    if (room < 0) return undefined;
    const isList = Array.isArray(value);
    let text = '';
    for (const key of isList ? value.keys() : Object.keys(value)) {
      const item = (value as Holder)[key];
      if (item === undefined) continue;
      if (text !== '') text += ', ';
      if (!isList) text += label(key as string);
      const printed = inLine(item, room - text.length - 4);
      if (printed === undefined || text.length + printed.length + 4 > room) return undefined;
      text += printed;
    }
    return isList ? `[${text}]` : text === '' ? '{}' : `{ ${text} }`;
  }

  function print(input: unknown, indent: string, start: string): void {
    const line = indent === '' ? undefined : inLine(input, Math.max(WIDTH - indent.length, LEAST_ROOM));
    if (line !== undefined) {
      out.add(start + line);
      return;
    }
    const value = (input instanceof Late ? input.value : input) as object;
    const inner = `${indent}  `;
    const next = `,\n${inner}`;
    if (Array.isArray(value)) {
      const inRows = value.every((item) => typeof item === 'number');
      for (let i = 0; i < value.length; i++)
        print(value[i], inner, i === 0 ? `${start}[\n${inner}` : inRows && i % NUMBERS_IN_A_ROW ? ', ' : next);
      out.add(`\n${indent}]`);
      return;
    }
    let before = `${start}{\n${inner}`;
    for (const key in value) {
      if ((value as Holder)[key] === undefined) continue;
      print((value as Holder)[key], inner, before + label(key));
      before = next;
    }
    out.add(`\n${indent}}`);
  }

  print(json, '', '');
  out.add('\n');
  return out.take();
}
