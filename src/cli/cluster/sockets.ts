import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import { messageOf } from '../../core/errors.ts';
import { type Hello, LARGEST_DEEDS } from '../../display/cluster/protocol.ts';
import { bodyOf, type Farewell, type Link, malformed, message, Op } from '../../net/wire.ts';
import type { Leader } from './leader.ts';
import type { Post } from './post.ts';

/** Connections beside one for each window. */
const MOST_PREVIEWS = 16;
/** Messages in a second. A page sends a few a frame, and one for each key. */
const MOST_MESSAGES = 5000;
/** In milliseconds: how long a connection has to say what it is, and to answer a close. */
const [GREETING, PARTING] = [20_000, 1000];

/** Joins WebSockets to a leader. */
export class Sockets {
  readonly #server = new WebSocketServer({ noServer: true, maxPayload: LARGEST_DEEDS, perMessageDeflate: false });
  readonly #leader: Leader;

  constructor(leader: Leader) {
    this.#leader = leader;
  }

  /** Returns a status if it is refused. */
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): number | undefined {
    if (this.#server.clients.size >= 2 * this.#leader.layout.windows.length + MOST_PREVIEWS) return 503;
    this.#server.handleUpgrade(request, stream, head, (socket) => this.#serve(socket));
  }

  #serve(socket: WebSocket): void {
    const leader = this.#leader;
    const link: Link = {
      send: (bytes) => socket.send(bytes),
      close() {
        socket.close();
        setTimeout(() => socket.terminate(), PARTING).unref();
      },
      get buffered() {
        return socket.bufferedAmount;
      },
    };
    const greeting = setTimeout(link.close, GREETING).unref();
    let post: Post | undefined;
    let second = { start: 0, count: 0 };
    const drop = (why: Farewell): void => {
      if (post) leader.dismiss(post, why);
      else {
        link.send(message(Op.Bye, why));
        link.close();
      }
    };
    const greet = (bytes: Uint8Array): void => {
      if (bytes[0] !== Op.Hello) throw malformed('it does not start with a greeting');
      const { window } = bodyOf<Hello>(bytes);
      const known = leader.layout.windows.map(({ name }) => name);
      clearTimeout(greeting);
      if (window === null || known.includes(window)) post = leader.admit(link, window);
      else
        drop({
          code: 'no-window',
          message: `There is no such window. This display has ${known.join(', ')}.`,
          final: true,
        });
    };
    socket.on('message', (bytes: Buffer) => {
      if (socket.readyState !== socket.OPEN) return;
      const now = performance.now();
      if (now - second.start > 1000) second = { start: now, count: 0 };
      if (++second.count > MOST_MESSAGES)
        return drop({ code: 'too-fast', message: `it sends over ${MOST_MESSAGES} messages a second`, final: false });
      try {
        if (post) leader.hear(post, bytes);
        else greet(bytes);
      } catch (error) {
        drop({ code: 'bad-message', message: messageOf(error), final: false });
      }
    });
    socket.on('error', () => post && leader.dismiss(post));
    socket.on('close', () => post && leader.dismiss(post));
  }

  close(): void {
    for (const socket of this.#server.clients) socket.terminate();
    this.#server.close();
  }
}
