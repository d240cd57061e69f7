import type { CoreEngine } from '../core/engine.ts';
import type { EventType } from '../core/events.ts';
import type { Node } from '../core/node.ts';
import { type Command, NetEvents } from './commands.ts';
import { Keepsakes } from './keepsakes.ts';
import { holderOf } from './ownership.ts';
import { type Participant, spawnPerson } from './participant.ts';
import type { Addressed, Backend, NetService, Whereabouts } from './service.ts';

export const LOCAL_ID = 'local';

/** A world that nobody else is in. Its one participant is the host, and is spawned when something first asks for them. */
export class Solo implements Backend {
  readonly side = 'solo';
  readonly #engine: CoreEngine;
  readonly #net: NetService;
  /** What a room that takes this one's place goes on keeping. */
  readonly kept = new Keepsakes<Parameters<Solo['send']>>();
  #me: Participant | undefined;
  #isGreeted = false;

  constructor(engine: CoreEngine, net: NetService) {
    this.#engine = engine;
    this.#net = net;
  }

  get me(): Participant {
    if (!this.#me?.node.alive)
      this.#me = spawnPerson(this.#engine.world, { id: LOCAL_ID, name: 'Local', role: 'host', slot: 0, muted: false });
    return this.#me;
  }

  async transaction(change: () => void): Promise<void> {
    this.#engine.world.transaction(change);
  }

  async command({ name }: Command, value: unknown): Promise<unknown> {
    const { me } = this;
    let result: unknown;
    this.#engine.world.transaction(() => {
      result = this.#net.carryOut(name, me, () => value);
    });
    return result;
  }

  holds(node: Node): boolean {
    return holderOf(node) === LOCAL_ID;
  }

  send(type: EventType<unknown, never>, value: unknown, options: Addressed): void {
    if (!options.to) this.kept.add(type.name, options.keep ?? 0, [type, value, options]);
  }

  recent<Value>({ name }: EventType<Value, never>): Value[] {
    return this.kept.of(name).map(([, value]) => value as Value);
  }

  /** At the next step, by when a script has set itself up, and a server or a client has taken over. */
  greet(): void {
    if (this.#isGreeted) return;
    this.#isGreeted = true;
    this.#engine.clock.after(0, () => {
      if (this.#net.backend === this) this.#net.send(NetEvents.joined, { id: LOCAL_ID, name: this.me.name });
    });
  }

  dispose(): void {
    if (this.#me?.node.alive) this.#me.node.destroy();
  }

  move(_: Participant, to: Whereabouts): void {
    this.#engine.world.events.emit(NetEvents.moved, to);
  }

  judge(): void {}
}
