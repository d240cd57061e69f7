import { TextChunks } from '../text.ts';

/** A value that is settled only once the whole file is known, such as whether an asset gets a name. */
export class Late {
  value: unknown = null;
}

const WIDTH = 100;
/** Deep down, a line may pass `WIDTH` rather than break after each word. */
const LEAST_ROOM = 80;
const NUMBERS_IN_A_ROW = 4;

type Holder = Record<string, unknown>;

/** What may be of any size, and so is given out item by item, with the keys that lead to more such. */
interface Outline {
  readonly [key: string]: Outline | undefined;
}
const ANY = '*';
const ENTRIES: { [ANY]?: Outline } = {};
const ENTRY: Outline = { children: ENTRIES, parts: ENTRIES };
ENTRIES[ANY] = ENTRY;
const FILE: Outline = { files: {}, assets: { [ANY]: {} }, nodes: ENTRIES };

/** As `JSON.stringify`, but what fits a line stays on one, and -0 keeps its sign. */
export function printJson(file: object): Uint8Array[] {
  const out = new TextChunks();
  const labels = new Map<string, string>();

  function label(key: string): string {
    let text = labels.get(key);
    if (text === undefined) {
      text = `${JSON.stringify(key)}: `;
      labels.set(key, text);
    }
    return text;
  }

  /** Both forms are built at once: joining strings copies nothing until one is used. */
  function textOf(input: unknown, depth: number): string {
    if (typeof input === 'number') return Object.is(input, -0) ? '-0' : `${input}`;
    if (typeof input !== 'object' || input === null) return JSON.stringify(input);
    if (input instanceof Late) return textOf(input.value, depth);
    const isList = Array.isArray(input);
    const keys = isList ? undefined : Object.keys(input);
    const length = keys?.length ?? (input as unknown[]).length;
    const next = breakAt(depth + 1, ',');
    let [line, lines] = ['', ''];
    for (let i = 0; i < length; i++) {
      const item = (input as Holder)[keys ? keys[i] : i];
      if (item === undefined) continue;
      const text = keys ? label(keys[i]) + textOf(item, depth + 1) : textOf(item, depth + 1);
      const sharesRow = isList && typeof item === 'number' && i % NUMBERS_IN_A_ROW > 0;
      lines = line === '' ? text : lines + (sharesRow ? ', ' : next) + text;
      line = line === '' ? text : `${line}, ${text}`;
    }
    // Whatever was broken into lines is longer than this, so it breaks all that holds it.
    if (line.length <= Math.max(WIDTH - depth * 2, LEAST_ROOM))
      return isList ? `[${line}]` : line === '' ? '{}' : `{ ${line} }`;
    return breakAt(depth + 1, isList ? '[' : '{') + lines + breakAt(depth, '') + (isList ? ']' : '}');
  }

  function print(value: unknown, outline: Outline | undefined, depth: number): void {
    const holder = value as Holder;
    const isLeaf = outline === ENTRY && holder.children === undefined && holder.parts === undefined;
    const keys = !outline || isLeaf || typeof value !== 'object' ? [] : Object.keys(holder);
    if (!outline || keys.length === 0) {
      out.add(textOf(value, depth));
      return;
    }
    const isList = Array.isArray(value);
    let before = isList ? '[' : '{';
    for (const key of keys) {
      if (holder[key] === undefined) continue;
      out.add(breakAt(depth + 1, before) + (isList ? '' : label(key)));
      print(holder[key], outline[ANY] ?? (Object.hasOwn(outline, key) ? outline[key] : undefined), depth + 1);
      before = ',';
    }
    out.add(breakAt(depth, '') + (isList ? ']' : '}'));
  }

  print(file, FILE, 0);
  out.add('\n');
  return out.take();
}

const breaks: Record<string, string[]> = { '': [], ',': [], '[': [], '{': [] };

function breakAt(depth: number, after: string): string {
  breaks[after][depth] ??= `${after}\n${'  '.repeat(depth)}`;
  return breaks[after][depth];
}
