import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import type { CycloramaError } from '../core/errors.ts';
import { DecimalScanner } from './decimal.ts';
import { type Faults, quote } from './faults.ts';

const [LF, CR] = [10, 13];
const WINDOW_BYTES = 2 ** 16;
/** As C libraries print what is not a number. */
const NOT_FINITE = /^[-+]?(nan|inf|1\.#)/i;

/** Reads a text of words and numbers, decoding a few lines at a time, so that it may be longer than any string. */
export class Words {
  line = 1;
  /** What is being read, for messages: `a vertex`. */
  what = 'the header';
  readonly #bytes: Uint8Array;
  readonly #faults: Faults;
  readonly #decoder: TextDecoder;
  #decoded = 0;
  #rest = '';
  #window = new DecimalScanner('', true);

  constructor(bytes: Uint8Array, faults: Faults) {
    this.#bytes = bytes;
    this.#faults = faults;
    this.#decoder = new TextDecoder(getBOMEncoding(bytes) ?? 'utf-8');
  }

  get place(): string {
    return `line ${this.line}`;
  }

  /** Steps over space and line breaks, and says whether anything follows. */
  more(): boolean {
    do {
      const window = this.#window;
      const { text } = window;
      for (let at = window.at; at < text.length; at++) {
        const code = text.charCodeAt(at);
        if (code > 32) {
          window.at = at;
          return true;
        }
        if (code === LF || (code === CR && text.charCodeAt(at + 1) !== LF)) this.line++;
      }
      window.at = text.length;
    } while (this.#refill());
    return false;
  }

  /** Steps over the next word if it is this one, in either case. `word` is in lower case. */
  take(word: string): boolean {
    if (!this.more()) return false;
    const { text, at } = this.#window;
    for (let i = 0; i < word.length; i++) if ((text.charCodeAt(at + i) | 32) !== word.charCodeAt(i)) return false;
    if (text.charCodeAt(at + word.length) > 32) return false;
    this.#window.at += word.length;
    return true;
  }

  expect(word: string): void {
    if (!this.take(word)) throw this.unexpected(`"${word}"`);
  }

  number(): number {
    if (!this.more()) throw this.unexpected('a number');
    const window = this.#window;
    const start = window.at;
    const value = window.next();
    if (!Number.isNaN(value) && !(window.text.charCodeAt(window.at) > 32)) return value;
    window.at = start;
    const word = this.#word();
    if (!NOT_FINITE.test(word)) throw this.unexpected('a number');
    window.at += word.length;
    return Number.NaN;
  }

  /** What is left of this line, without the space round it. */
  restOfLine(): string {
    const { text, at } = this.#window;
    let end = at;
    while (end < text.length && text.charCodeAt(end) !== LF && text.charCodeAt(end) !== CR) end++;
    this.#window.at = end;
    return end === at ? '' : text.slice(at, end).trim();
  }

  /** The error for what comes next. If that is the last thing in the file, it was cut. */
  unexpected(wanted: string): CycloramaError {
    const word = this.more() ? this.#word() : '';
    const { place } = this;
    this.#window.at += word.length;
    if (!this.more()) return this.#faults.truncated(place, `${this.what} is incomplete`);
    return this.#faults.malformed(place, `${this.what} has ${quote(word)} where ${wanted} belongs`);
  }

  #word(): string {
    const { text, at } = this.#window;
    let end = at;
    while (text.charCodeAt(end) > 32) end++;
    return text.slice(at, end);
  }

  /** A window ends between two lines. */
  #refill(): boolean {
    if (this.#decoded >= this.#bytes.length) return false;
    for (let [text, end] = [this.#rest, 0]; ; ) {
      const piece = this.#bytes.subarray(this.#decoded, this.#decoded + WINDOW_BYTES);
      this.#decoded += piece.length;
      const added = this.#decoder.decode(piece, { stream: true });
      // A final CR waits, since its LF may be to come.
      end =
        this.#decoded >= this.#bytes.length
          ? added.length
          : added.lastIndexOf('\n') + 1 || added.lastIndexOf('\r', added.length - 2) + 1;
      if (end > 0 || this.#decoded >= this.#bytes.length) {
        // Joining makes one flat string, which is the quickest to read.
        this.#window = new DecimalScanner([text, added.slice(0, end)].join(''), true);
        this.#rest = added.slice(end);
        return true;
      }
      text += added;
      this.#faults.limit('lineBytes', text.length, this.place);
    }
  }
}
