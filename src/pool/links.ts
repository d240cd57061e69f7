// Without shared memory each thread has a pool of its own, and these keep them alike.
import type { Channel } from './channel.ts';
import type { Entries, Entry } from './keys.ts';
import { type PoolType, RAW } from './types.ts';

export interface KeyState {
  readonly name: string;
  readonly type: PoolType;
  readonly owner: number;
  readonly version: number;
  readonly bytes: Uint8Array | null;
}

export type LinkMessage = readonly KeyState[] | 'heard' | 'gone';

interface Link {
  readonly channel: Channel<LinkMessage>;
  /** Whether it leads towards the pool's maker, whose side wins when two claim a key at once. */
  readonly upward: boolean;
  readonly unsent: Set<Entry>;
  /** One message is under way at a time, so a stalled thread costs no more than the keys themselves. */
  waiting: boolean;
}

export class Links {
  readonly #entries: Entries;
  readonly #links = new Set<Link>();
  /** The link behind which each key's last writer is. */
  readonly #sources = new Map<Entry, Link>();
  #due = false;

  constructor(entries: Entries) {
    this.#entries = entries;
    entries.changed = (entry) => {
      this.#sources.delete(entry);
      this.#spread(entry, null);
    };
  }

  snapshot(): KeyState[] {
    return this.#entries.all().map(this.#stateOf);
  }

  /** `known` is the other side's snapshot, where that side made the pool. */
  add(channel: Channel<LinkMessage>, known: readonly KeyState[] | null): void {
    const link: Link = { channel, upward: known !== null, unsent: new Set(), waiting: false };
    this.#links.add(link);
    for (const state of known ?? []) this.#receive(state, link);
    channel.listen((message) => {
      if (!this.#links.has(link)) return;
      if (message === 'gone') this.#drop(link);
      else if (message === 'heard') link.waiting = false;
      else {
        for (const state of message) this.#receive(state, link);
        channel.send('heard');
      }
      this.flush();
    });
  }

  readonly flush = (): void => {
    this.#due = false;
    for (const link of this.#links) if (!link.waiting) this.#send(link);
  };

  close(): void {
    for (const link of this.#links) {
      this.#send(link);
      link.channel.send('gone');
      this.#drop(link);
    }
  }

  #drop(link: Link): void {
    this.#links.delete(link);
    link.channel.close();
  }

  #send(link: Link): void {
    if (link.unsent.size === 0) return;
    link.channel.send(Array.from(link.unsent, this.#stateOf));
    link.unsent.clear();
    link.waiting = true;
  }

  readonly #stateOf = ({ name, type, register }: Entry): KeyState => {
    const at = register.hold();
    const bytes = at === 0 ? null : RAW.read(this.#entries.memory, at, register.length);
    return { name, type, owner: register.owner, version: register.version, bytes };
  };

  #spread(entry: Entry, except: Link | null): void {
    for (const link of this.#links) if (link !== except) link.unsent.add(entry);
    if (!this.#due) queueMicrotask(this.flush);
    this.#due = true;
  }

  #receive({ name, type, owner, version, bytes }: KeyState, link: Link): void {
    const entry = this.#entries.find(name, undefined) ?? (this.#entries.find(name, type, true) as Entry);
    const { register } = entry;
    const before = register.owner;
    const winsTies = link.upward || this.#sources.get(entry) === link;
    if (entry.type !== type || owner < before || (owner === before && !winsTies)) return;
    register.changeOwner(before, owner);
    entry.writer = null;
    if (bytes) {
      RAW.write(this.#entries.memory, register, bytes, name);
      register.publish(version);
    }
    this.#sources.set(entry, link);
    link.unsent.delete(entry);
    this.#spread(entry, link);
  }
}
