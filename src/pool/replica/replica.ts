import type { Cursor } from '../../core/journal.ts';
import { World } from '../../core/world.ts';
import type { Patch } from '../../net/patch.ts';
import type { Channel } from '../channel.ts';
import { type Dialect, Lists } from './lists.ts';

/** @internal The engine sends a list and waits for the answer, so a thread that stalls costs one list, however long it takes. */
export type ListMessage = Patch | 'closed';

const ENGINE = 'engine';

/** A worker's own copy of a world. */
export class Replica {
  readonly world: World;
  /** Whether the engine has ended the exchange. */
  closed = false;
  readonly #channel: Channel<ListMessage>;
  readonly #cursor: Cursor;
  readonly #lists: Lists;
  #arrived: Patch | null = null;
  #waiting: (() => void)[] = [];

  /** @internal */
  constructor(channel: Channel<ListMessage>, idPrefix: string, dialect: Dialect) {
    this.world = new World({ idPrefix });
    this.#channel = channel;
    this.#cursor = this.world.cursor({ origin: ENGINE });
    this.#lists = new Lists(this.world, dialect, 'r');
    channel.listen((message) => {
      if (message === 'closed') this.#end();
      else this.#arrived = message;
      this.#wake();
    });
  }

  #wake(): void {
    for (const wake of this.#waiting.splice(0)) wake();
  }

  /** If the engine's list has come, takes it in and sends this world's own changes. Returns whether it had. */
  sync(): boolean {
    const list = this.#arrived;
    if (!list) return false;
    this.#arrived = null;
    const { world } = this;
    const own = this.#lists.write(this.#cursor.take());
    world.withOrigin(ENGINE, () => {
      // The engine will lay our changes over its own, so the same is done here. What we moved stands aside meanwhile.
      for (const { id, parent } of own.nodes ?? []) if (parent !== undefined) world.byId(id)?.setParent(null);
      this.#lists.apply(list, true);
      this.#lists.apply(own, true);
    });
    const dropped = list.dropped?.filter((id) => !this.#lists.isUsed(id));
    this.#lists.forget(dropped);
    this.#channel.send({ ...own, dropped });
    return true;
  }

  /** Waits for the engine's next list, and syncs. False once the exchange has ended. */
  async next(): Promise<boolean> {
    while (!this.closed && !this.sync()) await new Promise<void>((wake) => this.#waiting.push(wake));
    return !this.closed;
  }

  close(): void {
    if (!this.closed) this.#channel.send('closed');
    this.#end();
    this.#wake();
  }

  #end(): void {
    this.closed = true;
    this.#arrived = null;
    this.#cursor.close();
    this.#channel.close();
  }
}
