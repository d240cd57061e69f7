import type { CycloramaError } from '../../core/errors.ts';
import { type Faults, quote } from '../faults.ts';

const LF = 10;
const CR = 13;
const SPACE = 32;
const HASH = 35;
const PLUS = 43;
const COMMA = 44;
const MINUS = 45;
const DOT = 46;
const ZERO = 48;
const BACKSLASH = 92;
const LOWER_E = 101;

const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, power) => Number(`1e${power}`));
/** As C libraries print them. */
const NOT_A_NUMBER = /^[-+]?(nan|inf|1[.,]#)/i;
const utf8 = new TextDecoder();

/** Reads words and numbers straight from bytes. Every statement ends in a line break, so no loop checks for an end. */
export class Tokens {
  readonly faults: Faults;
  bytes: Uint8Array = new Uint8Array(0);
  line = 1;
  /** Set while reading a last statement that no line break ended. */
  unterminated = false;
  /** The first line with a decimal comma, or 0. */
  commaLine = 0;
  /** What `readNumbers` read: the first 8 of `count`. */
  readonly numbers = new Float64Array(8);
  count = 0;
  /** What `readText` read. */
  text = '';

  constructor(faults: Faults) {
    this.faults = faults;
  }

  /** A fault in a last statement that no line break ended is the sign of a file cut short. */
  fault(problem: string): CycloramaError {
    return this.faults[this.unterminated ? 'truncated' : 'malformed'](`line ${this.line}`, problem);
  }

  /** Reads numbers up to the end of the statement or a comment, and returns where that is. */
  readNumbers(from: number): number {
    let at = this.skipBlanks(from);
    for (this.count = 0; !this.endsStatement(at); this.count++) {
      at = this.skipBlanks(this.#readNumber(at, Math.min(this.count, this.numbers.length - 1)));
    }
    return at;
  }

  #readNumber(start: number, slot: number): number {
    const { bytes } = this;
    let at = bytes[start] === MINUS || bytes[start] === PLUS ? start + 1 : start;
    let mantissa = 0;
    let digits = 0;
    let point = -1;
    for (; ; at++) {
      const c = bytes[at];
      if ((c - ZERO) >>> 0 < 10) {
        mantissa = mantissa * 10 + (c - ZERO);
        digits++;
      } else if (point < 0 && (c === DOT || (c === COMMA && (bytes[at + 1] - ZERO) >>> 0 < 10))) point = at;
      else break;
    }
    let exponent = point < 0 ? 0 : point + 1 - at;
    if ((bytes[at] | 32) === LOWER_E) {
      const sign = bytes[++at] === MINUS ? -1 : 1;
      if (bytes[at] === MINUS || bytes[at] === PLUS) at++;
      const first = at;
      let power = 0;
      for (; (bytes[at] - ZERO) >>> 0 < 10; at++) power = power * 10 + (bytes[at] - ZERO);
      if (at === first) digits = 0;
      exponent += sign * power;
    }
    const isWhole = this.endsToken(at) && !(bytes[at] === HASH && at === point + 1);
    if (digits === 0 || !isWhole) {
      if (!NOT_A_NUMBER.test(this.wordAt(start))) throw this.fault(`${quote(this.wordAt(start))} is not a number`);
      this.numbers[slot] = Number.NaN;
      while (bytes[at] > SPACE) at++;
      return at;
    }
    if (point >= 0 && bytes[point] === COMMA) this.commaLine ||= this.line;
    const scale =
      Math.abs(exponent) < POWERS_OF_TEN.length ? POWERS_OF_TEN[Math.abs(exponent)] : 10 ** Math.abs(exponent);
    const value = exponent < 0 ? mantissa / scale : mantissa * scale;
    this.numbers[slot] = bytes[start] === MINUS ? 0 - value : value;
    return at;
  }

  endsStatement(at: number): boolean {
    return this.bytes[at] === HASH || this.bytes[at] === LF || this.bytes[at] === CR;
  }

  endsToken(at: number): boolean {
    return this.endsStatement(at) || this.#blankLength(at) > 0;
  }

  /** Steps over blanks and continued line breaks, to a token or the end of the statement. */
  skipBlanks(from: number): number {
    let at = from;
    for (let length = this.#blankLength(at); length > 0; length = this.#blankLength(at)) {
      if (this.bytes[at] === BACKSLASH) this.line++;
      at += length;
    }
    return at;
  }

  #blankLength(at: number): number {
    const { bytes } = this;
    const c = bytes[at];
    if (c <= SPACE) return c === LF || c === CR ? 0 : 1;
    // A no-break space, as pasted text has; a byte-order mark, as joined files have.
    if (c === 0xc2) return bytes[at + 1] === 0xa0 ? 2 : 0;
    if (c === 0xef) return bytes[at + 1] === 0xbb && bytes[at + 2] === 0xbf ? 3 : 0;
    if (c !== BACKSLASH) return 0;
    let next = at + 1;
    while (bytes[next] <= SPACE && bytes[next] !== LF && bytes[next] !== CR) next++;
    return bytes[next] === LF || bytes[next] === CR ? this.afterBreak(next) - at : 0;
  }

  afterBreak(at: number): number {
    return this.bytes[at] === CR && this.bytes[at + 1] === LF ? at + 2 : at + 1;
  }

  endOfLine(from: number): number {
    const { bytes } = this;
    let at = from;
    while (bytes[at] !== LF && bytes[at] !== CR) at++;
    return at;
  }

  wordAt(start: number): string {
    let end = start;
    while (this.bytes[end] > SPACE) end++;
    return this.decode(start, end);
  }

  /** Reads the rest of the statement into `text`, and returns where it ends. */
  readText(from: number): number {
    const { bytes } = this;
    let start = from;
    let at = from;
    this.text = '';
    while (bytes[at] !== LF && bytes[at] !== CR) {
      if (bytes[at] === BACKSLASH && this.#blankLength(at) > 0) {
        this.text += this.decode(start, at);
        at = start = this.skipBlanks(at);
      } else at++;
    }
    this.text = (this.text + this.decode(start, at)).replace(/\p{Cc}/gu, ' ').trim();
    return at;
  }

  /** Text that is not UTF-8 is written with escapes such as `%E6`, so that two such names stay two names. */
  decode(start: number, end: number): string {
    const bytes = this.bytes.subarray(start, end);
    const text = utf8.decode(bytes);
    if (!text.includes('\ufffd')) return text;
    return Array.from(bytes, (byte) =>
      byte < 128 ? String.fromCharCode(byte) : `%${byte.toString(16).toUpperCase()}`,
    ).join('');
  }
}
