import { randomUUID } from 'node:crypto';
import { CycloramaError, messageOf } from '../core/errors.ts';
import type { Vec3 } from '../core/math.ts';
import { Held, type Role } from '../net/components.ts';
import type { SentEvent, Times, Update, Welcome } from '../net/messages.ts';
import { holderOf, settingsOf } from '../net/ownership.ts';
import { net, type Observed } from '../net/plugin.ts';
import { SLOTS } from '../net/poses.ts';
import { Intents, Net } from '../net/service.ts';
import { parseValue } from '../net/values.ts';
import {
  type Farewell,
  LARGEST_VOICE,
  type Link,
  type Listener,
  MOST_REQUESTS,
  malformed,
  message,
  Op,
  POSES_A_SEEN,
  PROTOCOL,
  RATE,
} from '../net/wire.ts';
import { boundsOf } from '../scene/measure.ts';
import { Authority } from './authority.ts';
import { Catalogue } from './catalogue.ts';
import { Desk } from './desk.ts';
import { Door, final } from './door.ts';
import { Feed } from './feed.ts';
import { Herald } from './herald.ts';
import { protocolOf, readHello, readIntent, readPing, readPlace, readRefresh, readRequest } from './inbox.ts';
import { Ledger } from './ledger.ts';
import { Members } from './members.ts';
import { Peer } from './peer.ts';
import { Relay } from './relay.ts';
import { Seat } from './seat.ts';
import type { Store } from './store.ts';

/** What a room tells whoever runs it. The errors of its scripts go to its engine's reporter. */
export type RoomEvent =
  | { type: 'joined'; id: string; name: string; role: Role }
  | { type: 'dropped'; id?: string; code: string; message: string }
  | { type: 'tick'; milliseconds: number }
  | { type: 'commit'; milliseconds: number; error?: unknown }
  | { type: 'closed'; error?: unknown };

export interface RoomOptions {
  name: string;
  /** Its world is the base world. The room steps it, and disposes of it when it closes. */
  engine: Observed;
  store: Store;
  /** The most people at once: 1,000 unless given. */
  capacity?: number;
  onEvent?(event: RoomEvent): void;
}

/** In milliseconds. */
const [TICK, BEAT, CHECKPOINT, SILENCE, GREETING] = [1000 / RATE, 2000, 5000, 20_000, 10_000];
/** The most seconds that one tick simulates. A server that is slower than that falls behind the wall. */
const LONGEST_STEP = 0.25;
/** A client with more bytes waiting is dropped. It gets the present state when it comes back. */
const LONGEST_QUEUE = 16 * 2 ** 20;
const RESTARTING: Farewell = { code: 'stopping', message: 'the server is stopping', final: false };
/** The prefix of the ids that a room's engine gives, which must differ from that of any client's. */
export const ROOM_PREFIX = 'r';

/** One shared world, with the people in it. It knows nothing of HTTP or of sockets. */
export class Room {
  readonly name: string;
  readonly engine: Observed;
  /** Since it opened. */
  readonly counters = { bytesIn: 0, bytesOut: 0, messagesIn: 0, transactions: 0 };
  readonly #options: RoomOptions;
  readonly #catalogue: Catalogue;
  readonly #feed: Feed;
  readonly #ledger: Ledger;
  readonly #members: Members;
  readonly #door: Door;
  readonly #desk: Desk;
  readonly #herald: Herald;
  readonly #relay: Relay;
  readonly #authority: Authority;
  readonly #peers = new Set<Peer>();
  readonly #facts: Pick<Welcome, 'run' | 'anchor' | 'base' | 'camera'>;
  readonly #opened = performance.now();
  #intents: { peer: Peer; intent: SentEvent }[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #tick = 0;
  /** By the wall: when the engine was last stepped, the next tick is due, and the last beat and checkpoint were. */
  #times = { stepped: 0, due: 0, beat: 0, checkpoint: 0 };
  /** The engine's `scale` and `paused`, as clients last heard. */
  #pace = '';
  /** While it is set, the world waits for the store. */
  #turn: Promise<void> | null = null;
  #closing: Promise<void> | undefined;
  #maxSpeed: number | null = null;
  /** Whether the world has run since the last checkpoint. */
  #isUnsaved = false;

  /** Lays the room's stored changes over the engine's world, and starts it. */
  static async open(options: RoomOptions): Promise<Room> {
    const { name, engine, store } = options;
    if (engine.world.idPrefix !== ROOM_PREFIX)
      throw new CycloramaError('bad-prefix', `a room's engine needs the idPrefix "${ROOM_PREFIX}"`, {
        remedy: 'Give it to `createEngine`.',
      });
    if (!engine.plugins.includes('net')) await engine.use(net());
    await engine.ready();
    engine.stop();
    engine.get(Net).backend.dispose?.();
    const bounds = boundsOf(engine.world);
    const anchor = [0, 1, 2].map(
      (axis) => Math.round(((bounds?.min[axis] ?? 0) + (bounds?.max[axis] ?? 0)) / 2e4) * 1e4 || 0,
    );
    const catalogue = new Catalogue(engine);
    const feed = new Feed(engine, catalogue);
    const facts = {
      run: randomUUID(),
      anchor: anchor as unknown as Vec3,
      base: feed.base,
      camera: engine.observer.camera?.id ?? null,
    };
    const ledger = await Ledger.open({ room: name, engine, store, catalogue, sinceBase: feed.sinceBase });
    return new Room(options, catalogue, feed, ledger, facts);
  }

  private constructor(
    options: RoomOptions,
    catalogue: Catalogue,
    feed: Feed,
    ledger: Ledger,
    facts: Pick<Welcome, 'run' | 'anchor' | 'base' | 'camera'>,
  ) {
    const { engine } = options;
    const members = new Members(ledger);
    const [door, desk, herald] = [
      new Door(engine, members, facts.anchor),
      new Desk(engine, { catalogue, ledger, members }),
      new Herald(catalogue),
    ];
    [this.name, this.engine, this.#options, this.#facts] = [options.name, engine, options, facts];
    [this.#catalogue, this.#feed, this.#ledger, this.#members] = [catalogue, feed, ledger, members];
    [this.#door, this.#desk, this.#herald] = [door, desk, herald];
    this.#relay = new Relay(engine.world, door.seats, facts.anchor);
    this.#authority = new Authority({ engine, desk, door, herald, members, ledger });
    engine.get(Net).backend = this.#authority;
    engine.world.store.isRemote = (node) => holderOf(node) !== '';
    for (const node of engine.world.query(Held)) node.store.handOver(node);
    this.#schedule();
  }

  /** Those who are connected. */
  get population(): number {
    return [...this.#door.seats].filter(({ peer }) => peer).length;
  }

  /** The base world, or a pack of assets. Each is named by its SHA-256, which only those in the room are told. */
  blob(hash: string): Uint8Array | undefined {
    return this.#catalogue.blob(hash);
  }

  /** Takes a client's connection. `admit` says which role its key gives, if any. */
  accept(link: Link, admit: (key: string) => Role | null): Listener {
    const peer = new Peer(link, admit, this.counters);
    this.#peers.add(peer);
    if (this.#closing) peer.close(RESTARTING);
    return {
      closed: () => peer.close(),
      receive: (bytes) => {
        try {
          if (!peer.closed) this.#receive(peer, bytes);
        } catch (error) {
          const { code, problem } = error instanceof CycloramaError ? error : malformed(messageOf(error));
          this.#drop(peer, final(code, problem));
        }
      },
    };
  }

  #drop(peer: Peer, why: Farewell): void {
    this.#options.onEvent?.({ type: 'dropped', id: peer.person?.id, code: why.code, message: why.message });
    peer.close(why);
  }

  get #wall(): number {
    return performance.now() - this.#opened;
  }

  get #clocks(): Times {
    const [{ time, scale, paused }, wall] = [this.engine.clock, this.#wall];
    const since = paused ? 0 : Math.min((wall - this.#times.stepped) / 1000, LONGEST_STEP) * scale;
    return { wall, time: time + since, scale, paused };
  }

  #receive(peer: Peer, bytes: Uint8Array): void {
    const [op] = bytes;
    peer.charge(bytes.length);
    this.counters.bytesIn += bytes.length;
    this.counters.messagesIn++;
    const { seat } = peer;
    if (op === Op.Bye) {
      peer.hasLeft = true;
      peer.close();
    } else if (op === Op.Hello && !peer.hello) {
      const theirs = protocolOf(bytes);
      if (theirs === PROTOCOL) peer.hello = readHello(bytes);
      else
        this.#drop(
          peer,
          final('protocol', `this client speaks protocol ${Number(theirs)}, and the server ${PROTOCOL}`),
        );
    } else if (!seat) throw malformed('it came before the welcome');
    else if (op === Op.Pose) seat.hear(bytes, this.#tick + 1, this.#maxSpeed);
    else if (op === Op.Seen) peer.unseen = Math.max(0, peer.unseen - POSES_A_SEEN);
    else if (op === Op.Voice && bytes.length > 3 && bytes.length <= 3 + LARGEST_VOICE)
      this.#relay.speak(seat, bytes.subarray(1));
    else if (op === Op.Ping) peer.send(message(Op.Pong, { ...this.#clocks, asked: readPing(bytes) }));
    else if (op === Op.Place) seat.hearPlace(readPlace(bytes));
    else if (op === Op.Intent) this.#intents.push({ peer, intent: readIntent(bytes) });
    else if (op === Op.Refresh) {
      const ids = readRefresh(bytes);
      peer.charge(0, ids.length / 20);
      for (const id of ids) peer.wanted.add(id);
    } else if (op === Op.Request && ++peer.unanswered <= MOST_REQUESTS) this.#desk.ask(peer, readRequest(bytes));
    else
      throw malformed(
        op === Op.Request ? `over ${MOST_REQUESTS} requests are unanswered` : `there is no message ${op} of that size`,
      );
  }

  #schedule(): void {
    // Ticks keep to a grid, and those that were missed are skipped.
    this.#times.due = Math.max(this.#times.due + TICK, this.#wall);
    this.#timer = setTimeout(() => this.#runTick(), this.#times.due - this.#wall);
  }

  #runTick(): void {
    const start = this.#wall;
    this.#schedule();
    this.#tick++;
    try {
      this.#watchPeers(start);
      if (!this.#turn) this.#advance(start);
      this.#relay.send(this.#tick, start, this.#turn ? new Map() : this.#feed.moving);
      const isDue = this.#desk.isBusy || (start - this.#times.checkpoint >= CHECKPOINT && this.#isUnsaved);
      if (!this.#turn && isDue) this.#turn = this.#store().finally(() => (this.#turn = null));
    } catch (error) {
      this.engine.reporter.error(error, 'server');
    }
    this.#options.onEvent?.({ type: 'tick', milliseconds: this.#wall - start });
  }

  #watchPeers(wall: number): void {
    const { scale, paused } = this.engine.clock;
    const beats = wall - this.#times.beat >= BEAT || this.#pace !== `${scale} ${paused}`;
    if (!beats) return;
    [this.#times.beat, this.#pace] = [wall, `${scale} ${paused}`];
    for (const peer of this.#peers) {
      // Counted in beats, so that a server that was busy does not blame its clients.
      const patience = (peer.hello ? SILENCE : GREETING) / BEAT;
      peer.silentBeats = performance.now() - peer.heard < BEAT ? 0 : peer.silentBeats + 1;
      if (peer.closed) this.#peers.delete(peer);
      else if (peer.silentBeats >= patience)
        this.#drop(peer, { code: 'silent', message: 'nothing has been heard from you', final: false });
      else if (peer.link.buffered > LONGEST_QUEUE + peer.allowance)
        this.#drop(peer, { code: 'too-slow', message: 'you have fallen too far behind', final: false });
      else if (peer.seat) peer.send(message(Op.Beat));
    }
  }

  /** Runs the world on, and tells everyone. An empty room sleeps. */
  #advance(wall: number): void {
    const { engine } = this;
    const seconds = Math.min((wall - this.#times.stepped) / 1000, LONGEST_STEP);
    this.#times.stepped = wall;
    this.#maxSpeed = settingsOf(engine.world).maxSpeed;
    this.#door.update();
    const arrivals = this.#admit();
    for (const seat of this.#door.seats) seat.write();
    for (const { peer, intent } of this.#intents.splice(0)) this.#hearIntent(peer, intent);
    if (this.#door.seats.size > 0) {
      this.#isUnsaved = true;
      try {
        engine.step(seconds, { draw: false });
      } catch (error) {
        engine.reporter.error(error, 'script');
      }
    }
    this.#publish(this.#tick);
    this.#welcome(arrivals);
    for (const peer of this.#peers) {
      if (peer.wanted.size === 0 || !peer.role) continue;
      const patches = this.#feed.again([...peer.wanted])(peer.role);
      peer.wanted.clear();
      peer.send(message(Op.Update, { wall, patches } satisfies Update));
    }
  }

  #publish(tick?: number): void {
    this.#authority.act();
    this.#herald.send(this.#door.seats, this.#wall, this.#feed.take(tick));
  }

  #admit(): Peer[] {
    const capacity = Math.min(this.#options.capacity ?? 1000, SLOTS / 2);
    return [...this.#peers].filter((peer) => {
      if (!peer.hello || peer.person || peer.closed) return false;
      const seat = this.#door.admit(peer, peer.hello, capacity);
      if (seat instanceof Seat) peer.seat = seat;
      else this.#drop(peer, seat);
      return seat instanceof Seat;
    });
  }

  #welcome(peers: readonly Peer[]): void {
    if (peers.length === 0) return;
    const [present, events] = [this.#feed.present(), this.#herald.kept];
    for (const peer of peers) {
      const { person, epoch } = peer.seat as Seat;
      const { id, name, role } = person;
      const own = { you: id, role, epoch, token: this.#members.tokenOf(id), patches: present(role) };
      const bytes = message(Op.Welcome, {
        ...this.#facts,
        ...this.#clocks,
        ...own,
        seed: this.engine.random.seed,
        events,
      } satisfies Welcome);
      Object.assign(peer, { role, allowance: bytes.length });
      peer.send(bytes);
      this.#options.onEvent?.({ type: 'joined', id, name, role });
    }
  }

  #hearIntent(peer: Peer, { name, node: id = '', value }: SentEvent): void {
    const { world } = this.engine;
    const [intent, node, sender] = [
      this.engine.extensions(Intents).find(({ event }) => event.name === name),
      world.byId(id),
      peer.person,
    ];
    if (!intent || !node || !sender || sender.role === 'spectator') return;
    try {
      const given = parseValue(intent.event.payload, value, this.#desk.finding, name);
      world.withOrigin(sender.id, () => {
        const accepted = intent.accept(node, given, sender);
        if (accepted !== undefined) world.events.emit(intent.event, accepted as never, node);
      });
    } catch (error) {
      this.#drop(peer, final('bad-message', malformed(messageOf(error)).problem));
    }
  }

  readonly #stored = (milliseconds: number, error?: unknown): void => {
    this.#options.onEvent?.({ type: 'commit', milliseconds, error });
    // Another server has the room now.
    if (error instanceof CycloramaError && error.code === 'store-fenced') void this.close(error);
  };

  async #store(): Promise<void> {
    try {
      this.#ledger.collect(false);
      if (this.#desk.isBusy) {
        const answer = await this.#desk.work(this.#stored);
        this.#isUnsaved = true;
        this.#publish();
        for (const [peer, answers] of answer()) {
          peer.unanswered -= answers.length;
          this.counters.transactions += answers.length;
          peer.send(message(Op.Answers, answers));
        }
      }
      if (this.#wall - this.#times.checkpoint >= CHECKPOINT) await this.#checkpoint();
    } catch (error) {
      this.engine.reporter.error(error, 'server');
    }
  }

  async #checkpoint(): Promise<unknown> {
    const start = this.#wall;
    this.#times.checkpoint = start;
    this.#members.expire();
    this.#ledger.collect(false);
    const error = await this.#ledger.commit(true).catch((failure: unknown) => failure);
    this.#isUnsaved = error !== undefined;
    this.#stored(this.#wall - start, error);
    return error;
  }

  /** Stores the world as it is, and lets everyone go. They try to come back. With `cause`, it stores nothing more. */
  close(cause?: unknown): Promise<void> {
    const close = async (): Promise<void> => {
      clearTimeout(this.#timer);
      await this.#turn;
      for (const peer of this.#peers) peer.close(RESTARTING);
      this.#desk.abandon(new CycloramaError('room-closed', 'the room has closed', { remedy: 'Nothing has changed.' }));
      const error = cause ?? (await this.#checkpoint());
      this.#feed.close();
      this.#ledger.close();
      this.engine.dispose();
      this.#options.onEvent?.({ type: 'closed', error });
    };
    this.#closing ??= close();
    return this.#closing;
  }
}
