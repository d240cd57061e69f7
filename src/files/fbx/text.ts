import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { parseDecimals } from '../decimal-list.ts';
import { type Faults, quote } from '../faults.ts';
import {
  child,
  DEEPEST_RECORD,
  type FbxFile,
  type FbxRecord,
  NO_CHILDREN,
  numbersIn,
  type Value,
  wholeNumber,
} from './record.ts';

const [LF, CR, QUOTE, STAR, COMMA, COLON, SEMICOLON, OPEN, CLOSE] = [...'\n\r"*,:;{}'].map((c) => c.charCodeAt(0));
const WORD = /[^\s,:;{}"]*/y;
const COMMENT = /[^\r\n]*/y;

export function parseText(bytes: Uint8Array, faults: Faults): FbxFile {
  faults.limit('textBytes', bytes.length);
  const text = legacyHookDecode(bytes);
  const root = { name: '', values: [], children: new TextParser(text, faults).list(0), at: 0 };
  const [, major = 7, minor = 4] = /^\s*; FBX (\d)\.(\d)/.exec(text.slice(0, 100)) ?? [];
  const [version = +major * 1000 + +minor * 100] = numbersIn(child(root, 'FBXHeaderExtension'), 'FBXVersion');
  return { root, version, isText: true, faults };
}

class TextParser {
  readonly #text: string;
  readonly #faults: Faults;
  #at = 0;
  #line = 1;
  #records = 0;

  constructor(text: string, faults: Faults) {
    this.#text = text;
    this.#faults = faults;
  }

  /** Reads records up to the brace that closes them, or at depth 0 to the end. */
  list(depth: number): FbxRecord[] {
    const records: FbxRecord[] = [];
    if (depth > DEEPEST_RECORD) throw this.#fault(`records nest more than ${DEEPEST_RECORD} deep`);
    for (let code = this.#peek(); depth > 0 ? code !== CLOSE : code >= 0; code = this.#peek()) {
      const at = this.#line;
      const name = this.#word();
      if (!name && code < 0) throw this.#fault('a "{" is never closed');
      if (this.#text.charCodeAt(this.#at) !== COLON)
        throw this.#fault(`expected the name of an FBX record and a colon, but found ${this.#show(name)}`);
      this.#at++;
      this.#faults.limit('elements', ++this.#records);
      const values = this.#values(name);
      const opens = this.#peek() === OPEN;
      if (opens) this.#at++;
      else if (this.#at >= this.#text.length) throw this.#fault(`${quote(name)} is incomplete`);
      records.push({ name, values, children: opens ? this.list(depth + 1) : NO_CHILDREN, at });
    }
    this.#at++;
    return records;
  }

  #show(word: string): string {
    return quote((word || this.#text.charAt(this.#at)).slice(0, 20).replace(/\p{C}/gu, '?'));
  }

  #fault(problem: string): Error {
    const kind = this.#at >= this.#text.length ? 'truncated' : 'malformed';
    return this.#faults[kind](`line ${this.#line}`, problem);
  }

  /** Steps over space and comments. Returns the next character's code, or -1 at the end. */
  #peek(): number {
    const text = this.#text;
    for (; this.#at < text.length; this.#at++) {
      const code = text.charCodeAt(this.#at);
      if (code === SEMICOLON) this.#at += this.#match(COMMENT).length - 1;
      else if (code === LF || (code === CR && text.charCodeAt(this.#at + 1) !== LF)) this.#line++;
      else if (code > 32) return code;
    }
    return -1;
  }

  #match(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    return pattern.test(this.#text) ? this.#text.slice(this.#at, pattern.lastIndex) : '';
  }

  #word(): string {
    const word = this.#match(WORD);
    this.#at += word.length;
    return word;
  }

  #values(record: string): Value[] {
    const values: Value[] = [];
    for (let code = this.#peek(); code >= 0 && code !== OPEN && code !== CLOSE; code = this.#peek()) {
      if (code === COMMA) this.#at++;
      else if (code === QUOTE) values.push(this.#until('"', 'a quotation').replaceAll('&quot;', '"'));
      else if (code === STAR) values.push(this.#array(record));
      else if (code > STAR && code < COLON) values.push(this.#number());
      else {
        const word = this.#match(WORD);
        if (!word || this.#text.charCodeAt(this.#at + word.length) === COLON) break;
        values.push(this.#word());
      }
      this.#faults.limit('recordValues', values.length);
    }
    return values;
  }

  /** What lies between the character in hand and the next `closer`. */
  #until(closer: string, what: string): string {
    const start = this.#at + 1;
    const end = this.#text.indexOf(closer, start);
    this.#at = end < 0 ? this.#text.length : end + 1;
    if (end < 0) throw this.#fault(`${what} is never closed`);
    const inside = this.#text.slice(start, end);
    for (let at = inside.indexOf('\n'); at >= 0; at = inside.indexOf('\n', at + 1)) this.#line++;
    return inside;
  }

  /** NaN for the likes of `-1.#IND`. */
  #number(): number | string {
    const word = this.#word();
    return word.length > 15 && /^-?\d{1,20}$/.test(word) ? wholeNumber(BigInt(word)) : Number(word);
  }

  /** As in `*3 { a: 1,2,3 }`. */
  #array(record: string): () => Float64Array {
    this.#at++;
    const count = Number(this.#word());
    const place = `line ${this.#line}`;
    if (this.#peek() !== OPEN) throw this.#fault(`the array ${record} has no "{"`);
    const inside = this.#until('}', `the array ${record}`);
    const fault = (problem: string) => this.#faults.malformed(place, `the array ${record} ${problem}`);
    if (!(Number.isInteger(count) && count >= 0 && count <= inside.length / 2))
      throw fault(`has fewer than its ${count} numbers`);
    return () => {
      const list = inside.includes(';') ? inside.replace(/;.*/g, '') : inside;
      const numbers = parseDecimals(list.slice(list.indexOf(':') + 1), count);
      if (numbers.length < count) throw fault(`has ${numbers.length} of its ${count} numbers`);
      return numbers;
    };
  }
}
