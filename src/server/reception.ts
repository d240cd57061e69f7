import { CycloramaError, messageOf } from '../core/errors.ts';
import type { Role } from '../net/components.ts';
import type { Request, SentEvent, Times } from '../net/messages.ts';
import {
  type Farewell,
  LARGEST_VOICE,
  type Link,
  type Listener,
  MOST_REQUESTS,
  malformed,
  message,
  Op,
  POSES_A_SEEN,
  PROTOCOL,
} from '../net/wire.ts';
import { final } from './door.ts';
import { protocolOf, readHello, readIntent, readPing, readPlace, readRefresh, readRequest } from './inbox.ts';
import { Peer } from './peer.ts';
import type { Seat } from './seat.ts';

/** In milliseconds. */
export const BEAT = 2000;
/** The beats for which a client may be silent, before it has said hello and after. */
const [GREETING, SILENCE] = [5, 10];
/** A client with more bytes waiting is dropped. It gets the present state when it comes back. */
const LONGEST_QUEUE = 16 * 2 ** 20;
/** Asking for so many nodes again counts as one message more. */
const REFRESHED_A_MESSAGE = 20;

/** Where each kind of message goes. */
interface Desks {
  pose(seat: Seat, bytes: Uint8Array): void;
  voice(seat: Seat, packet: Uint8Array): void;
  request(peer: Peer, request: Request): void;
  intent(peer: Peer, intent: SentEvent): void;
  clocks(): Times;
  dropped(peer: Peer, why: Farewell): void;
}

/** A room's connections. It reads their messages, and drops whichever misbehaves. */
export class Reception {
  readonly peers = new Set<Peer>();
  readonly #desks: Desks;
  readonly #counters: { bytesIn: number; bytesOut: number; messagesIn: number };

  constructor(counters: { bytesIn: number; bytesOut: number; messagesIn: number }, desks: Desks) {
    this.#counters = counters;
    this.#desks = desks;
  }

  accept(link: Link, admit: (key: string) => Role | null): Listener {
    const peer = new Peer(link, admit, this.#counters);
    this.peers.add(peer);
    return {
      closed: () => peer.close(),
      receive: (bytes) => {
        try {
          if (!peer.closed) this.#receive(peer, bytes);
        } catch (error) {
          const { code, problem } = error instanceof CycloramaError ? error : malformed(messageOf(error));
          this.drop(peer, final(code, problem));
        }
      },
    };
  }

  drop(peer: Peer, why: Farewell): void {
    this.#desks.dropped(peer, why);
    peer.close(why);
  }

  #receive(peer: Peer, bytes: Uint8Array): void {
    peer.charge(bytes.length);
    this.#counters.bytesIn += bytes.length;
    this.#counters.messagesIn++;
    if (bytes[0] === Op.Bye) {
      peer.hasLeft = true;
      peer.close();
    } else if (peer.seat) this.#hear(peer, peer.seat, bytes);
    else if (bytes[0] !== Op.Hello || peer.hello) throw malformed('it came before the welcome');
    else if (protocolOf(bytes) === PROTOCOL) peer.hello = readHello(bytes);
    else {
      const problem = `this client speaks protocol ${Number(protocolOf(bytes))}, and the server ${PROTOCOL}`;
      this.drop(peer, final('protocol', problem));
    }
  }

  #hear(peer: Peer, seat: Seat, bytes: Uint8Array): void {
    const desks = this.#desks;
    switch (bytes[0]) {
      case Op.Pose:
        desks.pose(seat, bytes);
        break;
      case Op.Seen:
        peer.unseen = Math.max(0, peer.unseen - POSES_A_SEEN);
        break;
      case Op.Voice:
        if (bytes.length <= 3 || bytes.length > 3 + LARGEST_VOICE) throw malformed('a packet of voice does not fit');
        desks.voice(seat, bytes.subarray(1));
        break;
      case Op.Ping:
        peer.send(message(Op.Pong, { ...desks.clocks(), asked: readPing(bytes) }));
        break;
      case Op.Place:
        seat.hearPlace(readPlace(bytes));
        break;
      case Op.Intent:
        desks.intent(peer, readIntent(bytes));
        break;
      case Op.Refresh: {
        const ids = readRefresh(bytes);
        peer.charge(0, ids.length / REFRESHED_A_MESSAGE);
        for (const id of ids) peer.wanted.add(id);
        break;
      }
      case Op.Request:
        if (++peer.unanswered > MOST_REQUESTS) throw malformed(`over ${MOST_REQUESTS} requests are unanswered`);
        desks.request(peer, readRequest(bytes));
        break;
      default:
        throw malformed(`there is no message ${bytes[0]}`);
    }
  }

  /** Has each client answer. Silence is counted in beats, so that a server that was busy does not blame its clients. */
  beat(): void {
    for (const peer of this.peers) {
      peer.silentBeats = performance.now() - peer.heard < BEAT ? 0 : peer.silentBeats + 1;
      if (peer.closed) this.peers.delete(peer);
      else if (peer.silentBeats >= (peer.hello ? SILENCE : GREETING))
        this.drop(peer, { code: 'silent', message: 'nothing has been heard from you', final: false });
      else if (peer.link.buffered > LONGEST_QUEUE + peer.allowance)
        this.drop(peer, { code: 'too-slow', message: 'you have fallen too far behind', final: false });
      else if (peer.seat) peer.send(message(Op.Beat));
    }
  }

  /** Has everyone ask the time. It may come at every tick, so silence after it is not held against them. */
  nudge(): void {
    for (const peer of this.peers) if (peer.seat && !peer.isCongested) peer.send(message(Op.Beat));
  }
}
