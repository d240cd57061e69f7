// A thread's handles on keys.
import { CycloramaError } from '../core/errors.ts';
import { field, invalid } from '../core/fields.ts';
import { Key, type Memory } from './memory.ts';
import { Register } from './register.ts';
import { CODECS, type Codec, type PoolInput, type PoolType, type PoolValues, TYPES } from './types.ts';

const MOST_NAME = 256;
const typeField = field.choice(...TYPES);

export interface Entry {
  readonly name: string;
  readonly type: PoolType;
  readonly codec: Codec;
  readonly register: Register;
  /** The one on this thread. */
  writer: PoolWriter<PoolType> | null;
}

/** The keys that this thread has met. */
export class Entries {
  readonly memory: Memory;
  readonly known = new Map<string, Entry>();
  /** Is told of each write, claim and release that is made here. */
  changed: ((entry: Entry) => void) | null = null;
  closed = false;

  constructor(memory: Memory) {
    this.memory = memory;
  }

  /** A key that has another type than the one given is an error. */
  find(name: string, type: PoolType | undefined, add = false): Entry | undefined {
    if (this.closed) throw new CycloramaError('pool-closed', 'the pool is closed', { remedy: 'Open another.' });
    if (typeof name !== 'string' || name.length === 0 || name.length > MOST_NAME)
      throw invalid('key', `a name of 1 to ${MOST_NAME} characters`, name);
    const code = type === undefined && !add ? undefined : TYPES.indexOf(typeField.parse(type as PoolType, name));
    const entry = this.known.get(name) ?? this.#meet(name, this.memory.find(name, add ? code : undefined));
    if (!entry || !type || entry.type === type) return entry;
    throw new CycloramaError('pool-type', `the key "${name}" holds a ${entry.type}, not a ${type}`, {
      remedy: 'Use the type that it was made with, or another name.',
    });
  }

  all(): Entry[] {
    return this.memory.keys().map((key) => this.find(this.memory.nameOf(key), undefined) as Entry);
  }

  #meet(name: string, key: number): Entry | undefined {
    if (key === 0) return undefined;
    const type = TYPES[this.memory.words[key + Key.Type]];
    const entry = { name, type, codec: CODECS[type], register: new Register(this.memory, key), writer: null };
    this.known.set(name, entry);
    return entry;
  }
}

/** The one writer of a key. */
export class PoolWriter<Type extends PoolType> {
  readonly #entries: Entries;
  readonly #entry: Entry;
  readonly #claim: number;
  #version: number;

  /** @internal */
  constructor(entries: Entries, entry: Entry, claim: number) {
    this.#entries = entries;
    this.#entry = entry;
    this.#claim = claim;
    entry.register.hold();
    this.#version = entry.register.version;
    entry.register.letGo();
  }

  /** False once it has been released, or another has taken the key over. */
  get active(): boolean {
    return this.#entry.writer === this && this.#entry.register.owner === this.#claim;
  }

  /** Copies the value in. It never waits. */
  set(value: PoolInput<Type>): void {
    const entry = this.#entry;
    if (!this.active) {
      const remedy = 'Ask for a new writer.';
      throw new CycloramaError('pool-taken', `this is no longer the writer of "${entry.name}"`, { remedy });
    }
    entry.codec.write(this.#entries.memory, entry.register, value, entry.name);
    entry.register.publish(++this.#version);
    this.#entries.changed?.(entry);
  }

  /** Lets another write the key, which keeps its value. */
  release(): void {
    const entry = this.#entry;
    if (!this.active) return;
    entry.writer = null;
    entry.register.changeOwner(this.#claim, this.#claim + 1);
    this.#entries.changed?.(entry);
  }
}

/** Reads a key, which need not exist yet. It never waits. */
export class PoolReader<Type extends PoolType> {
  readonly #entries: Entries;
  readonly #name: string;
  readonly #type: Type | undefined;
  #entry: Entry | undefined;
  #keyCount = -1;
  #taken = 0;

  /** @internal */
  constructor(entries: Entries, name: string, type: Type | undefined) {
    this.#entries = entries;
    this.#name = name;
    this.#type = type;
    this.#entry = entries.find(name, type);
  }

  #hold(): number {
    const entries = this.#entries;
    if (entries.closed) return 0;
    if (!this.#entry && entries.memory.keyCount !== this.#keyCount) {
      const count = entries.memory.keyCount;
      this.#entry = entries.find(this.#name, this.#type);
      this.#keyCount = count;
    }
    return this.#entry ? this.#entry.register.hold() : 0;
  }

  #read(at: number): PoolValues[Type] {
    const { codec, register } = this.#entry as Entry;
    return codec.read(this.#entries.memory, at, register.length) as PoolValues[Type];
  }

  /** How many times the key has been written. */
  get version(): number {
    return this.#hold() && (this.#entry as Entry).register.version;
  }

  /** @internal The version that `take` last gave. */
  get taken(): number {
    return this.#taken;
  }

  /** A copy of the latest value, or undefined before the first. */
  get(): PoolValues[Type] | undefined {
    const at = this.#hold();
    return at === 0 ? undefined : this.#read(at);
  }

  /** As `get`, but undefined unless the key has been written since this reader's last `take`. */
  take(): PoolValues[Type] | undefined {
    const at = this.#hold();
    const version = at && (this.#entry as Entry).register.version;
    if (at === 0 || version === this.#taken) return undefined;
    this.#taken = version;
    return this.#read(at);
  }
}
