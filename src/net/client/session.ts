import { CycloramaError, messageOf } from '../../core/errors.ts';
import type { EventType, WorldEvent } from '../../core/events.ts';
import type { Node } from '../../core/node.ts';
import type { PluginContext } from '../../core/plugin.ts';
import { Random } from '../../core/random.ts';
import { AfterRestore } from '../../saving/points.ts';
import { vocabularyOf } from '../../saving/world/vocabulary.ts';
import { Enclosure, withEnclosed } from '../assets.ts';
import { type Command, Commands, NetEvents } from '../commands.ts';
import { type Answer, type Correct, type Hello, prefixOf, type Times, type Update, type Welcome } from '../messages.ts';
import { type Participant, participantAt, personId, placePerson } from '../participant.ts';
import type { Patch } from '../patch.ts';
import type { Observed } from '../plugin.ts';
import { readSelf } from '../self.ts';
import { type Backend, Net, type NetService } from '../service.ts';
import { parseValue, writeValue } from '../values.ts';
import {
  bodyOf,
  type Farewell,
  fromBytes,
  LARGEST_VOICE,
  message,
  Op,
  POSES_A_SEEN,
  PROTOCOL,
  viewOf,
} from '../wire.ts';
import { Connection } from './connection.ts';
import { draft } from './draft.ts';
import { Holding } from './holding.ts';
import { Mail } from './mail.ts';
import { Replica } from './replica.ts';
import { Requests } from './requests.ts';
import { Sender } from './sender.ts';
import { Timing } from './timing.ts';
import type { Transport } from './transport.ts';

/** Keep it, and give it to `join` again, to be the same person. */
export interface Identity {
  token: string;
  /** Lets a page that is reloaded take over from itself before the server has missed it. Keep it for one tab. */
  session?: string;
}

export type SessionState = 'joining' | 'joined' | 'reconnecting' | 'ended';

/** Poses and voice are left out while more bytes than this wait to be sent. */
const CONGESTED = 4096;
const FIRST_PINGS = 4;
/** In seconds. A pause sets the clock back by less, for the time that the news of it took. */
const REWOUND = 0.5;

const randomWord = (): string =>
  crypto.getRandomValues(new Uint32Array(2)).reduce((word, part) => word + part.toString(36), '');

/** One client's stay in a room. */
export class Session {
  /** @internal */
  readonly side = 'client';
  state: SessionState = 'joining';
  /** Why it has ended, or why it last lost its connection, if the server said. */
  farewell: Farewell | undefined;
  /** The room's own camera, which is only where each participant starts. */
  startingView: Node | null = null;
  /** @internal Is given each packet of someone's voice. */
  onVoice: NetService['onVoice'] = (...heard) => this.#net.onVoice?.(...heard);
  /** @internal */
  readonly replica: Backend['replica'] = {
    shares: ({ id }) => this.#isShared(id),
    doubt: ({ id }) => this.#replica.doubt(id),
    derive: (work) => this.#replica.write(work),
  };
  readonly #engine: Observed;
  readonly #net: NetService;
  readonly #transport: Transport;
  readonly #hello: Hello;
  readonly #replica: Replica;
  readonly #holding: Holding;
  readonly #mail: Mail;
  readonly #connection: Connection;
  readonly #timing = new Timing();
  readonly #requests = new Requests();
  readonly #sender = new Sender((bytes) => this.#connection.send(bytes));
  readonly #listeners = new Set<(state: SessionState) => void>();
  #welcome: Welcome | undefined;
  /** What has come while the base world is being fetched. */
  #backlog: Uint8Array[] | null = null;
  #me: Participant | null = null;
  #counts = { spawned: 0, poses: 0, pings: 0 };
  #greeted = 0;
  /** The epoch of a correction that has yet to be obeyed. */
  #corrected: number | undefined;
  #framed = performance.now();

  /** @internal */
  constructor(
    context: PluginContext<Observed>,
    transport: Transport,
    { key, name, identity }: { key: string; name: string; identity?: Identity },
  ) {
    const { engine } = context;
    const { world, clock } = engine;
    const you = (): string => this.#welcome?.you ?? '';
    this.#engine = engine;
    this.#net = engine.get(Net);
    this.#transport = transport;
    this.#hello = {
      protocol: PROTOCOL,
      key,
      name,
      token: identity?.token ?? '',
      session: randomWord(),
      previous: identity?.session ?? '',
    };
    this.#holding = new Holding(world, you, (node) => {
      this.#replica.motion.correct(node, this.#timing.wall);
      node.traverse(({ id }) => this.#isShared(id) && this.#replica.doubt(id));
    });
    this.#replica = new Replica({
      ...{ engine, you, now: () => this.#timing.wall },
      predicts: (node) => this.#holding.predicts(node),
      fetch: (hash) => transport.fetch(hash),
    });
    this.#mail = new Mail(engine, this.#replica);
    this.#connection = new Connection(transport, {
      opened: () => {
        this.#greeted = performance.now();
        this.#counts.poses = this.#counts.pings = 0;
        this.#connection.send(message(Op.Hello, { ...this.#hello, name: this.#me?.name ?? name }));
      },
      receive: (bytes) => this.#guard(() => this.#receive(bytes)),
      lost: (why) => this.#lost(why),
    });

    const before = this.#net.backend;
    this.#net.backend = this;
    world.store.isRemote = (node) => this.#isShared(node.id) && !this.#holding.predicts(node);
    clock.pace = (dt) => (this.#welcome && this.state !== 'ended' ? this.#pace(dt) : dt);
    context.on('input', () => this.#beginFrame(), { order: -2e9 });
    context.on('late', () => this.#endFrame(), { order: 2e9 });
    context.onDispose(world.events.on(null, (event) => this.#forward(event)));
    context.onDispose(() => {
      this.leave();
      this.#replica.close();
      this.#net.backend = before;
      world.store.isRemote = clock.pace = null;
    });
  }

  get me(): Participant | null {
    return this.#me;
  }

  get identity(): Identity {
    return { token: this.#hello.token, session: this.#hello.session };
  }

  /** In milliseconds. */
  get roundTrip(): number {
    return this.#timing.roundTrip;
  }

  /** Of the packs that hold the room's geometry, images and sounds. */
  get progress(): { loaded: number; total: number } {
    return this.#replica.library.progress;
  }

  /** Calls `listener` at each change of `state`. Returns a function that stops that. */
  onState(listener: (state: SessionState) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** What was held is freed at once. The world stays as it last was. */
  leave(): void {
    if (this.state === 'ended') return;
    this.#connection.close();
    this.#requests.abandon();
    this.#become('ended');
  }

  #become(state: SessionState): void {
    if (state === this.state) return;
    this.state = state;
    for (const listener of this.#listeners) listener(state);
  }

  #lost(why: Farewell | undefined): boolean {
    this.farewell = why;
    this.#backlog = null;
    this.#requests.use(null);
    if (why?.final || this.state === 'joining') this.leave();
    else this.#become('reconnecting');
    return this.state !== 'ended';
  }

  /** A message that cannot be applied leaves the replica in doubt, so it starts afresh. */
  #guard(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#engine.reporter.error(error, 'net');
    if (this.#welcome) this.#welcome.run = '';
    this.#connection.drop({ code: 'bad-message', message: messageOf(error), final: false });
  }

  #receive(bytes: Uint8Array): void {
    const [op] = bytes;
    if (op === Op.Beat) this.#ping();
    else if (op === Op.Pong) {
      const pong = bodyOf<Times & { asked: number }>(bytes);
      this.#timing.hear(pong, pong.asked);
      if (++this.#counts.pings < FIRST_PINGS) this.#ping();
    } else if (op === Op.Welcome) void this.#enter(bodyOf(bytes));
    else if (this.#backlog) this.#backlog.push(bytes);
    else if (op === Op.Poses) {
      if (++this.#counts.poses % POSES_A_SEEN === 0) this.#connection.send(message(Op.Seen));
      this.#replica.motion.hear(bytes, (this.#welcome as Welcome).anchor, this.#timing.wall);
    } else if (op === Op.Update) this.#update(bodyOf(bytes));
    else if (op === Op.Answers) this.#requests.answer(bodyOf<Answer[]>(bytes));
    else if (op === Op.Correct) this.#correct(bodyOf(bytes));
    else if (op === Op.Voice) {
      const [view, node] = [viewOf(bytes), this.#replica.personAt(viewOf(bytes).getUint16(1, true))];
      if (node) this.onVoice?.(participantAt(node), view.getUint16(3, true), bytes.subarray(5));
    }
  }

  #ping(): void {
    this.#connection.send(message(Op.Ping, performance.now()));
  }

  async #enter(welcome: Welcome): Promise<void> {
    const [last, backlog] = [this.#welcome, [] as Uint8Array[]];
    const isSameRun = last?.run === welcome.run;
    this.#backlog = backlog;
    this.#timing.hear(welcome, this.#greeted, !isSameRun);
    this.#ping();
    try {
      // With another role, fields of the base world may have to be hidden again.
      const hasBase = isSameRun && welcome.role === last.role && !this.#replica.library.isIncomplete;
      const base = hasBase ? undefined : fromBytes<Patch>(await this.#transport.fetch(welcome.base));
      if (this.#backlog === backlog && this.state !== 'ended') this.#settleIn(welcome, base, backlog);
    } catch (error) {
      if (this.#backlog === backlog && this.state !== 'ended') this.#fail(error);
    }
  }

  #settleIn(welcome: Welcome, base: Patch | undefined, backlog: readonly Uint8Array[]): void {
    const { world, clock, random } = this.#engine;
    const isFirst = !this.#welcome;
    if (!isFirst && this.#welcome?.you !== welcome.you) this.#requests.abandon();
    this.#welcome = welcome;
    this.#hello.token = welcome.token;
    if (isFirst) this.#timing.set(clock);
    if (random.seed !== welcome.seed) random.restore(new Random(welcome.seed).snapshot(), welcome.seed);
    this.#replica.reset(base, welcome.patches, welcome.wall);
    this.#me = participantAt(world.byId(personId(welcome.you)) as Node);
    this.startingView = world.byId(welcome.camera ?? '') ?? null;
    this.#sender.restart(welcome.epoch);
    this.#mail.hear(welcome.events);
    this.#backlog = null;
    for (const bytes of backlog) this.#receive(bytes);
    this.#requests.use((bytes) => this.#connection.send(bytes));
    this.#become('joined');
  }

  #update({ wall, patches, events = [] }: Update): void {
    for (const patch of patches) this.#replica.apply(patch, wall);
    this.#mail.hear(events);
  }

  #correct({ epoch, position, rotation, sector }: Correct): void {
    const { world } = this.#engine;
    this.#corrected = epoch;
    world.events.emit(NetEvents.moved, { position, rotation, sector: world.byId(sector ?? '') ?? null });
  }

  #isShared(id: string): boolean {
    return this.#replica.nodes.has(id) || id.startsWith(this.#prefix);
  }

  /** Of the nodes that this session spawns. */
  get #prefix(): string {
    return prefixOf(this.#welcome?.you ?? '', this.#hello.session);
  }

  #naming(): Enclosure {
    return new Enclosure(
      ({ id }) => (this.#isShared(id) ? id : null),
      (asset) => this.#replica.library.idOf(asset),
    );
  }

  #pace(dt: number): number {
    const { clock } = this.#engine;
    const [before, paced] = [clock.time, this.#timing.pace(clock, dt)];
    // The room has been rewound, or a replay has sought. Particles and sounds start afresh.
    if (clock.time < before - REWOUND) for (const hear of this.#engine.extensions(AfterRestore)) hear();
    return paced;
  }

  #beginFrame(): void {
    const [now, { motion }] = [performance.now(), this.#replica];
    this.#holding.update();
    this.#replica.write(() => motion.update(this.#timing.wall, (now - this.#framed) / 1000));
    this.#framed = now;
    this.#mail.deliver();
    // The event of a correction is delivered at the end of this phase, so the next pose has followed it.
    if (this.#corrected !== undefined) this.#sender.restart(this.#corrected);
    this.#corrected = undefined;
  }

  #endFrame(): void {
    const [replica, { person }, me] = [this.#replica, this.#sender, this.#me];
    replica.noteStrays();
    const place = readSelf(this.#net.self, this.#engine.observer, person);
    if (place && me?.node.alive) replica.write(() => placePerson(me.node, person));
    if (this.state !== 'joined' || this.#connection.buffered > CONGESTED) return;
    const doubts = replica.dueDoubts();
    if (doubts.length > 0) this.#connection.send(message(Op.Refresh, doubts));
    const held = [...this.#holding.predicted].flatMap((node): [Node, number][] =>
      this.holds(node) && replica.handles.has(node) ? [[node, replica.handles.get(node) as number]] : [],
    );
    const where = place && { scale: place.scale, sector: place.sector && this.#naming().node(place.sector) };
    this.#sender.update(where, held, (this.#welcome as Welcome).anchor, this.#timing.wall);
  }

  #forward(event: WorldEvent): void {
    const intent = this.state === 'joined' && this.#mail.intentOf(event, () => this.#naming());
    if (intent) this.#connection.send(message(Op.Intent, intent));
  }

  /** @internal Unless the way is congested. */
  sendVoice(sequence: number, packet: Uint8Array): void {
    if (this.state !== 'joined' || this.#connection.buffered > CONGESTED || packet.length > LARGEST_VOICE) return;
    this.#connection.send(Uint8Array.of(Op.Voice, sequence, sequence >> 8, ...packet));
  }

  /** @internal */
  get sharedNodes(): Node[] {
    return [...this.#replica.nodes.values()];
  }

  /** @internal */
  holds(node: Node): boolean {
    return this.#holding.holds(node);
  }

  /** @internal */
  recent<Value>(type: EventType<Value, never>): Value[] {
    return this.#mail.recent(type);
  }

  #checkOpen(): void {
    if (this.state === 'ended')
      throw new CycloramaError('left', 'the room has been left', { remedy: 'Join it again.' });
  }

  /** @internal */
  async transaction(change: () => void, step?: string): Promise<void> {
    this.#checkOpen();
    const { patch, settle } = draft(
      {
        ...{ world: this.#engine.world, replica: this.#replica, naming: this.#naming() },
        isShared: (id) => this.#isShared(id),
        newId: () => this.#prefix + ++this.#counts.spawned,
      },
      change,
    );
    await this.#requests.ask({ value: patch, ...(step && { step }) }, settle);
  }

  /** @internal */
  async command(type: Command, value: unknown): Promise<unknown> {
    this.#checkOpen();
    const naming = this.#naming();
    const request = { command: type.name, value: writeValue(type.payload, value, naming), assets: naming.records };
    const { node } = (type === Commands.take || type === Commands.release ? value : {}) as { node?: Node };
    const settle = node?.alive && this.#isShared(node.id) ? this.#holding.ask(node, type === Commands.take) : undefined;
    const { result, assets = [] } = await this.#requests.ask(request, settle);
    const finding = withEnclosed(assets, vocabularyOf(this.#engine), this.#replica);
    return type.result ? parseValue(type.result, result, finding, type.name) : undefined;
  }
}
