import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type ServerOptions, WebSocket, WebSocketServer } from 'ws';
import type { Role } from '../net/components.ts';
import { type Farewell, LARGEST_MESSAGE, message, Op } from '../net/wire.ts';
import { final } from './door.ts';
import type { Room } from './room.ts';

/** The most connections that have not yet shown a valid key. Past it, the oldest from the busiest address goes. */
export const MOST_STRANGERS = 256;
/** In milliseconds: how long the other end has to answer a close. */
const PARTING = 2000;
const TOO_BIG = 1009;
/** A whole, binary, unmasked frame whose length is in the next two bytes, and the lengths that it is for: RFC 6455, 5.2. */
const [FRAME_START, SHORTEST_FRAMED, LONGEST_FRAMED] = [0x827e_0000, 126, 65_535];

const TOO_LARGE = final('too-large', `a message has over ${LARGEST_MESSAGE} bytes`);
const NOT_BINARY = final('bad-message', 'a message is malformed: it is text');
const BUSY: Farewell = { code: 'busy', message: 'too many are coming in at once', final: false };

/** `ws` closes a socket whose message is too large before it tells of that, so this is the last moment to say why. */
class Socket extends WebSocket {
  onTooLarge: (() => void) | undefined;

  override close(code?: number, reason?: string | Buffer): void {
    if (code === TOO_BIG && this.readyState === WebSocket.OPEN) this.onTooLarge?.();
    super.close(code, reason);
  }
}

/** Joins WebSockets to rooms. */
export class Sockets {
  // Poses do not compress, and deflating for each client would cost more than all the rest.
  readonly #server = new WebSocketServer({
    noServer: true,
    WebSocket: Socket,
    maxPayload: LARGEST_MESSAGE,
    perMessageDeflate: false,
    closeTimeout: PARTING,
  } as ServerOptions<typeof Socket>);
  /** Oldest first. */
  readonly #strangers = new Map<Socket, { address: string | undefined; drop(why: Farewell): void }>();
  #frame = Buffer.allocUnsafeSlow(4 + LONGEST_FRAMED);
  readonly #onDrop: (room: Room, why: Farewell) => void;

  constructor(onDrop: (room: Room, why: Farewell) => void) {
    this.#onDrop = onDrop;
  }

  upgrade(
    request: IncomingMessage,
    stream: Duplex,
    head: Buffer,
    room: Room,
    admit: (key: string) => Role | null,
  ): void {
    this.#server.handleUpgrade(request, stream, head, (socket) => {
      const link = {
        send: (bytes: Uint8Array) => socket.send(bytes),
        sendBorrowed: (bytes: Uint8Array) => this.#sendBorrowed(socket, stream, bytes),
        close: () => socket.close(),
        get buffered() {
          return socket.bufferedAmount;
        },
      };
      const listener = room.accept(link, (key) => {
        const role = admit(key);
        if (role) this.#strangers.delete(socket);
        return role;
      });
      const drop = (why: Farewell): void => {
        if (socket.readyState !== WebSocket.OPEN) return;
        this.#onDrop(room, why);
        socket.send(message(Op.Bye, why));
        listener.closed();
      };
      socket.onTooLarge = () => {
        socket.onTooLarge = undefined;
        drop(TOO_LARGE);
      };
      socket.on('message', (bytes, isBinary) => (isBinary ? listener.receive(bytes as Buffer) : drop(NOT_BINARY)));
      socket.on('error', () => listener.closed());
      socket.on('close', () => {
        this.#strangers.delete(socket);
        listener.closed();
      });
      this.#strangers.set(socket, { address: request.socket.remoteAddress, drop });
      if (this.#strangers.size > MOST_STRANGERS) this.#evict();
    });
  }

  /**
   * Poses are most of a server's work, so they go out as one write from one buffer. That is used again if the system has
   * taken all of it at once, which it never does under TLS.
   */
  #sendBorrowed(socket: Socket, stream: Duplex, bytes: Uint8Array): void {
    const { length } = bytes;
    const isIdle = socket.readyState === WebSocket.OPEN && stream.writableLength === 0 && !('encrypted' in stream);
    if (!isIdle || length < SHORTEST_FRAMED || length > LONGEST_FRAMED) return void socket.send(Buffer.from(bytes));
    const frame = this.#frame;
    frame.writeUInt32BE(FRAME_START + length);
    frame.set(bytes, 4);
    stream.write(frame.subarray(0, 4 + length));
    if (stream.writableLength > 0) this.#frame = Buffer.allocUnsafeSlow(frame.length);
  }

  #evict(): void {
    const counts = new Map<string | undefined, number>();
    for (const { address } of this.#strangers.values()) counts.set(address, (counts.get(address) ?? 0) + 1);
    const most = Math.max(...counts.values());
    for (const [socket, { address, drop }] of this.#strangers) {
      if (counts.get(address) !== most) continue;
      this.#strangers.delete(socket);
      drop(BUSY);
      socket.terminate();
      return;
    }
  }

  /** Call it once the rooms have said goodbye. It waits for that to have gone out. */
  close(): Promise<void> {
    for (const socket of this.#server.clients) socket.close();
    return new Promise((resolve) => this.#server.close(() => resolve()));
  }
}
