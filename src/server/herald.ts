import type { EventType } from '../core/events.ts';
import type { Role } from '../net/components.ts';
import { Keepsakes } from '../net/keepsakes.ts';
import type { SentEvent, Update } from '../net/messages.ts';
import type { Addressed } from '../net/service.ts';
import { writeValue } from '../net/values.ts';
import { message, Op } from '../net/wire.ts';
import type { Catalogue } from './catalogue.ts';
import type { Patches } from './feed.ts';
import type { Seat } from './seat.ts';

interface Notice {
  readonly type: EventType<unknown, never>;
  readonly value: unknown;
  readonly options: Addressed;
  kept?: SentEvent['kept'];
}

/** Sends each tick's patches and events. What all are sent is encoded once for each role. */
export class Herald {
  readonly #catalogue: Catalogue;
  readonly #kept = new Keepsakes<Notice>();
  #notices: Notice[] = [];
  #serial = 0;

  constructor(catalogue: Catalogue) {
    this.#catalogue = catalogue;
  }

  add(type: Notice['type'], value: unknown, options: Addressed): void {
    const notice: Notice = { type, value, options };
    this.#notices.push(notice);
    if (!options.keep || options.to) return;
    // From the date, so that it goes on rising after a restart.
    this.#serial = Math.max(this.#serial + 1, Date.now());
    notice.kept = { count: options.keep, serial: this.#serial };
    this.#kept.add(type.name, options.keep, notice);
  }

  recent(name: string): unknown[] {
    return this.#kept.of(name).map(({ value }) => value);
  }

  #encode({ type, value, options: { node }, kept }: Notice): SentEvent {
    const naming = this.#catalogue.enclosure();
    const written = writeValue(type.payload, value, naming);
    return {
      name: type.name,
      value: written,
      node: node?.id,
      kept,
      assets: naming.records.length > 0 ? naming.records : undefined,
    };
  }

  /** Those that are kept for latecomers, in order. */
  get kept(): SentEvent[] {
    return this.#kept.all.sort((a, b) => (a.kept?.serial ?? 0) - (b.kept?.serial ?? 0)).map((one) => this.#encode(one));
  }

  send(seats: Iterable<Seat>, wall: number, patches: Patches | null): void {
    if (!patches && this.#notices.length === 0) return;
    const notices = this.#notices.splice(0).map((notice) => ({
      event: this.#encode(notice),
      to: notice.options.to && new Set(notice.options.to.map(({ id }) => id)),
    }));
    const encode = (role: Role, id?: string): Uint8Array | null => {
      const events = notices.flatMap(({ event, to }) => (!to || to.has(id ?? '') ? [event] : []));
      const update: Update = { wall, patches: patches?.(role) ?? [], events };
      return update.patches.length + events.length > 0 ? message(Op.Update, update) : null;
    };
    const common = new Map<Role, Uint8Array | null>();
    for (const { peer, person } of seats) {
      if (!peer?.role) continue;
      const isAddressed = notices.some(({ to }) => to?.has(person.id));
      if (!isAddressed && !common.has(peer.role)) common.set(peer.role, encode(peer.role));
      const bytes = isAddressed ? encode(peer.role, person.id) : common.get(peer.role);
      if (bytes) peer.send(bytes);
    }
  }
}
