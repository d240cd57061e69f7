import { Element } from '../../files/xml.ts';
import type { TextChunks } from '../text.ts';

export type Values = Record<string, string | number | boolean | null | undefined>;

/** Attributes and children that are null or undefined are left out. */
export function element(name: string, values: Values = {}, ...children: (Element | undefined)[]): Element {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== null);
  const made = new Element(name, Object.fromEntries(given.map(([key, value]) => [key, String(value)])), 0);
  for (const child of children) if (child) made.children.push(child);
  return made;
}

/** Undefined if it is as `plain`. */
export function vector(name: string, [x, y, z]: readonly number[], plain?: number): Element | undefined {
  return x === plain && y === plain && z === plain ? undefined : element(name, { x, y, z });
}

export function rotation([qx, qy, qz, qw]: readonly number[]): Element | undefined {
  return qx === 0 && qy === 0 && qz === 0 ? undefined : element('rotation', { qx, qy, qz, qw });
}

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };
// biome-ignore lint/suspicious/noControlCharactersInRegex: XML has no way to hold these
const FORBIDDEN = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

export function escaped(text: string): string {
  return text
    .replace(FORBIDDEN, '\ufffd')
    .replace(/[&<>"\t\r\n]/g, (each) => ESCAPES[each] ?? `&#${each.charCodeAt(0)};`);
}

/** With no recursion, since a world may be of any depth. */
export function print(root: Element, out: TextChunks): void {
  const pending: ([Element, number] | string)[] = [[root, 0]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (typeof next === 'string') {
      out.add(next);
      continue;
    }
    const [{ name, attributes, children }, depth] = next;
    const indent = '  '.repeat(Math.min(depth, 20));
    // JSON is easier to read with its own quotes.
    const quoted = (value: string): string =>
      value.includes('"') && !value.includes("'")
        ? `'${escaped(value).replaceAll('&quot;', '"')}'`
        : `"${escaped(value)}"`;
    const listed = Object.entries(attributes).map(([key, value = '']) => ` ${key}=${quoted(value)}`);
    out.add(`${indent}<${name}${listed.join('')}${children.length > 0 ? '>' : '/>'}\n`);
    if (children.length > 0) pending.push(`${indent}</${name}>\n`);
    for (const child of children.toReversed()) pending.push([child, depth + 1]);
  }
}
