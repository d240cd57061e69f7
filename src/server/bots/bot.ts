import { randomBytes } from 'node:crypto';
import { WebSocket } from 'ws';
import type { Vec3 } from '../../core/math.ts';
import type { Correct, Hello, Welcome } from '../../net/messages.ts';
import { PERSON, PERSON_BYTES, POSE_HEADER, writePerson } from '../../net/poses.ts';
import { bodyOf, type Farewell, message, Op, POSES_A_SEEN, PROTOCOL, viewOf } from '../../net/wire.ts';
import { stroll } from './stroll.ts';

export interface BotOptions {
  /** Of a room's socket, on this machine. */
  url: string;
  key: string;
  name: string;
  /** The spot on the floor that it walks around. */
  home: Vec3;
  /** Gives it its own pace and direction. */
  index: number;
  onMessage?(bytes: Uint8Array): void;
}

const person = new Float64Array(PERSON);

/** A client with no engine. It sends its poses, and reads only as much as keeps the server sending. */
export class Bot {
  /** Resolves once it is in the room. */
  readonly joined: Promise<void>;
  /** Resolves when its connection has closed, with the server's reason. */
  readonly gone: Promise<Farewell | undefined>;
  readonly #options: BotOptions;
  readonly #socket: WebSocket;
  readonly #bytes = new Uint8Array(POSE_HEADER + PERSON_BYTES).fill(Op.Pose, 0, 1);
  readonly #view = viewOf(this.#bytes);
  #room: { anchor: Vec3; ahead: number } | undefined;
  #home: Vec3;
  #packets = 0;
  #farewell: Farewell | undefined;

  constructor(options: BotOptions) {
    const { url, key, name } = options;
    // The server is this very program, whose certificate need not name its loopback address.
    const socket = new WebSocket(url, { perMessageDeflate: false, rejectUnauthorized: false });
    [this.#options, this.#socket, this.#home] = [options, socket, options.home];
    const hello = { protocol: PROTOCOL, key, name, token: '', previous: '', session: randomBytes(4).toString('hex') };
    socket.on('open', () => socket.send(message(Op.Hello, hello satisfies Hello)));
    socket.on('error', () => {});
    this.gone = new Promise((resolve) => socket.on('close', () => resolve(this.#farewell)));
    this.joined = new Promise((resolve) => socket.on('message', (bytes: Buffer) => this.#receive(bytes, resolve)));
  }

  #receive(bytes: Uint8Array, onWelcome: () => void): void {
    this.#options.onMessage?.(bytes);
    const [op] = bytes;
    if (op === Op.Poses && ++this.#packets % POSES_A_SEEN === 0) this.#socket.send(message(Op.Seen));
    else if (op === Op.Bye) this.#farewell = bodyOf(bytes);
    else if (op === Op.Welcome) {
      const now = performance.now();
      const { anchor, wall, epoch } = bodyOf<Welcome>(bytes);
      this.#room = { anchor, ahead: wall - now };
      this.#bytes[1] = epoch;
      onWelcome();
    } else if (op === Op.Correct) {
      const { epoch, position } = bodyOf<Correct>(bytes);
      stroll(this.#options.index, [0, 0, 0], performance.now() / 1000, person);
      this.#home = [position[0] - person[0], position[1] - person[1], position[2] - person[2]];
      this.#bytes[1] = epoch;
    }
  }

  /** Sends its pose at `now`, by `performance.now`. */
  step(now: number): void {
    if (!this.#room || this.#socket.readyState !== WebSocket.OPEN || this.#socket.bufferedAmount > 0) return;
    stroll(this.#options.index, this.#home, now / 1000, person);
    writePerson(person, this.#room.anchor, now + this.#room.ahead, this.#view, POSE_HEADER);
    this.#socket.send(this.#bytes);
  }

  leave(): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(message(Op.Bye));
    this.#socket.close();
  }
}
