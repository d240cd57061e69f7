// What the frame and the loop say to each other. All places are in the stylus's own space.
import { defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';
import type { Geometry } from '../geometry/geometry.ts';
import type { Channel } from '../pool/channel.ts';
import type { PoolTicket } from '../pool/pool.ts';
import { FEEL_FIELDS } from '../scene/feel.ts';
import type { ForceDevice } from './port.ts';

/** A mesh in the loop's replica. */
export const Surface = defineComponent('Surface', {
  geometry: field.asset<Geometry>('geometry'),
  feel: field.record(FEEL_FIELDS),
  /** It is seen from both sides, so a stylus that starts within it is meant to be there. */
  hollow: field.boolean(),
});

/** The first message, which only the process that made the thread sends. */
export interface Setup {
  readonly device: ForceDevice | null;
  /** In Node, one word of `Halt`. */
  readonly halt: SharedArrayBuffer | null;
}

/** Several channels share one port. */
export type Envelope =
  | { readonly lane: 'start'; readonly message: PoolTicket['pool'] }
  | { readonly lane: 'pool' | 'world'; readonly message: unknown };

export class Lanes {
  readonly #send: (envelope: Envelope, transfer?: ArrayBuffer[]) => void;
  readonly #listeners = new Map<string, (message: never) => void>();

  constructor(send: (envelope: Envelope, transfer?: ArrayBuffer[]) => void) {
    this.#send = send;
  }

  open<Message>(lane: Envelope['lane']): Channel<Message> {
    return {
      send: (message, transfer) => this.#send({ lane, message } as Envelope, transfer),
      listen: (listener) => void this.#listeners.set(lane, listener),
      close: () => void this.#listeners.delete(lane),
    };
  }

  receive(envelope: unknown): void {
    const { lane, message } = envelope as Envelope;
    this.#listeners.get(lane)?.(message as never);
  }
}

/** The key `order`, which the frame writes. That is also how the loop knows that frames go on. */
export const Order = {
  /** Where the tip is to be, if no force device says. */
  Goal: 0,
  /** When this count changes, the proxy is put at `From`, through whatever is in the way. */
  Jumps: 3,
  From: 4,
  MaxForce: 7,
  Radius: 8,
} as const;

/** The key `state`, which the loop writes. Nodes go by the numbers that are their ids in the replica; 0 is none. */
export const State = {
  Tip: 0,
  Proxy: 3,
  Force: 6,
  Normal: 9,
  Rotation: 12,
  Touching: 16,
  Inside: 17,
  /** The last that was touched, and how many touches there have been, so that a tap between two frames is not lost. */
  Touched: 18,
  Touches: 19,
  /** How far the surface has given way. */
  Yield: 20,
  /** How much the force trembles, in newtons. */
  Buzz: 21,
  Gain: 22,
  Buttons: 23,
  /** How many shapes are not yet ready to be felt. */
  Preparing: 24,
  Steps: 25,
  /** The `version` of the order that it last heard. */
  Heard: 26,
  /** 0 while a force device is silent or out of reach. */
  Linked: 27,
  Length: 28,
} as const;
