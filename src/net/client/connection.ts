import { bodyOf, type Farewell, type Link, message, Op } from '../wire.ts';
import type { Transport } from './transport.ts';

/** In milliseconds. The server speaks every 2 seconds, so after `SILENT_CHECKS` of these with no word, the way is dead. */
const CHECK = 2000;
const SILENT_CHECKS = 4;
const [FIRST_RETRY, LONGEST_RETRY] = [250, 5000];

interface Host {
  opened(): void;
  receive(message: Uint8Array): void;
  /** Returns whether to try again. */
  lost(why: Farewell | undefined): boolean;
}

/** Keeps a link to the server, through sleep, lost networks and restarts. */
export class Connection {
  readonly #transport: Transport;
  readonly #host: Host;
  readonly #watchdog = setInterval(() => this.#check(), CHECK);
  #link: Link | null = null;
  #retry: ReturnType<typeof setTimeout> | undefined;
  #wait = FIRST_RETRY;
  /** Counted in checks, not in time, so that a page that was busy does not blame the server. */
  #silence = 0;

  constructor(transport: Transport, host: Host) {
    this.#transport = transport;
    this.#host = host;
    this.#open();
  }

  get buffered(): number {
    return this.#link?.buffered ?? 0;
  }

  #open(): void {
    const link = this.#transport.connect({
      opened: () => link === this.#link && this.#host.opened(),
      closed: () => link === this.#link && this.drop(),
      receive: (bytes) => {
        if (link !== this.#link) return;
        this.#silence = 0;
        if (bytes[0] === Op.Welcome) this.#wait = FIRST_RETRY;
        if (bytes[0] === Op.Bye) this.drop(bodyOf(bytes));
        else this.#host.receive(bytes);
      },
    });
    this.#link = link;
    this.#silence = 0;
  }

  #check(): void {
    if (this.#link && ++this.#silence > SILENT_CHECKS) this.drop();
  }

  send(bytes: Uint8Array): void {
    this.#link?.send(bytes);
  }

  /** Gives this link up, for a new one. */
  drop(why?: Farewell): void {
    const link = this.#link;
    if (!link) return;
    this.#link = null;
    link.close();
    if (!this.#host.lost(why)) return;
    // Spread out, so that a room does not come back to a restarted server all at once.
    this.#retry = setTimeout(() => this.#open(), this.#wait * (0.5 + Math.random()));
    this.#wait = Math.min(2 * this.#wait, LONGEST_RETRY);
  }

  close(): void {
    const link = this.#link;
    this.#link = null;
    link?.send(message(Op.Bye));
    link?.close();
    clearTimeout(this.#retry);
    clearInterval(this.#watchdog);
  }
}
