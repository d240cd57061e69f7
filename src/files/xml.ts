import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { SaxesParser } from 'saxes';
import type { Faults } from './faults.ts';
import { LIMITS } from './limits.ts';

export class Element {
  readonly name: string;
  readonly attributes: Record<string, string | undefined>;
  readonly children: Element[] = [];
  /** Where its tag ends in the file's text. */
  readonly at: number;
  text = '';

  constructor(name: string, attributes: Element['attributes'], at: number) {
    this.name = name;
    this.attributes = attributes;
    this.at = at;
  }

  /** Its first child with that name, then that one's with the next, and so on. */
  child(name: string, ...further: string[]): Element | undefined {
    const child = this.children.find((each) => each.name === name);
    return further.length > 0 ? child?.child(further[0], ...further.slice(1)) : child;
  }

  all(name: string): Element[] {
    return this.children.filter((each) => each.name === name);
  }

  /** The first below it that passes the test, nearest first. */
  search(test: (element: Element) => boolean): Element | undefined {
    const queue = [...this.children];
    for (const element of queue) {
      if (test(element)) return element;
      for (const child of element.children) queue.push(child);
    }
  }
}

/** The tags of the long lists of numbers that make up most of a COLLADA file. */
const LIST_TAG = /<(?:float_array|p|v|vcount)(?:\s[^<>]*)?>/g;

export interface XmlFormat {
  /** For messages. */
  name: string;
  root: string;
  /** Is shown each element as it opens. One that it takes stays out of the tree, and so takes no memory. */
  take?(element: Element, parent: Element, xml: Xml): boolean;
}

export class Xml {
  readonly root: Element;
  /** Careless exporters give one id to elements of several kinds. */
  readonly byId = new Map<string, Element[]>();
  readonly #text: string;
  readonly #faults: Faults;

  constructor(bytes: Uint8Array, faults: Faults, format: XmlFormat) {
    faults.limit('textBytes', bytes.length);
    this.#text = legacyHookDecode(bytes);
    this.#faults = faults;
    this.root = this.#parse(format);
  }

  /** Counts from the start, so keep it for errors. */
  lineAt(offset: number): string {
    const breaks = /\r\n?|\n/g;
    let line = 1;
    while (breaks.test(this.#text) && breaks.lastIndex <= offset) line++;
    return `line ${line}`;
  }

  #parse(format: XmlFormat): Element {
    const text = this.#text;
    const faults = this.#faults;
    const parser = new SaxesParser({ position: false, xmlns: false });
    const open = [new Element('', {}, 0)];
    const top = () => open[open.length - 1];
    /** Characters that the parser has not been shown. */
    let skipped = Math.max(0, text.search(/\S/));
    let count = 0;
    const isDone = () => count > 0 && open.length === 1;
    const place = () => this.lineAt(parser.position + skipped);

    parser.on('opentag', ({ name, attributes }) => {
      const element = new Element(name.slice(name.indexOf(':') + 1), attributes, parser.position + skipped);
      if (count === 0 && element.name !== format.root)
        throw faults.malformed(place(), `it starts with <${name.slice(0, 40)}>, so it is not ${format.name}`);
      if (open.length > LIMITS.nodeDepth + 20) faults.limit('nodeDepth', open.length, place());
      if (count === 0 || !format.take?.(element, top(), this)) {
        faults.limit('elements', ++count);
        top().children.push(element);
      }
      open.push(element);
      const { id } = element.attributes;
      if (id !== undefined) this.byId.get(id)?.push(element) ?? this.byId.set(id, [element]);
    });
    parser.on('closetag', () => open.pop());
    for (const event of ['text', 'cdata'] as const) {
      parser.on(event, (part) => {
        if (top().children.length === 0) top().text += part;
      });
    }
    parser.on('error', ({ message }) => {
      // Some exporters pad the end with zeros.
      if (!isDone() || /close tag/.test(message))
        throw faults.malformed(place(), `not XML: ${message.replace(/\.$/, '')}`);
    });

    // The parser looks at each character, so lists of numbers are taken past it whole.
    let shown = skipped;
    for (const { 0: tag, index } of text.matchAll(LIST_TAG)) {
      const start = index + tag.length;
      parser.write(text.slice(shown, start));
      shown = start;
      const list = top().at === start ? text.slice(start, Math.max(start, text.indexOf('<', start))) : '';
      if (list.includes('&')) continue;
      top().text += list;
      shown += list.length;
      skipped += list.length;
    }
    parser.write(text.slice(shown));
    if (!isDone())
      throw faults.truncated(
        this.lineAt(text.length),
        count > 0 ? `<${top().name}> is never closed` : `it has no <${format.root}>`,
      );
    return open[0].children[0];
  }
}
