import type { Node } from '../../../core/node.ts';
import { MAX_TYPED, PanelInput } from '../components.ts';
import { change } from '../edits.ts';
import type { Rect } from './layout.ts';
import type { Words } from './words.ts';

/** From the keyboard's top left corner. A name of one character is what it types. */
export interface Key extends Rect {
  readonly name: string;
}

const [PITCH, SPACING, MARGIN] = [42, 5, 10];
export const KEYBOARD = { width: 10 * PITCH - SPACING + 2 * MARGIN, height: 5 * PITCH - SPACING + 2 * MARGIN };

/** Each is named by the key that leads to it. */
const PAGES = {
  abc: ['1234567890', 'qwertyuiop', "asdfghjkl'", 'zxcvbnm'],
  '#+=': ['!@#$%^&*()', '-_=+[]{}\\|', ';:"/?<>~`,', '€£°±×µ§'],
  éñü: ['àáâãäåæçèé', 'êëìíîïñòóô', 'õöøœùúûüýß', 'čšžłğş¿'],
};
type Page = keyof typeof PAGES;
const WIDTHS: Record<string, number> = { shift: 1.5, backspace: 1.5, ' ': 2.5, enter: 1.5 };

function keysOf(page: Page): Key[] {
  const [first, second, third, fourth] = PAGES[page].map((row) => [...row]);
  const others = Object.keys(PAGES).filter((other) => other !== page);
  const last = [...others, ' ', '.', 'left', 'right', 'enter', 'hide'];
  return [first, second, third, ['shift', ...fourth, 'backspace'], last].flatMap((names, row) => {
    let along = 0;
    return names.map((name) => {
      const [x, width] = [MARGIN + along, (WIDTHS[name] ?? 1) * PITCH];
      along += width;
      return { name, x, y: MARGIN + row * PITCH, width: width - SPACING, height: PITCH - SPACING };
    });
  });
}

/** A text field while it is typed in, with its keyboard. */
export class Typing {
  readonly node: Node;
  /** The ends of the selection, in UTF-16 units. */
  caret = 0;
  anchor = 0;
  /** How far the text has slid to keep the caret in sight. */
  slid = 0;
  shift = false;
  keys: readonly Key[] = keysOf('abc');
  readonly #words: Words;

  constructor(node: Node, words: Words) {
    this.node = node;
    this.#words = words;
  }

  get text(): string {
    return (this.node.alive && this.node.drawn(PanelInput)?.value) || '';
  }

  /** The gaps between keys go to the nearest. */
  keyAt(x: number, y: number): Key | undefined {
    const reaches = (at: number, from: number, length: number): boolean =>
      Math.abs(at - from - length / 2) <= (length + SPACING) / 2;
    return this.keys.find((key) => reaches(x, key.x, key.width) && reaches(y, key.y, key.height));
  }

  letterOf(name: string): string {
    return this.shift && name.toUpperCase().length === 1 && name !== 'µ' ? name.toUpperCase() : name;
  }

  /** Any key but those that end the typing. `left` goes towards the start. */
  strike(name: string): void {
    const { text } = this;
    const [from, to] = [this.caret, this.anchor].map((at) => Math.min(at, text.length)).sort((a, b) => a - b);
    const stops = this.#words.stops(text);
    const before = from < to ? from : (stops.findLast((stop) => stop < from) ?? 0);
    const replace = (start: number, letters: string): void => {
      const next = text.slice(0, start) + letters + text.slice(to);
      if (next.length > MAX_TYPED) return;
      change(this.node, PanelInput, next);
      this.place(start + letters.length);
    };
    if (name in PAGES) this.keys = keysOf(name as Page);
    else if (name === 'shift') this.shift = !this.shift;
    else if (name === 'left') this.place(before);
    else if (name === 'right') this.place(from < to ? to : (stops.find((stop) => stop > to) ?? to));
    else if (name === 'backspace') replace(before, '');
    else {
      replace(from, this.letterOf(name));
      this.shift = false;
    }
  }

  place(caret: number, anchor: number = caret): void {
    [this.caret, this.anchor] = [caret, anchor];
  }
}
