import { randomUUID } from 'node:crypto';
import { CycloramaError, messageOf } from '../core/errors.ts';
import type { Vec3 } from '../core/math.ts';
import { Held, type Role } from '../net/components.ts';
import type { Hello, SentEvent, Times, Update, Welcome } from '../net/messages.ts';
import { holderOf, settingsOf } from '../net/ownership.ts';
import { net, type Observed } from '../net/plugin.ts';
import { SLOTS } from '../net/poses.ts';
import { Intents, Net } from '../net/service.ts';
import { Solo } from '../net/solo.ts';
import { parseValue } from '../net/values.ts';
import { type Farewell, type Link, type Listener, malformed, message, Op, RATE } from '../net/wire.ts';
import { boundsOf } from '../scene/measure.ts';
import { Authority } from './authority.ts';
import { Catalogue } from './catalogue.ts';
import { Debrief, type DebriefOptions } from './debrief.ts';
import { Desk } from './desk.ts';
import { Door, final } from './door.ts';
import { Feed } from './feed.ts';
import { Herald } from './herald.ts';
import { Ledger } from './ledger.ts';
import { Members } from './members.ts';
import { describeModels } from './models.ts';
import type { Peer } from './peer.ts';
import { BEAT, Reception } from './reception.ts';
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

export interface RoomOptions extends DebriefOptions {
  name: string;
  /** Its world is the base world. The room steps it, and disposes of it when it closes. */
  engine: Observed;
  store: Store;
  /** The most people at once: 1,000 unless given. */
  capacity?: number;
  onEvent?(event: RoomEvent): void;
}

/** In milliseconds. */
const [TICK, CHECKPOINT] = [1000 / RATE, 5000];
/** The most seconds that one tick simulates. A server that is slower than that falls behind the wall. */
const LONGEST_STEP = 0.25;
/** In seconds. */
const CLOCK_SET = 1e-3;
/** Each is sent the whole present state, so a crowd that comes at once is let in over some ticks. */
const MOST_ARRIVALS = 10;
const RESTARTING: Farewell = { code: 'stopping', message: 'the server is stopping', final: false };
/** The prefix of the ids that a room's engine gives, which must differ from that of any client's. */
export const ROOM_PREFIX = 'r';

/** One shared world, with the people in it. It knows nothing of HTTP or of sockets. */
export class Room {
  readonly name: string;
  readonly engine: Observed;
  /** Records it, rewinds it and replays it. */
  readonly debrief: Debrief;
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
  readonly #reception: Reception;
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
    describeModels(engine.world);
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
      new Door(engine, { members, ledger }, facts.anchor),
      new Desk(engine, { catalogue, ledger, members }),
      new Herald(catalogue),
    ];
    [this.name, this.engine, this.#options, this.#facts] = [options.name, engine, options, facts];
    [this.#catalogue, this.#feed, this.#ledger, this.#members] = [catalogue, feed, ledger, members];
    [this.#door, this.#desk, this.#herald] = [door, desk, herald];
    this.#relay = new Relay(engine.world, door.seats, facts.anchor);
    this.#authority = new Authority({ engine, desk, door, herald, members, ledger });
    this.#reception = new Reception(this.counters, {
      pose: (seat, bytes) => seat.hear(bytes, this.#tick + 1, this.#maxSpeed),
      voice: (seat, packet) => this.#relay.speak(seat, packet),
      request: (peer, request) => desk.ask(peer, request),
      intent: (peer, intent) => this.#intents.push({ peer, intent }),
      clocks: () => this.#clocks,
      dropped: ({ person }, { code, message }) => options.onEvent?.({ type: 'dropped', id: person?.id, code, message }),
    });
    const { backend } = engine.get(Net);
    if (backend instanceof Solo) for (const sent of backend.kept.all) herald.add(...sent);
    engine.get(Net).backend = this.#authority;
    engine.world.store.isRemote = (node) => holderOf(node) !== '';
    for (const node of engine.world.query(Held)) node.store.handOver(node);
    this.debrief = new Debrief(engine, { herald, ledger }, options);
    desk.check = (command) => this.debrief.check(command);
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
    const listener = this.#reception.accept(link, admit);
    if (this.#closing) for (const peer of this.#reception.peers) peer.close(RESTARTING);
    return listener;
  }

  get #wall(): number {
    return performance.now() - this.#opened;
  }

  get #clocks(): Times {
    const [{ time, scale, paused }, wall] = [this.engine.clock, this.#wall];
    const since = paused ? 0 : Math.min((wall - this.#times.stepped) / 1000, LONGEST_STEP) * scale;
    return { wall, time: time + since, scale, paused };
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
      this.#beat(start);
      if (!this.#turn) this.#advance(start);
      this.#relay.send(this.#tick, start, this.#turn ? new Map() : this.#feed.moving);
      const isDue = this.#desk.isBusy || (start - this.#times.checkpoint >= CHECKPOINT && this.#isUnsaved);
      if (!this.#turn && isDue) this.#turn = this.#store().finally(() => (this.#turn = null));
    } catch (error) {
      this.engine.reporter.error(error, 'server');
    }
    this.#options.onEvent?.({ type: 'tick', milliseconds: this.#wall - start });
  }

  /** A change of the clock's pace is a beat too, since clients learn of it from the answer to their ping. */
  #beat(wall: number): void {
    const { scale, paused } = this.engine.clock;
    const beats = wall - this.#times.beat >= BEAT || this.#pace !== `${scale} ${paused}`;
    if (!beats) return;
    [this.#times.beat, this.#pace] = [wall, `${scale} ${paused}`];
    this.#reception.beat();
  }

  /** Runs the world on, and tells everyone. An empty room sleeps. */
  #advance(wall: number): void {
    const { engine } = this;
    const seconds = Math.min((wall - this.#times.stepped) / 1000, LONGEST_STEP);
    this.#times.stepped = wall;
    // In a replay people jump to one another's eyes.
    this.#maxSpeed = this.debrief.player ? null : settingsOf(engine.world).maxSpeed;
    // Before anyone is seen off, so that the script hears of the last to leave.
    const wasOccupied = this.#door.seats.size > 0;
    this.#door.update();
    const arrivals = this.#admit();
    for (const seat of this.#door.seats) seat.write();
    const { time, scale, paused } = engine.clock;
    const isAwake = wasOccupied || arrivals.length > 0;
    const [isReplay, intents] = [this.debrief.tick(isAwake ? seconds : 0), this.#intents.splice(0)];
    if (!isReplay) for (const { peer, intent } of intents) this.#hearIntent(peer, intent);
    if (isAwake && !isReplay) {
      this.#isUnsaved = true;
      try {
        engine.step(seconds, { draw: false });
      } catch (error) {
        engine.reporter.error(error, 'script');
      }
    }
    this.#publish(this.#tick);
    // A clock that has been set is news, as a change of its pace is.
    if (isAwake && Math.abs(engine.clock.time - time - (paused ? 0 : seconds * scale)) > CLOCK_SET)
      this.#reception.nudge();
    this.#welcome(arrivals);
    for (const peer of this.#reception.peers) {
      if (peer.wanted.size === 0 || !peer.role) continue;
      const patches = this.#feed.again([...peer.wanted])(peer.role);
      peer.wanted.clear();
      peer.send(message(Op.Update, { wall, patches } satisfies Update));
    }
  }

  #publish(tick?: number): void {
    this.#authority.act();
    describeModels(this.engine.world);
    this.#herald.send(this.#door.seats, this.#wall, this.#feed.take(tick));
  }

  #admit(): Peer[] {
    const capacity = Math.min(this.#options.capacity ?? 1000, SLOTS / 2);
    const waiting = [...this.#reception.peers].filter(({ hello, seat, closed }) => hello && !seat && !closed);
    return waiting.slice(0, MOST_ARRIVALS).filter((peer) => {
      const seat = this.#door.admit(peer, peer.hello as Hello, capacity);
      if (seat instanceof Seat) peer.seat = seat;
      else this.#reception.drop(peer, seat);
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
    let given: unknown;
    try {
      given = parseValue(intent.event.payload, value, this.#desk.finding, name);
      world.withOrigin(sender.id, () => {
        const accepted = intent.accept(node, given, sender);
        if (accepted !== undefined) world.events.emit(intent.event, accepted as never, node);
      });
    } catch (error) {
      if (given === undefined) this.#reception.drop(peer, final('bad-message', malformed(messageOf(error)).problem));
      else this.engine.reporter.error(error, name);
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
      for (const peer of this.#reception.peers) peer.close(RESTARTING);
      this.#desk.abandon(new CycloramaError('room-closed', 'the room has closed', { remedy: 'Nothing has changed.' }));
      this.debrief.close();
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
