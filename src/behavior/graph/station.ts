import type { ComponentType } from '../../core/component.ts';
import { messageOf } from '../../core/errors.ts';
import type { Node } from '../../core/node.ts';
import { changedKeys } from '../../core/schema.ts';
import type { Actor, Unit } from '../behavior.ts';
import type { Bank } from './bank.ts';
import type { Graph } from './graph.ts';
import { type Step, valueAt, withPart } from './paths.ts';
import { type AnyEvent, eventsOf, nameOf, OWN_PORTS, type Port } from './ports.ts';

/** Marks the events that the graph emits, so that it does not hear them again. */
export const FROM_GRAPH = 'behavior';

type Values = Record<string, unknown>;

/** One route, ready to run. */
export interface Wire {
  readonly outlet: Outlet;
  readonly to: Station;
  /** The field or event that it gives the whole of its value to, unchanged. Empty for any other. */
  readonly input: string;
  /** For a message. */
  readonly label: () => string;
  deliver(value: unknown): void;
}

/** A port, or a part of one, that routes start from. */
export class Outlet {
  wires: Wire[] = [];
  value: unknown;
  /** The cascade in which it last fired. */
  fired = 0;
  /** How many values it has been given. */
  count = 0;
  waiting = false;
  bank: Bank | null = null;
  /** Outlets for the parts of the same port. */
  parts: Outlet[] | null = null;
  readonly steps: readonly Step[];
  readonly event: AnyEvent | undefined;

  constructor(steps: readonly Step[], event?: AnyEvent) {
    this.steps = steps;
    this.event = event;
  }
}

const differs = (a: unknown, b: unknown): boolean => changedKeys({ a }, { a: b }).length > 0;

/** A component of a node, or the node's own pose, as a vertex of the graph. */
export class Station implements Unit {
  readonly node: Node;
  readonly type: ComponentType | null;
  actor: Actor | null = null;
  readonly outlets = new Map<string, Outlet>();
  /** Those that are to fire. The first `dueCount` count. */
  readonly due: Outlet[] = [];
  dueCount = 0;
  /** Its place in the order of dependency. All of a cycle share one. */
  level = 0;
  queued = false;
  /** The record as the graph last knew it. */
  #known: object | undefined;
  #awake = false;
  /** The fields that routes start from. */
  #watched: string[] | null = null;
  readonly #graph: Graph;

  constructor(graph: Graph, node: Node, type: ComponentType | null) {
    this.#graph = graph;
    this.node = node;
    this.type = type;
    this.#known = type ? node.get(type) : undefined;
  }

  get values(): object {
    return (this.type && (this.node.get(this.type) ?? this.type.schema.defaults)) as object;
  }

  get time(): number {
    return this.#graph.time;
  }

  get awake(): boolean {
    return this.#awake;
  }
  set awake(awake: boolean) {
    if (awake === this.#awake) return;
    this.#awake = awake;
    this.#graph.awake[awake ? 'add' : 'delete'](this);
  }

  /** The whole of a field. */
  held(key: string): unknown {
    return this.type ? (this.values as Values)[key] : OWN_PORTS.get(key)?.read(this.node);
  }

  #outlet(key: string): Outlet {
    let outlet = this.outlets.get(key);
    if (!outlet) {
      const events = this.type ? eventsOf(this.type) : {};
      outlet = new Outlet([], Object.hasOwn(events, key) ? events[key] : undefined);
      this.outlets.set(key, outlet);
    }
    return outlet;
  }

  outletFor({ key, steps, holds }: Port): Outlet {
    const whole = this.#outlet(key);
    if (holds && !this.#watched?.includes(key)) {
      this.#watched = [...(this.#watched ?? []), key];
      whole.value = this.held(key);
    }
    if (steps.length === 0) return whole;
    const known = whole.parts?.find((part) => !differs(part.steps, steps));
    const part = known ?? Object.assign(new Outlet(steps), { value: valueAt(whole.value, steps) });
    if (!known) whole.parts = [...(whole.parts ?? []), part];
    return part;
  }

  heard(port: string): boolean {
    const { wires, parts, event } = this.#outlet(port);
    return wires.length > 0 || parts !== null || (event !== undefined && this.node.world.events.heard(event));
  }

  #raise(outlet: Outlet, value: unknown): void {
    outlet.value = value;
    outlet.count++;
    if (outlet.waiting || outlet.wires.length === 0) return;
    outlet.waiting = true;
    this.due[this.dueCount++] = outlet;
    this.#graph.queue(this);
  }

  /** Passes a value on to the routes of a port. */
  pass(key: string, value: unknown): Outlet {
    const outlet = this.#outlet(key);
    this.#raise(outlet, value);
    if (outlet.parts) for (const part of outlet.parts) this.#raise(part, valueAt(value, part.steps));
    return outlet;
  }

  send(port: string, value: unknown): void {
    const { event } = this.pass(port, value);
    if (event && this.node.world.events.heard(event)) this.#emit(event, value);
  }

  #emit(event: AnyEvent, value: unknown): void {
    const { world } = this.node;
    world.withOrigin(FROM_GRAPH, () => world.events.emit(event, value as never, this.node));
  }

  set(changes: object): void {
    // What others have written is told first, or it would be taken for the actor's own.
    this.notice();
    this.node.set(this.type as ComponentType, changes as never);
    this.#known = this.values;
    this.#passChanges();
  }

  #passChanges(): void {
    if (!this.#watched) return;
    for (const key of this.#watched) {
      const [outlet, value] = [this.#outlet(key), this.held(key)];
      if (differs(outlet.value, value)) this.#raise(outlet, value);
      for (const part of outlet.parts ?? []) {
        const piece = valueAt(value, part.steps);
        if (differs(part.value, piece)) this.#raise(part, piece);
      }
    }
  }

  /** Catches up with writes from outside the graph. */
  notice(): void {
    const [before, now] = [this.#known, this.type ? this.node.get(this.type) : undefined];
    this.#known = now;
    if (this.actor && before && now && before !== now) {
      for (const key of changedKeys(before, now)) this.actor?.receive?.(key, (now as Values)[key]);
      this.#graph.queue(this);
    }
    this.#passChanges();
  }

  /** Takes things as they stand, with no event. */
  forget(): void {
    this.#known = this.type ? this.node.get(this.type) : undefined;
    for (const key of this.#watched ?? []) {
      const outlet = this.#outlet(key);
      outlet.value = this.held(key);
      for (const part of outlet.parts ?? []) part.value = valueAt(outlet.value, part.steps);
    }
  }

  /** An event that the world has had already. */
  hear(key: string, value: unknown): void {
    if (this.actor?.accepts?.(key, value) !== false) this.#arrive(key, value);
  }

  #arrive(key: string, value: unknown): void {
    if (this.outlets.has(key)) this.pass(key, value);
    if (!this.actor) return;
    this.actor.receive?.(key, value);
    this.#graph.queue(this);
  }

  /** How values get into a port. A field sends what it is given even if that is no change, as X3D asks. */
  inlet({ key, steps, holds, event }: Port): (value: unknown) => void {
    const { node, type } = this;
    if (!holds) {
      return (value) => {
        if (this.actor?.accepts?.(key, value) === false) return;
        if (event && (!this.actor || node.world.events.heard(event))) this.#emit(event, value);
        this.#arrive(key, value);
      };
    }
    const whole = (value: unknown): unknown => (steps.length === 0 ? value : withPart(this.held(key), steps, value));
    const own = OWN_PORTS.get(key);
    if (!type && own) {
      return (value) => {
        own.write(node, whole(value) as never);
        if (this.#watched?.includes(key)) this.pass(key, this.held(key));
      };
    }
    return (value) => {
      const given = whole(value);
      if (this.actor?.accepts?.(key, given) === false) return;
      this.notice();
      node.set(type as ComponentType, { [key]: given } as never);
      this.#known = this.values;
      this.#arrive(key, this.held(key));
    };
  }

  write(node: Node, input: string, value: unknown): void {
    this.#graph.write(node, input, value);
  }

  read(node: Node, output: string): unknown {
    return this.#graph.read(node, output);
  }

  post(run: () => void): void {
    this.#graph.post(() => this.actor && this.node.alive && run());
  }

  warn(problem: unknown): void {
    this.#graph.warn('behavior-failed', `${this.type?.schema.name} of ${nameOf(this.node)}: ${messageOf(problem)}`);
  }

  portsChanged(): void {
    this.#graph.wiring.touch(this.node);
  }
}
