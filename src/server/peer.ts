import { CycloramaError } from '../core/errors.ts';
import type { Role } from '../net/components.ts';
import type { Hello } from '../net/messages.ts';
import type { Participant } from '../net/participant.ts';
import { type Farewell, LARGEST_MESSAGE, type Link, message, Op, POSES_A_SEEN } from '../net/wire.ts';
import type { Seat } from './seat.ts';

/** What a client may send each second, and how many seconds' worth may come at once, as after a stalled network. */
const [MESSAGES, BYTES, BURST] = [400, LARGEST_MESSAGE, 5];
/** Poses and voice are skipped for a client with more bytes waiting than this, or more packets of poses unseen. */
const [CONGESTED, MOST_UNSEEN] = [32_768, 3 * POSES_A_SEEN];

/** One client's connection to a room. */
export class Peer {
  readonly link: Link;
  /** Which role a key gives, if any. */
  readonly admit: (key: string) => Role | null;
  hello: Hello | undefined;
  seat: Seat | undefined;
  /** As it was welcomed. Until then it is sent no changes. */
  role: Role | undefined;
  closed = false;
  /** It said goodbye, and needs no grace time. */
  hasLeft = false;
  silentBeats = 0;
  /** When it last spoke, by `performance.now`. */
  heard = performance.now();
  /** Requests that it has had no answer to. */
  unanswered = 0;
  /** Packets of poses that it has not said it has seen. */
  unseen = 0;
  /** Bytes that may wait beyond the usual limit, since its welcome was so large. */
  allowance = 0;
  /** Nodes that it has asked to have again. */
  readonly wanted = new Set<string>();
  readonly #counters: { bytesOut: number };
  #messages = MESSAGES * BURST;
  #bytes = BYTES * BURST;

  constructor(link: Link, admit: Peer['admit'], counters: { bytesOut: number }) {
    this.link = link;
    this.admit = admit;
    this.#counters = counters;
  }

  get person(): Participant | undefined {
    return this.seat?.person;
  }

  get isCongested(): boolean {
    return !this.role || this.unseen >= MOST_UNSEEN || this.link.buffered > CONGESTED;
  }

  send(bytes: Uint8Array): void {
    if (this.closed) return;
    this.#counters.bytesOut += bytes.length;
    this.link.send(bytes);
  }

  /** For bytes that are about to be overwritten. */
  sendBorrowed(bytes: Uint8Array): void {
    if (this.closed) return;
    this.#counters.bytesOut += bytes.length;
    if (this.link.sendBorrowed) this.link.sendBorrowed(bytes);
    else this.link.send(bytes.slice());
  }

  /** Counts some of its traffic, and throws if it is past a limit. */
  charge(bytes: number, messages = 1): void {
    const now = performance.now();
    const seconds = (now - this.heard) / 1000;
    this.heard = now;
    this.#messages = Math.min(this.#messages + seconds * MESSAGES, MESSAGES * BURST) - messages;
    this.#bytes = Math.min(this.#bytes + seconds * BYTES, BYTES * BURST) - bytes;
    const remedy = 'Send less.';
    if (bytes > LARGEST_MESSAGE)
      throw new CycloramaError('too-large', `a message has over ${LARGEST_MESSAGE} bytes`, { remedy });
    if (this.#messages < 0 || this.#bytes < 0)
      throw new CycloramaError('too-fast', `over ${MESSAGES} messages or ${BYTES} bytes came in a second`, { remedy });
  }

  close(why?: Farewell): void {
    if (why) this.send(message(Op.Bye, why));
    if (!this.closed) this.link.close();
    this.closed = true;
  }
}
