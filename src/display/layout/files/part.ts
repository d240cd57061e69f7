// Other programs' JSON and XML as one kind of tree, which remembers what has been read of it.
import { CycloramaError } from '../../../core/errors.ts';
import { invalid, type Json } from '../../../core/fields.ts';
import type { Vec3 } from '../../../core/math.ts';
import type { Bundle } from '../../../files/bundle.ts';
import { quote } from '../../../files/faults.ts';
import type { Element } from '../../../files/xml.ts';
import { checkLimit } from '../limits.ts';

type Value = string | number | boolean | null | undefined;

const MOST_WARNINGS = 200;
const MOST_PATHS = 16;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?f?$/i;

/** An object, element or value. Keys match in any letter case, since exporters disagree on it. */
export class Part {
  /** In lower case. */
  readonly key: string;
  readonly path: string;
  readonly value: Value;
  readonly children: Part[] = [];
  #isRead = false;

  constructor(key: string, path: string, value?: Value) {
    this.key = key.toLowerCase();
    this.path = path;
    this.value = value;
  }

  /** An array's items become children that share its key, as repeated elements do. */
  static ofJson(json: Json, key = '', path = ''): Part {
    if (typeof json !== 'object' || json === null) return new Part(key, path, json);
    const part = new Part(key, path);
    for (const [name, item] of Object.entries(json)) {
      const at = path ? `${path}.${name}` : name;
      checkLimit('keys', part.children.length + (Array.isArray(item) ? item.length : 1), { place: path });
      if (!Array.isArray(item)) part.children.push(Part.ofJson(item, name, at));
      else for (const [index, each] of item.entries()) part.children.push(Part.ofJson(each, name, `${at}[${index}]`));
    }
    return part;
  }

  static ofXml({ name, attributes, children, text }: Element, path = ''): Part {
    const part = new Part(name, path, text.trim() || undefined);
    checkLimit('keys', Object.keys(attributes).length + children.length, { place: path });
    const below = (key: string): string => (path ? `${path}.${key}` : key);
    for (const [key, value] of Object.entries(attributes)) part.children.push(new Part(key, below(key), value?.trim()));
    const [totals, seen] = [new Map<string, number>(), new Map<string, number>()];
    for (const child of children) totals.set(child.name, (totals.get(child.name) ?? 0) + 1);
    for (const child of children) {
      const index = seen.get(child.name) ?? 0;
      seen.set(child.name, index + 1);
      part.children.push(Part.ofXml(child, below(child.name) + (totals.get(child.name) === 1 ? '' : `[${index}]`)));
    }
    return part;
  }

  /** Those with any of the keys, which count as read from then on. */
  all(...keys: string[]): Part[] {
    const found = this.children.filter(({ key, value }) => keys.includes(key) && value !== null);
    for (const part of found) part.#isRead = true;
    return found;
  }

  /** Of several, the last. */
  one(...keys: string[]): Part | undefined {
    const found = this.children.findLast(({ key, value }) => keys.includes(key) && value !== null);
    if (found) found.#isRead = true;
    return found;
  }

  need(key: string): Part {
    const part = this.one(key);
    if (!part) throw this.lacks(quote(key));
    return part;
  }

  lacks(what: string): CycloramaError {
    return new CycloramaError('file-malformed', `${what} is missing`, { place: this.path, remedy: 'Add it.' });
  }

  /** Counts all below it as read. */
  take(): this {
    this.#isRead = true;
    for (const child of this.children) child.take();
    return this;
  }

  keep(): void {
    this.#isRead = true;
  }

  /** Has it named among what is ignored after all. */
  leave(): void {
    this.#isRead = false;
  }

  get asNumber(): number {
    const { value } = this;
    const number = typeof value === 'string' && DECIMAL.test(value) ? Number.parseFloat(value) : value;
    if (typeof number !== 'number' || !Number.isFinite(number)) throw invalid(this.path, 'a number', value);
    return number;
  }

  get asText(): string {
    if (this.children.length > 0 && this.value === undefined) throw invalid(this.path, 'a string', {});
    return String(this.value ?? '');
  }

  number(...keys: string[]): number | undefined {
    return this.one(...keys)?.asNumber;
  }

  /** All of them must be there. */
  numbers(...keys: string[]): number[] {
    return keys.map((key) => this.need(key).asNumber);
  }

  text(...keys: string[]): string | undefined {
    return this.one(...keys)?.asText || undefined;
  }

  flag(...keys: string[]): boolean | undefined {
    const part = this.one(...keys);
    if (part && !/^(true|false|0|1)$/i.test(part.asText)) throw invalid(part.path, 'true or false', part.value);
    return part && /^(true|1)$/i.test(part.asText);
  }

  /** Coordinates that are left out are 0. */
  get asPoint(): Vec3 {
    if (this.value !== undefined) throw invalid(this.path, 'x, y and z', this.value);
    return [this.number('x') ?? 0, this.number('y') ?? 0, this.number('z') ?? 0];
  }

  #leaves(): string[] {
    return this.children.length > 0 ? this.children.flatMap((child) => child.#leaves()) : [this.path];
  }

  #unread(): Part[] {
    return this.children.flatMap((child) => (child.#isRead ? child.#unread() : [child]));
  }

  /** Names all that was not read: a warning for each key, with the places that have it. */
  warnOfRest(file: Bundle): void {
    const groups = new Map<string, string[]>();
    for (const part of this.#unread()) {
      const key = part.path.replace(/\[\d+\]/g, '');
      const paths = groups.get(key) ?? [];
      for (const path of part.#leaves()) paths.push(path.slice(0, 200));
      groups.set(key, paths);
    }
    for (const paths of [...groups.values()].slice(0, MOST_WARNINGS)) {
      const more = paths.length > MOST_PATHS ? ` and ${paths.length - MOST_PATHS} more` : '';
      const verb = paths.length > 1 ? 'are' : 'is';
      file.warn('display-ignored', `${paths.slice(0, MOST_PATHS).join(', ')}${more} ${verb} ignored`);
    }
    if (groups.size > MOST_WARNINGS)
      file.warn('display-ignored', `${groups.size - MOST_WARNINGS} more keys are ignored`);
  }
}
