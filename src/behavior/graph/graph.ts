import type { ComponentType } from '../../core/component.ts';
import type { CoreEngine } from '../../core/engine.ts';
import { messageOf } from '../../core/errors.ts';
import type { WorldEvent } from '../../core/events.ts';
import { Change, type Changes, type Cursor } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import { Components, type PluginContext } from '../../core/plugin.ts';
import { isReplica, sideOf } from '../../scene/sharing.ts';
import { type Behavior, Behaviors } from '../behavior.ts';
import { Routes } from '../components/routes.ts';
import { Banks } from './banks.ts';
import { Cascade } from './cascade.ts';
import { describeKind, inRange } from './kinds.ts';
import { assignLevels } from './order.ts';
import { valueAt } from './paths.ts';
import { eventsOf, findPort, type Port, type Vocabulary } from './ports.ts';
import { FROM_GRAPH, Station } from './station.ts';
import { Wiring } from './wiring.ts';

const OWN_CHANGES = Change.Position | Change.Rotation | Change.Scale | Change.Visible;
const ARRIVALS = Change.Created | Change.Control;

/** The stations of one world, kept in step with it by the journal. */
export class Graph {
  readonly awake = new Set<Station>();
  readonly wiring = new Wiring(this);
  readonly warn: (code: string, message: string) => void;
  readonly vocabulary: Vocabulary = {
    typeNamed: (name) => this.#typeNamed(name),
    extraPorts: (node, type) =>
      node.has(type)
        ? this.#engine
            .extensions(Behaviors)
            .findLast(({ component }) => component === type)
            ?.ports?.(node)
        : undefined,
  };
  readonly #engine: CoreEngine;
  readonly #cursor: Cursor;
  readonly #cascade: Cascade;
  readonly #stations = new Map<Node, Station[]>();
  /** The journal names a destroyed node only by its id. */
  readonly #enrolled = new Map<string, Node>();
  readonly #banks = new Banks(this.#stations);
  readonly #types = new Map<string, ComponentType>();
  #behaviors: readonly Behavior[] = [];
  #behaviorsByType = new Map<ComponentType, Behavior>();
  /** Whose actors are to be made, once nothing is loading. */
  readonly #newcomers = new Set<Station>();
  /** Each with a promise that it is over, which never fails. */
  readonly #loading = new Map<Promise<unknown>, Promise<unknown>>();
  /** Those that others have written to. */
  readonly #written = new Set<Station>();
  /** Each with the node that it concerns, if it is of no use unless that is in the graph. */
  #posted: { run(): void; node?: Node }[] = [];

  constructor(context: PluginContext) {
    this.#engine = context.engine;
    this.#cursor = context.engine.world.cursor();
    this.warn = (code, message) => context.warn(code, message);
    this.#cascade = new Cascade(this.warn);
  }

  get time(): number {
    return this.#engine.clock.time;
  }

  #typeNamed(name: string): ComponentType | undefined {
    if (!this.#types.has(name)) {
      const known = [...this.#engine.extensions(Components), ...this.#engine.world.store.components.keys()];
      for (const type of known) this.#types.set(type.schema.name, type);
    }
    return this.#types.get(name);
  }

  /** A server goes on running what a participant holds. */
  runs(node: Node): boolean {
    return sideOf(node.world) === 'server' || !(isReplica(node) || node.world.isRemote(node));
  }

  enrol(node: Node): Station[] {
    let own = this.#stations.get(node);
    if (!own) {
      own = [];
      this.#stations.set(node, own);
      this.#enrolled.set(node.id, node);
    }
    return own;
  }

  station(node: Node, type: ComponentType | null): Station {
    const own = this.enrol(node);
    for (const station of own) if (station.type === type) return station;
    own.push(new Station(this, node, type));
    return own[own.length - 1];
  }

  queue(station: Station): void {
    this.#cascade.queue(station);
  }

  post(run: () => void, node?: Node): void {
    this.#posted.push({ run, node });
  }

  /** `value` is of the input's own kind, but a time may be given as null, for now. */
  write(node: Node, input: string, value: unknown): void {
    const port = findPort(node, input, this.vocabulary);
    const isNow = value === null && describeKind(port.field) === 'instant';
    const given = isNow ? this.time : typeof value === 'number' ? inRange(port.field, value) : value;
    if (port.field.kind === 'pulse' && value === false) return;
    if (port.type && this.#behaviorsByType.has(port.type)) this.catchUp();
    this.station(node, port.type).inlet(port)(port.field.parse(given as never, input));
  }

  read(node: Node, output: string): unknown {
    const { type, key, holds, steps } = findPort(node, output, this.vocabulary);
    const station = this.station(node, type);
    return valueAt(holds ? station.held(key) : station.outlets.get(key)?.value, steps);
  }

  /** What a port last sent, for a tool to show. Unlike a listener, this does not make a sensor report more. */
  peek(node: Node, { type, key }: Port): { readonly value: unknown; readonly count: number } | undefined {
    const station = this.#stations.get(node)?.find((one) => one.type === type);
    // A bank skips its members' ports.
    if (station) this.#banks.exempt(station);
    return station?.outlets.get(key);
  }

  /** Each event of a component starts a cascade of its own, so that none is lost. */
  hear({ type, value, node, origin }: WorldEvent): void {
    if (!node?.alive || origin === FROM_GRAPH || !this.runs(node)) return;
    const [name, key] = type.name.split('.');
    const component = this.#typeNamed(name);
    if (!component || eventsOf(component)[key] !== type) return;
    this.post(() => {
      const station = node.alive ? this.#stations.get(node)?.find((one) => one.type === component) : undefined;
      station?.hear(key, value);
    }, node);
  }

  /** Takes in what has changed in the world. It sends nothing, so an actor may call for it after spawning nodes. */
  catchUp(): void {
    const changes = this.#cursor.take();
    for (const id of changes.removed) this.#remove(this.#enrolled.get(id));
    this.#followBehaviors();
    if (changes.anyBits & ARRIVALS) this.#admitArrivals(changes);
    for (const [type, nodes] of changes.components) {
      for (const node of nodes.keys()) this.#noteComponent(node, type);
    }
    if (changes.anyBits & OWN_CHANGES) this.#noteMoves(changes);
    if (changes.editedAssets.size > 0) for (const station of this.wiring.onAssets) this.#written.add(station);
    if (this.#loading.size > 0) return;
    for (const station of this.#newcomers) this.#start(station);
    this.wiring.update();
    if (this.wiring.changed) this.#banks.clear();
  }

  #followBehaviors(): void {
    const behaviors = this.#engine.extensions(Behaviors);
    if (behaviors === this.#behaviors) return;
    const before = this.#behaviorsByType;
    this.#behaviors = behaviors;
    this.#behaviorsByType = new Map(behaviors.map((behavior) => [behavior.component, behavior]));
    for (const type of new Set([...before.keys(), ...this.#behaviorsByType.keys()])) {
      if (before.get(type) === this.#behaviorsByType.get(type)) continue;
      for (const node of this.#engine.world.query(type)) this.#renew(this.station(node, type));
    }
  }

  #admitArrivals(changes: Changes): void {
    const { components } = this.#engine.world.store;
    const types = [...this.#behaviorsByType.keys()].filter((type) => components.get(type)?.size);
    const arrivals: Node[] = [];
    changes.forEachNode((node, bits) => bits & ARRIVALS && arrivals.push(node));
    for (const node of arrivals) {
      this.wiring.touch(node);
      for (const type of types) if (node.has(type)) this.#settle(this.station(node, type));
    }
  }

  #noteComponent(node: Node, type: ComponentType): void {
    if (type === Routes) this.wiring.reread(node);
    else this.wiring.retry(node);
    const behaves = this.#behaviorsByType.has(type);
    const station = behaves ? this.station(node, type) : this.#stations.get(node)?.find((one) => one.type === type);
    if (!station) return;
    if (behaves) this.#settle(station);
    this.#written.add(station);
    this.#banks.noteEdit(station);
  }

  #noteMoves({ bits }: Changes): void {
    for (const station of this.wiring.onPoses) if (bits[station.node.index] & OWN_CHANGES) this.#written.add(station);
  }

  #settle(station: Station): void {
    const wanted = station.node.has(station.type as ComponentType) && this.runs(station.node);
    if (wanted !== (station.actor !== null || this.#newcomers.has(station))) this.#renew(station);
  }

  #stop(station: Station): void {
    const { actor } = station;
    station.actor = null;
    station.awake = false;
    this.#newcomers.delete(station);
    actor?.dispose?.();
  }

  #renew(station: Station): void {
    const { node, type } = station;
    this.#stop(station);
    const behavior = type && node.has(type) && this.runs(node) && this.#behaviorsByType.get(type);
    if (!behavior) return;
    this.#newcomers.add(station);
    const work = behavior.prepare?.(node);
    if (!work || this.#loading.has(work)) return;
    const done = work.catch((error) => this.#engine.reporter.error(error, 'behavior'));
    this.#loading.set(work, this.#engine.track(done.then(() => this.#loading.delete(work))));
  }

  #start(station: Station): void {
    const { node, type } = station;
    const behavior = this.#behaviorsByType.get(type as ComponentType);
    this.#newcomers.delete(station);
    station.forget();
    try {
      station.actor = behavior?.create(station) ?? null;
    } catch (error) {
      station.actor = {};
      station.warn(error);
    }
    if (behavior?.ports) this.wiring.touch(node);
    if (station.actor?.evaluate) this.queue(station);
  }

  #remove(node: Node | undefined): void {
    if (!node) return;
    for (const station of this.#stations.get(node) ?? []) {
      this.#stop(station);
      this.wiring.onPoses.delete(station);
      this.wiring.onAssets.delete(station);
    }
    this.#stations.delete(node);
    this.#enrolled.delete(node.id);
    this.wiring.touch(node);
  }

  /** Loads what the world's behaviours need, and has them stand ready for the first event. */
  async prepare(): Promise<void> {
    for (this.catchUp(); this.#loading.size > 0; this.catchUp()) await Promise.all(this.#loading.values());
  }

  /** After a restore, nothing that an actor remembers holds, and no difference is an event. */
  restart(): void {
    this.#posted = [];
    this.catchUp();
    this.#written.clear();
    for (const station of [...this.#stations.values()].flat()) {
      station.forget();
      if (station.actor) this.#renew(station);
    }
    this.#banks.clear();
    // Actors that count time have to start from this instant, not from the next frame's.
    this.catchUp();
  }

  #prepareCascade(): void {
    this.catchUp();
    if (this.wiring.changed) {
      this.wiring.changed = false;
      assignLevels([...this.#stations.values()].flat());
      this.#cascade.requeue();
    }
    this.#banks.update();
    for (const station of this.#written) if (station.node.alive) this.#guarded(() => station.notice());
    if (this.#written.size > 0) this.#written.clear();
  }

  #guarded(run: () => void): void {
    try {
      run();
    } catch (error) {
      this.warn('behavior-failed', messageOf(error));
    }
  }

  update(): void {
    this.catchUp();
    if (this.#loading.size > 0) return;
    const posted = this.#posted.splice(0).filter(({ node }) => !node || this.#stations.has(node));
    // Newcomers and what code has written come before this frame's events.
    if (posted.length > 0) posted.unshift({ run() {} });
    for (const { run } of posted) {
      this.#prepareCascade();
      this.#guarded(run);
      this.#cascade.run();
    }
    this.#prepareCascade();
    for (const station of this.awake) this.#cascade.queue(station);
    this.#cascade.run();
  }

  dispose(): void {
    for (const stations of this.#stations.values()) for (const station of stations) this.#stop(station);
    this.#cursor.close();
  }
}
