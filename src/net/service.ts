import type { CoreEngine } from '../core/engine.ts';
import { CycloramaError } from '../core/errors.ts';
import type { EventType, WorldEvent } from '../core/events.ts';
import { invalid } from '../core/fields.ts';
import type { Quat, Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { Components, definePoint, defineService, type Point } from '../core/plugin.ts';
import type { Sharing } from '../scene/sharing.ts';
import { type Command, Commands, NetEvents, refuse } from './commands.ts';
import { Presence, type Role } from './components.ts';
import { type Participant, participantAt, personId } from './participant.ts';

type Recipient = Participant | null | undefined;

export interface SendOptions {
  /** Everyone, unless it is there. Null and undefined, as for someone who has left, are nobody. */
  to?: Recipient | readonly Recipient[];
  node?: Node | null;
  /** So many of the latest of its type are kept, and given to those who join later. */
  keep?: number;
}

/** @internal */
export type Addressed = Omit<SendOptions, 'to'> & { to?: readonly Participant[] };

/** Where to put someone. */
export interface Whereabouts {
  /** Of the head. */
  position: Vec3;
  /** Null leaves them looking the way that they do. */
  rotation?: Quat | null;
  sector?: Node | null;
}

/** The nodes of this machine that others see as its participant. They are read at the end of each frame. */
export interface Self {
  /** Null is the observer's camera. */
  head: Node | null;
  /** Its origin is at the feet, and its scale is the person's. With null they float. */
  body: Node | null;
  leftHand: Node | null;
  rightHand: Node | null;
  pointing: boolean;
}

/** A user's action on a shared node, which a client passes on to the authority. There it is emitted again. */
export interface Intent<Value = unknown> {
  readonly event: EventType<Value, never>;
  /** Whether the client has changed the node ahead of the server, and goes on doing so, as with a slider. */
  readonly edits?: boolean;
  /** Whether it concerns only the participant, though the node is shared. It is then not passed on. */
  isPrivate?(node: Node): boolean;
  /** Checks it, and does to the world what it did on the client. Returns the value to emit, or undefined to ignore it. */
  accept(node: Node, value: Value, sender: Participant): Value | undefined;
}

export const Intents: Point<Intent> = definePoint('intents');

/** @internal What differs between a server, a client, and a world that nobody else is in. */
export interface Backend {
  readonly side: 'solo' | 'server' | 'client';
  readonly me: Participant | null;
  /** With a `step`, a room keeps the way back under that name. */
  transaction(change: () => void, step?: string): Promise<void>;
  command(type: Command, value: unknown): Promise<unknown>;
  holds(node: Node): boolean;
  recent<Value>(type: EventType<Value, never>): Value[];
  /** A client's. */
  readonly replica?: Pick<Sharing, 'shares' | 'doubt' | 'derive'>;
  sendVoice?(sequence: number, packet: Uint8Array): void;
  /** Something listens for those who join. */
  greet?(): void;
  /** A server's. `listener` is told of each event that is sent to everyone. Returns a function that ends that. */
  overhear?(listener: (event: Omit<WorldEvent, 'origin'>) => void): () => void;
  /** Another is about to take its place. */
  dispose?(): void;
  /** These are the authority's. Inside a transaction they wait for it to be stored. */
  send?(type: EventType<unknown, never>, value: unknown, options: Addressed): void;
  move?(person: Participant, to: Whereabouts): void;
  judge?(person: Participant, verdict: { muted?: boolean; role?: Role; removed?: boolean }): void;
}

type Handler<Value, Result> = (value: Value, sender: Participant) => Result;

function cannotWait(name: string): CycloramaError {
  const remedy = 'Make it a plain function. For slow work, return at once, and `send` the result later.';
  return new CycloramaError('async-transaction', `the handler of "${name}" cannot wait`, { remedy });
}

/** The same calls work alone, on a server and on a client, so one script serves all three. */
export class NetService {
  readonly self: Self = { head: null, body: null, leftHand: null, rightHand: null, pointing: false };
  /** @internal */
  backend!: Backend;
  /** @internal By name. */
  readonly handlers = new Map<string, { type: Command; run: Handler<never, unknown> }>();
  /** @internal Those that may arrive, by name, beside components' own. */
  readonly events = new Map<string, EventType<unknown, never>>(Object.values(NetEvents).map((one) => [one.name, one]));
  /** @internal They may refuse a participant's transaction. */
  readonly checks = new Set<(sender: Participant, nodes: readonly Node[]) => void>();
  /** @internal Is given each packet of someone's voice. */
  onVoice: ((speaker: Participant, sequence: number, packet: Uint8Array) => void) | null = null;
  readonly #engine: CoreEngine;

  /** @internal */
  constructor(engine: CoreEngine) {
    this.#engine = engine;
  }

  /** `solo` until the engine is served or has joined a room. */
  get side(): 'solo' | 'server' | 'client' {
    return this.backend.side;
  }

  /** Null on a server. */
  get me(): Participant | null {
    return this.backend.me;
  }

  /** In the order in which they came, with those who are away. */
  get people(): Participant[] {
    void this.me;
    return this.#engine.world
      .query(Presence)
      .flatMap((node) => (node.get(Presence)?.replayed ? [] : participantAt(node)));
  }

  person(id: string): Participant | undefined {
    void this.me;
    const node = this.#engine.world.byId(personId(id));
    return node?.has(Presence) ? participantAt(node) : undefined;
  }

  /** Who caused an event: a command's sender, or whoever pressed, clicked or used something. */
  senderOf({ origin }: Pick<WorldEvent, 'origin'>): Participant | null {
    return (origin === null ? this.me : this.person(origin)) ?? null;
  }

  /**
   * Makes some changes as one, and resolves once they are on the server's disk. A client sees its own at once. If they are
   * refused, it rejects, and they are undone.
   */
  transaction(change: () => void): Promise<void> {
    if (this.#engine.world.store.history.log)
      throw new CycloramaError(
        'nested-transaction',
        'a shared transaction cannot be part of another, or of a handler',
        {
          remedy: 'Make all the changes in one.',
        },
      );
    return this.backend.transaction(change);
  }

  /** Resolves to what the handler returned, once what it changed is on disk and has arrived here. */
  async command<Value, Input, Result>(type: Command<Value, Input, Result>, value: Input): Promise<Result> {
    return this.backend.command(type as Command, type.payload.parse(value, type.name)) as Promise<Result>;
  }

  /** On the authority, each command of that type runs `handler` as a transaction. Returns a function that ends that. */
  handle<Value, Input, Result>(type: Command<Value, Input, Result>, handler: Handler<Value, Result>): () => void {
    if (typeof handler !== 'function') throw invalid('net.handle', 'a function', handler);
    if (handler.constructor.name === 'AsyncFunction') throw cannotWait(type.name);
    const [before, entry] = [this.handlers.get(type.name), { type: type as Command, run: handler }];
    this.handlers.set(type.name, entry);
    return () => {
      if (this.handlers.get(type.name) !== entry) return;
      if (before) this.handlers.set(type.name, before);
      else this.handlers.delete(type.name);
    };
  }

  /** Is shown the nodes that a participant's transaction has just created or changed, and may `refuse` it. */
  check(check: (sender: Participant, nodes: readonly Node[]) => void): () => void {
    this.checks.add(check);
    return () => this.checks.delete(check);
  }

  /** Emits an event on the authority, and for each participant that it is sent to. */
  send<Value, Input>(type: EventType<Value, Input>, value: Input, options: SendOptions = {}): void {
    const sent = type as EventType<unknown, never>;
    const to = 'to' in options ? [options.to].flat().filter((one) => one !== null && one !== undefined) : undefined;
    if (to?.some((one) => typeof one.id !== 'string')) throw invalid('net.send options.to', 'participants', options.to);
    this.#authority('send').send(sent, type.payload.parse(value, type.name), { ...options, to });
    this.#engine.world.events.emit(type, value, options.node);
  }

  /** As `world.events.on`. A client needs this to know an event of your own by its name. */
  on<Value>(type: EventType<Value, never>, listener: (event: WorldEvent<Value>) => void): () => void {
    this.events.set(type.name, type);
    if (type.name === NetEvents.joined.name) this.backend.greet?.();
    return this.#engine.world.events.on(type, listener);
  }

  /** The values of the latest events of a type that were sent with `keep`, oldest first. */
  recent<Value>(type: EventType<Value, never>): Value[] {
    return this.backend.recent(type);
  }

  /** On the authority: puts someone somewhere else. */
  move(person: Participant, to: Whereabouts): void {
    const { position, rotation, sector } = NetEvents.moved.payload.parse(to, 'net.move');
    this.#authority('move').move(person, { position, rotation, sector });
  }

  /** Whether this machine moves a shared node: from `take` until `release`, unless it is refused or taken away. */
  holds(node: Node): boolean {
    return this.backend.holds(node);
  }

  /** Asks to be the one who moves a node. Until the answer, it is taken to be so. Of two who ask, one is refused. */
  take(node: Node): Promise<void> {
    return this.command(Commands.take, { node });
  }

  /** Lets go of it where it is. A dynamic body goes on with `velocity` and `spin`. */
  release(node: Node, { velocity, spin }: { velocity?: Vec3; spin?: Vec3 } = {}): Promise<void> {
    return this.command(Commands.release, { node, position: node.position, rotation: node.rotation, velocity, spin });
  }

  /** Becomes the owner of an `Ownable` that has none. */
  claim(node: Node): Promise<void> {
    return this.command(Commands.claim, { node });
  }

  /** Hands over what this participant owns or holds. To null, it is free for anyone. */
  give(node: Node, to: Participant | null): Promise<void> {
    return this.command(Commands.give, { node, to: to?.id });
  }

  /** Offers a trade, and resolves to its number. Nothing changes hands until the other accepts. */
  offer(to: Participant, terms: { give?: readonly Node[]; get?: readonly Node[] }): Promise<number> {
    return this.command(Commands.offer, { ...terms, to: to.id });
  }

  accept(offer: number): Promise<void> {
    return this.command(Commands.accept, { offer });
  }

  chat(text: string): Promise<void> {
    return this.command(Commands.chat, text);
  }

  /** @internal Runs a command's handler. Call it inside a transaction. */
  carryOut(name: string, sender: Participant, read: (type: Command) => unknown): unknown {
    const { type, run } = this.handlers.get(name) ?? refuse(`nothing handles the command "${name}"`);
    if (!type.roles.includes(sender.role)) refuse(`a ${sender.role} may not send "${name}"`);
    const value = read(type);
    const result = this.#engine.world.withOrigin(sender.id, () => run(value as never, sender));
    if (result instanceof Promise) throw cannotWait(name);
    return type.result?.parse(result as never, `the result of ${name}`);
  }

  /** @internal */
  judge(...args: Parameters<Required<Backend>['judge']>): void {
    this.#authority('judge').judge(...args);
  }

  #authority(call: string): Required<Backend> {
    if (this.side !== 'client') return this.backend as Required<Backend>;
    throw new CycloramaError('not-authority', `only the authority can ${call}`, { remedy: 'Send it a command.' });
  }
}

/** `engine.get(Net)`, once the plugin `net()` is installed. */
export const Net: Point<NetService> = defineService('net');

/** @internal */
export function eventNamed(engine: CoreEngine, name: string): EventType<unknown, never> | undefined {
  const ofComponents = engine
    .extensions(Components)
    .flatMap((type) => Object.values((type as { events?: object }).events ?? {}));
  return (
    engine.get(Net).events.get(name) ?? (ofComponents as EventType<unknown, never>[]).find((one) => one.name === name)
  );
}
