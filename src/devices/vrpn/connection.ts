// A client's link to one VRPN server, over TCP. It is bundled into the haptic worker, so it imports little.
import type { Socket } from 'node:net';
import { createDecoder, type Message } from './decoder.ts';
import { cookie, NAMES_SENDER, NAMES_TYPE, ProtocolError, writeFrame, writeName } from './frames.ts';

const PING = 'vrpn_Base ping_message';
/** The server's own sender, which answers no ping. */
const CONTROL = 'VRPN Control';
/** Beats with no byte, after which a link is dead. */
const PATIENCE = 5;
const MOST_PINGED = 16;
const MOST_UNSENT_BYTES = 2 ** 18;
/** Milliseconds. */
const [FIRST_RETRY, LAST_RETRY, CLOSING] = [100, 2000, 250];

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'nothing listens there',
  ECONNRESET: 'the server closed the link',
  EPIPE: 'the server closed the link',
  ENOTFOUND: 'no machine has that name',
  EAI_AGAIN: 'its name could not be looked up',
  EHOSTUNREACH: 'that machine cannot be reached',
  ENETUNREACH: 'that network cannot be reached',
  ETIMEDOUT: 'it does not answer',
};

export interface VrpnOptions {
  readonly host: string;
  readonly port: number;
  /** `sent` is by the server's clock, in seconds. */
  onMessage(device: string, message: Message, sent: number): void;
  /** The cookies have been exchanged, so `send` works. */
  onOpen?(): void;
  /** The link has ended, or a try at one has failed. Another try follows. It is not called for `close`. */
  onDown?(cause: string): void;
  /** Something was dropped, and the link goes on. */
  onProblem?(text: string): void;
  /** Milliseconds between checks that the link is alive. 1000 unless given. */
  readonly beat?: number;
}

/** What lasts as long as one socket. */
interface Link {
  readonly socket: Socket;
  readonly senders: Map<string, number>;
  readonly types: Map<string, number>;
  /** Whether each of the server's senders has been pinged. */
  readonly pinged: Map<string, boolean>;
  /** A sender that has answered a ping. */
  answers: string | null;
  isOpen: boolean;
  quietBeats: number;
  sequence: number;
}

/** Connects at once, and again whenever the link ends, until it is closed. Node only. */
export class VrpnConnection {
  readonly #options: VrpnOptions;
  #link: Link | null = null;
  /** The beat while there is a link, and the next try while there is none. */
  #timer: ReturnType<typeof setTimeout> | undefined;
  #retry = FIRST_RETRY;

  constructor(options: VrpnOptions) {
    this.#options = options;
    this.#connect();
  }

  get isOpen(): boolean {
    return this.#link?.isOpen ?? false;
  }

  /** Names the sender and the type first, if they are new to this link. Returns false, and sends nothing, with no link. */
  send(sender: string, type: string, payload: Uint8Array): boolean {
    const link = this.#link;
    if (!link?.isOpen) return false;
    // A force that arrives late is worse than none.
    if (link.socket.writableLength > MOST_UNSENT_BYTES) {
      this.#drop(link, 'the server takes nothing that it is sent');
      return false;
    }
    const write = (from: number, kind: number, bytes: Uint8Array): void => {
      link.socket.write(writeFrame(from, kind, bytes, Date.now() / 1000, link.sequence++));
    };
    const idOf = (ids: Map<string, number>, name: string, naming: number): number => {
      if (!ids.has(name)) {
        write(ids.size, naming, writeName(name));
        ids.set(name, ids.size);
      }
      return ids.get(name) as number;
    };
    write(idOf(link.senders, sender, NAMES_SENDER), idOf(link.types, type, NAMES_TYPE), payload);
    return true;
  }

  /** What has been sent still goes out. No callback is called after this. */
  close(): Promise<void> {
    const socket = this.#link?.socket;
    const wasOpen = this.isOpen;
    this.#link = null;
    clearTimeout(this.#timer);
    if (!socket) return Promise.resolve();
    return new Promise((resolve) => {
      const timer = setTimeout(() => socket.destroy(), wasOpen ? CLOSING : 0);
      socket.once('close', () => {
        clearTimeout(timer);
        resolve();
      });
      socket.end();
    });
  }

  #connect(): void {
    const { host, port, onOpen, onMessage, onProblem, beat = 1000 } = this.#options;
    const { connect } = process.getBuiltinModule('node:net');
    const socket = connect({ host, port, noDelay: true, keepAlive: true, keepAliveInitialDelay: PATIENCE * 1000 });
    const link: Link = {
      socket,
      senders: new Map(),
      types: new Map(),
      pinged: new Map(),
      answers: null,
      isOpen: false,
      quietBeats: 0,
      sequence: 0,
    };
    const decoder = createDecoder({
      greeted() {
        link.isOpen = true;
        onOpen?.();
      },
      named(device) {
        if (device !== CONTROL && !link.pinged.has(device) && link.pinged.size < MOST_PINGED)
          link.pinged.set(device, false);
      },
      message: (device, message, sent) => {
        if (message.kind === 'pong') link.answers ??= device;
        else if (this.#link === link) onMessage(device, message, sent);
      },
      problem: (text) => this.#link === link && onProblem?.(text),
    });
    this.#link = link;
    this.#timer = setInterval(() => this.#beat(link), beat);
    socket.write(cookie());
    socket.on('data', (chunk: Uint8Array) => {
      if (this.#link !== link) return;
      link.quietBeats = 0;
      try {
        decoder.push(chunk);
      } catch (error) {
        if (!(error instanceof ProtocolError)) throw error;
        this.#drop(link, error.message);
      }
    });
    socket.on('error', ({ code = '', message }: NodeJS.ErrnoException) =>
      this.#drop(link, CAUSES[code] ?? (message || code)),
    );
    socket.on('end', () => this.#drop(link, CAUSES.ECONNRESET));
  }

  /** Beats are counted, not timed, so that a stall of this process is not taken for one of the server. */
  #beat(link: Link): void {
    const isOverdue = ++link.quietBeats > PATIENCE;
    if (!link.isOpen) {
      if (isOverdue) this.#drop(link, link.socket.connecting ? CAUSES.ETIMEDOUT : 'it sent no VRPN greeting');
      return;
    }
    this.#retry = FIRST_RETRY;
    // Not every server answers pings, so only one that has done so is held to it.
    if (link.answers === null) {
      for (const [device, isPinged] of link.pinged) {
        if (!isPinged) this.send(device, PING, new Uint8Array());
        link.pinged.set(device, true);
      }
    } else if (isOverdue) this.#drop(link, 'it has stopped answering pings');
    else if (link.quietBeats > 1) this.send(link.answers, PING, new Uint8Array());
  }

  #drop(link: Link, cause: string): void {
    if (this.#link !== link) return;
    this.#link = null;
    // After a polite close, VRPN's server cannot have its port again for a minute.
    if (link.socket.writable && !link.socket.connecting) link.socket.resetAndDestroy();
    else link.socket.destroy();
    clearInterval(this.#timer);
    this.#timer = setTimeout(() => this.#connect(), this.#retry);
    this.#retry = Math.min(2 * this.#retry, LAST_RETRY);
    this.#options.onDown?.(cause);
  }
}
