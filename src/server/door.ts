// Who comes into a room, and who leaves it.
import type { CoreEngine } from '../core/engine.ts';
import type { Vec3 } from '../core/math.ts';
import { NetEvents } from '../net/commands.ts';
import { Held, Presence } from '../net/components.ts';
import type { Hello } from '../net/messages.ts';
import { setHolder, settingsOf } from '../net/ownership.ts';
import { cleanName, spawnPerson } from '../net/participant.ts';
import { SLOTS } from '../net/poses.ts';
import { Net } from '../net/service.ts';
import type { Farewell } from '../net/wire.ts';
import type { Ledger } from './ledger.ts';
import type { Members } from './members.ts';
import type { Peer } from './peer.ts';
import { Seat } from './seat.ts';

export const final = (code: string, message: string): Farewell => ({ code, message, final: true });
export const REMOVED = final('removed', 'a host has removed you from the room');

export class Door {
  readonly seats = new Set<Seat>();
  readonly #byId = new Map<string, Seat>();
  readonly #engine: CoreEngine;
  readonly #members: Members;
  readonly #ledger: Ledger;
  readonly #anchor: Vec3;
  readonly #opened = performance.now();
  readonly #sessions = new WeakMap<Seat, string>();
  /** Slots go round, so that one is not at once another's while poses are under way. */
  #nextSlot = 0;
  #guests = 0;

  constructor(engine: CoreEngine, { members, ledger }: { members: Members; ledger: Ledger }, anchor: Vec3) {
    this.#engine = engine;
    this.#members = members;
    this.#ledger = ledger;
    this.#anchor = anchor;
  }

  seatOf(id: string): Seat | undefined {
    return this.#byId.get(id);
  }

  /** Gives a client its seat, or the reason why it has none. */
  admit(peer: Peer, { key, token, session, previous, name }: Hello, capacity: number): Seat | Farewell {
    const given = peer.admit(key);
    if (!given)
      return final('no-entry', key ? 'this link is not valid for this room' : 'this room needs a link from its host');
    const claimed = this.#members.idIn(token);
    if (claimed && this.#members.standingOf(claimed).removed) return REMOVED;
    const taken = claimed === undefined ? undefined : this.#byId.get(claimed);
    // Another tab of the same browser is another person.
    const isTwin = taken?.peer && ![session, previous].includes(this.#sessions.get(taken) ?? '');
    const id = claimed && !isTwin ? claimed : this.#members.newId();
    const { role = given, muted = false } = this.#members.standingOf(id);
    if (!this.#byId.has(id) && !this.#makeRoom(capacity))
      return final('room-full', `this room holds ${capacity} people`);
    const known = this.#byId.get(id);
    const seat = known ?? this.#seat({ id, role, muted, name: cleanName(name) || `Guest ${++this.#guests}` });
    seat.peer?.close(final('replaced', 'you have joined from somewhere else'));
    const leading = seat.person.presence.leading && role === 'host';
    seat.person.node.set(Presence, { role, leading, away: false, name: cleanName(name) || undefined });
    if (role === 'spectator') this.#free((holder) => holder === id);
    Object.assign(seat, { peer, stale: true });
    this.#sessions.set(seat, session);
    return seat;
  }

  /** Someone who is away gives way to someone who is here. */
  #makeRoom(capacity: number): boolean {
    const away = this.seats.size >= capacity && [...this.seats].find(({ peer }) => !peer);
    if (away) this.unseat(away);
    return this.seats.size < capacity;
  }

  #seat(values: Omit<Parameters<typeof spawnPerson>[1], 'slot'>): Seat {
    const used = new Set([...this.seats].map(({ slot }) => slot));
    while (used.has(this.#nextSlot % SLOTS)) this.#nextSlot++;
    const seat = new Seat(spawnPerson(this.#engine.world, { ...values, slot: this.#nextSlot++ % SLOTS }), this.#anchor);
    this.seats.add(seat);
    this.#byId.set(values.id, seat);
    this.#engine.get(Net).send(NetEvents.joined, { id: values.id, name: values.name });
    return seat;
  }

  unseat(seat: Seat): void {
    const { id, name, node } = seat.person;
    if (!this.seats.delete(seat)) return;
    this.#byId.delete(id);
    if (node.alive) for (const thing of this.#ledger.carriedBy(node)) thing.setParent(null, { keepWorldPose: true });
    if (node.alive) node.destroy();
    this.#free((holder) => holder === id);
    this.#engine.get(Net).send(NetEvents.left, { id, name });
  }

  #free(isGone: (holder: string) => boolean): void {
    for (const node of this.#engine.world.query(Held)) if (isGone(node.get(Held)?.by ?? '')) setHolder(node, '');
  }

  /** Marks as away those whose connections have closed, and sees off those whose time is up. */
  update(): void {
    const now = performance.now();
    const grace = settingsOf(this.#engine.world).grace * 1000;
    for (const seat of this.seats) {
      const { peer, person } = seat;
      if (!person.node.alive) peer?.close({ code: 'reset', message: 'the world was cleared', final: false });
      if (peer?.closed) Object.assign(seat, { peer: null, since: now });
      if (!person.node.alive || peer?.hasLeft || (!seat.peer && now - seat.since >= grace)) this.unseat(seat);
      else if (peer?.closed) person.node.set(Presence, { away: true });
    }
    // Those who held something when the server stopped get the same time to come back.
    if (now - this.#opened >= grace) this.#free((holder) => !this.#byId.has(holder));
  }
}
