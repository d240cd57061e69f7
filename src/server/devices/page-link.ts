import type { WebSocket } from 'ws';
import { messageOf } from '../../core/errors.ts';
import { Outbox } from '../../devices/bridge/outbox.ts';
import {
  BRIDGE_PROTOCOL,
  type BridgeHello,
  type BridgeWelcome,
  type LoopWord,
  Word,
} from '../../devices/bridge/protocol.ts';
import type { Report } from '../../devices/reports.ts';
import type { DeviceSource } from '../../devices/source.ts';
import { bodyOf, malformed, message, Op } from '../../net/wire.ts';
import type { LoopTunnel, LoopUser } from './loop-tunnel.ts';

/** Reports that may wait for a page. Past it the page is dropped, and told how things stand when it is back. */
export const MOST_WAITING = 50_000;
/** Bytes that a page may leave unread. */
const MOST_UNREAD = 64 * 2 ** 20;
/** Beats with no answer, after which a page is gone. Its browser answers even while it is busy or hidden. */
const MOST_MISSED = 5;

export interface Terms {
  readonly isNear: boolean;
  /** Why a page with that key may not come in, if it may not. */
  refusal(key: string): { code: string; message: string; final: boolean } | undefined;
}

/** The bridge's end of one page's socket. */
export class PageLink implements LoopUser {
  readonly isNear: boolean;
  readonly #socket: WebSocket;
  readonly #source: DeviceSource;
  readonly #loop: LoopTunnel;
  readonly #terms: Terms;
  readonly #outbox = new Outbox();
  #stopListening: (() => void) | undefined;
  /** Whether a batch is about to go, or has not been taken yet. */
  #isSending = false;
  #missed = 0;

  constructor(socket: WebSocket, source: DeviceSource, loop: LoopTunnel, terms: Terms) {
    [this.#socket, this.#source, this.#loop, this.#terms, this.isNear] = [socket, source, loop, terms, terms.isNear];
    socket.on('message', (bytes: Buffer) => {
      try {
        // A Buffer's slices share its memory, and those of a plain array do not.
        if (socket.readyState === socket.OPEN) this.#hear(new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length));
      } catch (error) {
        this.drop('bad-message', messageOf(error), true);
      }
    });
    socket.on('pong', () => {
      if (this.isWelcomed) this.#missed = 0;
    });
    socket.on('error', () => this.#end());
    socket.on('close', () => this.#end());
  }

  get isWelcomed(): boolean {
    return this.#stopListening !== undefined;
  }

  send(word: number, body?: unknown): void {
    if (this.#socket.bufferedAmount > MOST_UNREAD) this.terminate();
    else this.#socket.send(message(word, body));
  }

  #hear(bytes: Uint8Array): void {
    const [word] = bytes;
    if (word === Op.Bye) this.terminate();
    else if (!this.isWelcomed) this.#greet(bytes);
    else if (word === Word.Taken) this.#flush();
    else if (word === Word.OpenLoop) this.#loop.open(this, Number(bodyOf<LoopWord>(bytes)[0]));
    else if (word === Word.Loop) this.#loop.pass(this, ...(bodyOf(bytes) as [number, unknown]));
    else if (word === Word.EndLoop) this.#loop.close(this, bodyOf<LoopWord>(bytes)[0]);
    else throw malformed(`${word} is not a page's message`);
  }

  #greet(bytes: Uint8Array): void {
    if (bytes[0] !== Op.Hello) throw malformed('it does not start with a greeting');
    const { protocol, key } = bodyOf<BridgeHello>(bytes);
    if (protocol !== BRIDGE_PROTOCOL)
      return void this.drop('protocol', `it speaks version ${BRIDGE_PROTOCOL}, and the page ${Number(protocol)}`, true);
    const refusal = this.#terms.refusal(String(key));
    if (refusal) return void this.drop(refusal.code, refusal.message, refusal.final);
    const source = this.#source;
    this.send(Op.Welcome, { roles: source.roles, hasLoop: source.openLoop !== undefined } satisfies BridgeWelcome);
    this.#stopListening = source.listen((report) => this.#post(report));
  }

  #post(report: Report): void {
    this.#outbox.add(report);
    if (this.#outbox.size > MOST_WAITING)
      this.drop('too-slow', `over ${MOST_WAITING} reports wait for the page`, false);
    if (this.#isSending) return;
    this.#isSending = true;
    // The reports of one datagram go together.
    queueMicrotask(() => this.#flush());
  }

  #flush(): void {
    this.#isSending = this.#outbox.size > 0;
    if (this.#isSending) this.send(Word.Reports, this.#outbox.take());
  }

  beat(): void {
    if (++this.#missed > MOST_MISSED) return void this.terminate();
    this.#socket.ping();
    this.send(Op.Beat);
  }

  drop(code: string, text: string, final: boolean): void {
    this.send(Op.Bye, { code, message: text, final });
    this.#socket.close();
    this.#end();
  }

  terminate(): void {
    this.#socket.terminate();
    this.#end();
  }

  #end(): void {
    this.#loop.close(this);
    this.#stopListening?.();
    this.#stopListening = undefined;
  }
}
