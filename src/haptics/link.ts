// The frame's end of a haptic loop.
import type { Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import type { Channel } from '../pool/channel.ts';
import type { PoolReader, PoolWriter } from '../pool/keys.ts';
import { createPool, type ValuePool } from '../pool/pool.ts';
import type { ListMessage } from '../pool/replica/replica.ts';
import type { LoopPort } from './port.ts';
import { Lanes } from './protocol.ts';
import { Surroundings } from './surroundings.ts';
import { type LoopTiming, timingBetween } from './timing.ts';

export class Link {
  readonly surroundings = new Surroundings();
  readonly orders: PoolWriter<'numbers'>;
  readonly states: PoolReader<'numbers'>;
  /** Why its force device cannot be reached, or null. */
  readonly trouble: PoolReader<'json'>;
  /** Why the loop has ended, or null. */
  ended: string | null = null;
  readonly #port: LoopPort;
  readonly #pool: ValuePool;
  readonly #lists: Channel<ListMessage>;
  #isAnswered = true;
  #counted: readonly number[] = [];

  constructor(port: LoopPort) {
    const lanes = new Lanes((envelope, transfer) => port.send(envelope, transfer));
    this.#port = port;
    this.#pool = createPool({ shared: port.isLocal, bytes: 2 ** 18 });
    port.listen((envelope) => lanes.receive(envelope));
    port.onEnd((reason) => {
      this.ended = reason;
    });
    lanes.open('start').send(this.#pool.inviteOver(lanes.open('pool')));
    this.orders = this.#pool.writer('order', 'numbers');
    this.states = this.#pool.reader('state', 'numbers');
    this.trouble = this.#pool.reader('trouble', 'json');
    this.#lists = lanes.open('world');
    this.#lists.listen(() => {
      this.#isAnswered = true;
    });
  }

  /** Sends a change list, unless the last has yet to be answered. */
  exchange(stylus: Node, tip: Vector3, touches: Node | null): void {
    if (!this.#isAnswered) return;
    const transfer: ArrayBuffer[] = [];
    const list = this.surroundings.list(stylus, tip, touches, transfer);
    if (Object.values(list).every(({ length }) => length === 0)) return;
    this.#lists.send(list, transfer);
    this.#isAnswered = false;
  }

  /** Since the last call. */
  takeTiming(): LoopTiming {
    const before = this.#counted;
    this.#counted = this.#pool.reader('timing', 'numbers').get() ?? [];
    return timingBetween(before, this.#counted);
  }

  close(): void {
    this.#port.close();
  }
}
