import type { CoreEngine } from '../../core/engine.ts';
import type { EventType, WorldEvent } from '../../core/events.ts';
import { vocabularyOf } from '../../saving/world/vocabulary.ts';
import { type Enclosure, withEnclosed } from '../assets.ts';
import { Keepsakes } from '../keepsakes.ts';
import type { SentEvent } from '../messages.ts';
import { eventNamed, Intents } from '../service.ts';
import { parseValue, writeValue } from '../values.ts';
import { FROM_SERVER, type Replica } from './replica.ts';

/** A hidden tab runs no frames, and keeps this many of the events that it misses. */
const MOST_WAITING = 1000;

/** Events from the server, and the user's actions on their way to it. */
export class Mail {
  readonly #engine: CoreEngine;
  readonly #replica: Replica;
  readonly #kept = new Keepsakes<SentEvent>();
  #waiting: SentEvent[] = [];
  #lastKept = -Infinity;

  constructor(engine: CoreEngine, replica: Replica) {
    this.#engine = engine;
    this.#replica = replica;
  }

  hear(events: readonly SentEvent[]): void {
    for (const event of events) {
      const { name, kept } = event;
      // A client that resumes is given all that are kept again.
      if (kept && kept.serial <= this.#lastKept) continue;
      this.#lastKept = kept?.serial ?? this.#lastKept;
      this.#kept.add(name, kept?.count ?? 0, event);
      this.#waiting.push(event);
    }
    if (this.#waiting.length > MOST_WAITING) this.#waiting = this.#waiting.slice(-MOST_WAITING);
  }

  #valueOf<Value>(type: EventType<Value, never>, { value, assets = [] }: SentEvent): Value {
    const finding = assets.length > 0 ? withEnclosed(assets, vocabularyOf(this.#engine), this.#replica) : this.#replica;
    return parseValue(type.payload, value, finding, type.name);
  }

  recent<Value>(type: EventType<Value, never>): Value[] {
    return this.#kept.of(type.name).map((event) => this.#valueOf(type, event));
  }

  /** Emits those that have come. One whose type is not known here has no listener. */
  deliver(): void {
    const { world, reporter } = this.#engine;
    for (const event of this.#waiting.length > 0 ? this.#waiting.splice(0) : []) {
      const type = eventNamed(this.#engine, event.name);
      const node = event.node === undefined ? null : this.#replica.node(event.node);
      try {
        if (type) this.#replica.write(() => world.events.emit(type, this.#valueOf(type, event) as never, node));
      } catch (error) {
        reporter.error(error, 'net');
      }
    }
  }

  /** What to tell the server of an event here, if anything. */
  intentOf({ type, value, node, origin }: WorldEvent, naming: () => Enclosure): SentEvent | undefined {
    if (origin === FROM_SERVER || !node || !this.#replica.nodes.has(node.id)) return undefined;
    const intent = this.#engine.extensions(Intents).find(({ event }) => event === type);
    if (!intent || intent.isPrivate?.(node)) return undefined;
    if (intent.edits) this.#replica.shield(node);
    return { name: type.name, node: node.id, value: writeValue(type.payload, value, naming()) };
  }
}
