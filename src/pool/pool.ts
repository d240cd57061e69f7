import { CycloramaError } from '../core/errors.ts';
import { field, invalid, type Json } from '../core/fields.ts';
import { unknownKey } from '../core/schema.ts';
import { type Channel, channelOn } from './channel.ts';
import { Entries, type Entry, PoolReader, PoolWriter } from './keys.ts';
import { type KeyState, type LinkMessage, Links } from './links.ts';
import { LEAST_BYTES, Memory, MOST_BYTES } from './memory.ts';
import { type PoolType, TYPES } from './types.ts';

export interface PoolOptions {
  /** 16 MiB unless given, and 64 at most. Only what is used takes memory. */
  bytes?: number;
  /** False uses messages even where there is shared memory. */
  shared?: boolean;
}

/** Lets one other thread in: `worker.postMessage(ticket, ticket.transfer)`, and there `openPool(ticket)`. */
export interface PoolTicket {
  readonly transfer: MessagePort[];
  /** @internal */
  readonly pool: SharedArrayBuffer | { readonly bytes: number; readonly keys: readonly KeyState[] };
}

/** Plain JSON. Bytes are lists of numbers. */
export type SavedPool = Readonly<Record<string, { readonly type: PoolType; readonly value: Json }>>;

const sizeField = field.number({ min: LEAST_BYTES, max: MOST_BYTES, integer: true });
const savedKey = field.record({ type: field.choice(...TYPES), value: field.json() });
const byteList = field.list(field.number({ min: 0, max: 255, integer: true }));

/** Typed values by name, which threads hand to each other with no waiting. */
export class ValuePool {
  readonly #entries: Entries;
  readonly #links: Links | null;

  /** @internal */
  constructor(buffer: ArrayBufferLike) {
    this.#entries = new Entries(new Memory(buffer));
    this.#links = buffer instanceof ArrayBuffer ? new Links(this.#entries) : null;
  }

  /** False where it falls back to messages. Values then arrive only while a thread's event loop runs. */
  get shared(): boolean {
    return this.#links === null;
  }

  /** In the order in which they were added. */
  keys(): { name: string; type: PoolType }[] {
    return this.#entries.all().map(({ name, type }) => ({ name, type }));
  }

  /** Adds the key if need be. A second writer is refused, unless it is to `takeOver` from one that has died. */
  writer<Type extends PoolType>(name: string, type: Type, { takeOver = false } = {}): PoolWriter<Type> {
    const writer = this.#claim(this.#entries.find(name, type, true) as Entry, takeOver);
    if (writer) return writer as PoolWriter<Type>;
    throw new CycloramaError('pool-taken', `the key "${name}" has a writer`, {
      remedy: 'Release that one first, or give `takeOver: true`.',
    });
  }

  #claim(entry: Entry, takeOver: boolean): PoolWriter<PoolType> | null {
    const before = entry.register.owner;
    const isTaken = before % 2 === 1;
    const claim = before + (isTaken ? 2 : 1);
    if ((isTaken && !takeOver) || !entry.register.changeOwner(before, claim)) return null;
    entry.writer = new PoolWriter(this.#entries, entry, claim);
    this.#entries.changed?.(entry);
    return entry.writer;
  }

  /** With a `type`, a key of another type is an error. */
  reader<Type extends PoolType = PoolType>(name: string, type?: Type): PoolReader<Type> {
    return new PoolReader(this.#entries, name, type);
  }

  /** Each value is whole, but one that is being written may be later than another. */
  save(): SavedPool {
    const saved = this.keys().flatMap(({ name, type }) => {
      const value = this.reader(name).get();
      return value === undefined ? [] : [[name, { type, value: value instanceof Uint8Array ? [...value] : value }]];
    });
    return Object.fromEntries(saved);
  }

  /** Returns the keys that it left alone, as another thread writes them. If any value is not valid, it changes nothing. */
  restore(saved: SavedPool): string[] {
    if (Object.getPrototypeOf(saved ?? 0) !== Object.prototype) throw invalid('saved pool', 'what `save` gave', saved);
    const trial = createPool({ shared: false, bytes: this.#entries.memory.bytes.length });
    const keys = Object.entries(saved).map(([name, given]) => {
      const { type, value: plain } = savedKey.parse(given, name);
      const value = type === 'bytes' ? Uint8Array.from(byteList.parse(plain as number[], name)) : plain;
      this.#entries.find(name, type);
      trial.writer(name, type).set(value);
      return { name, type, value };
    });
    return keys.flatMap(({ name, type, value }) => {
      const entry = this.#entries.find(name, type, true) as Entry;
      const own = entry.writer?.active ? entry.writer : null;
      const writer = own ?? this.#claim(entry, false);
      writer?.set(value);
      if (!own) writer?.release();
      return writer ? [] : name;
    });
  }

  invite(): PoolTicket {
    if (this.shared) return { pool: this.#entries.memory.buffer as SharedArrayBuffer, transfer: [] };
    const { port1, port2 } = new MessageChannel();
    return { pool: this.inviteOver(channelOn(port1)), transfer: [port2] };
  }

  /** @internal The channel is used only if the pool is not shared. */
  inviteOver(channel: Channel<LinkMessage>): PoolTicket['pool'] {
    const { buffer } = this.#entries.memory;
    if (!this.#links) return buffer as SharedArrayBuffer;
    this.#links.add(channel, null);
    return { bytes: buffer.byteLength, keys: this.#links.snapshot() };
  }

  /** @internal */
  static over(pool: PoolTicket['pool'], channel: () => Channel<LinkMessage>): ValuePool {
    if (!('keys' in pool)) return new ValuePool(pool);
    const own = createPool({ bytes: pool.bytes, shared: false });
    own.#links?.add(channel(), pool.keys);
    return own;
  }

  /** Releases this thread's writers, and the values that it holds. The pool lives on in the other threads. */
  close(): void {
    for (const { writer } of this.#entries.known.values()) writer?.release();
    this.#links?.close();
    for (const { register } of this.#entries.known.values()) register.letGo();
    this.#entries.closed = true;
  }
}

export function createPool(options: PoolOptions = {}): ValuePool {
  for (const key in options)
    if (key !== 'bytes' && key !== 'shared') throw unknownKey('pool', key, ['bytes', 'shared']);
  const { bytes = 2 ** 24, shared = true } = options;
  const size = Math.ceil(sizeField.parse(bytes, 'pool.bytes') / 64) * 64;
  // A page has the class only where it may hand one to a worker.
  const canShare = field.boolean().parse(shared, 'pool.shared') && typeof SharedArrayBuffer === 'function';
  return new ValuePool(canShare ? new SharedArrayBuffer(size) : new ArrayBuffer(size));
}

/** In a worker, the pool that a ticket is for. */
export function openPool(ticket: PoolTicket): ValuePool {
  if (!ticket?.pool) throw invalid('ticket', 'what `pool.invite()` gave', ticket);
  return ValuePool.over(ticket.pool, () => channelOn(ticket.transfer[0]));
}
