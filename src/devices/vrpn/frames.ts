// VRPN's framing over TCP: a cookie from each side, then frames. All numbers are big-endian.
export const VERSION = '07.38';
const MAGIC = 'vrpn: ver. ';
const COOKIE_BYTES = 24;
const HEADER_BYTES = 24;
/** VRPN's own buffer. */
const LONGEST_FRAME = 64_000;
/** A frame that is too long to read is passed over. Past this, its length is more likely wrong than true. */
const LONGEST_SKIPPED = 2 ** 20;

/** The types of frame that give an id its name. The id is in the place of the sender. */
export const NAMES_SENDER = -1;
export const NAMES_TYPE = -2;

export interface Frame {
  readonly sender: number;
  readonly type: number;
  /** By the sender's clock, in seconds. */
  readonly sent: number;
  /** Valid only during the call. */
  readonly payload: DataView;
}

/** The other side does not speak the protocol, so nothing more of it can be read. */
export class ProtocolError extends Error {}

export function cookie(): Uint8Array {
  return new TextEncoder().encode(`${MAGIC}${VERSION}  0`.padEnd(COOKIE_BYTES, '\0'));
}

/** Takes as much of a cookie as has come, so that a short greeting of some other server is named too. */
function checkCookie(bytes: Uint8Array): void {
  const text = String.fromCharCode(...bytes).replace(/[^ -~]/g, '.');
  if (!MAGIC.startsWith(text.slice(0, MAGIC.length))) {
    throw new ProtocolError(`it is not a VRPN server: it began with "${text}"`);
  }
  const version = text.slice(MAGIC.length, MAGIC.length + VERSION.length);
  if (bytes.length === COOKIE_BYTES && !version.startsWith(VERSION.slice(0, 3))) {
    throw new ProtocolError(
      `it speaks VRPN protocol version ${version}, and Cyclorama speaks ${VERSION}: the numbers before the dot must match`,
    );
  }
}

function padded(length: number): number {
  return Math.ceil(length / 8) * 8;
}

/** `time` is in seconds since 1970. */
export function writeFrame(sender: number, type: number, payload: Uint8Array, time: number, sequence = 0): Uint8Array {
  const bytes = new Uint8Array(padded(HEADER_BYTES + payload.length));
  const view = new DataView(bytes.buffer);
  view.setUint32(0, HEADER_BYTES + payload.length);
  view.setUint32(4, time);
  view.setUint32(8, (time % 1) * 1e6);
  view.setInt32(12, sender);
  view.setInt32(16, type);
  view.setUint32(20, sequence);
  bytes.set(payload, HEADER_BYTES);
  return bytes;
}

/** The payload of a frame that names an id. */
export function writeName(name: string): Uint8Array {
  const bytes = new TextEncoder().encode(`\0\0\0\0${name}\0`);
  new DataView(bytes.buffer).setInt32(0, bytes.length - 4);
  return bytes;
}

export interface FrameListener {
  /** The cookie has come, and is good. */
  greeted(): void;
  frame(frame: Frame): void;
  skipped(length: number): void;
}

/** Cuts one direction of a link into frames, however its bytes arrive. It holds at most one frame. */
export class FrameReader {
  readonly #listener: FrameListener;
  readonly #bytes = new Uint8Array(LONGEST_FRAME);
  readonly #view = new DataView(this.#bytes.buffer);
  #part: 'cookie' | 'header' | 'payload' | 'skipped' = 'cookie';
  #held = 0;
  #wanted = COOKIE_BYTES;

  constructor(listener: FrameListener) {
    this.#listener = listener;
  }

  /** Throws a `ProtocolError`, after which the reader is of no more use. */
  push(chunk: Uint8Array): void {
    for (let at = 0; at < chunk.length; ) {
      const count = Math.min(this.#wanted - this.#held, chunk.length - at);
      if (this.#part !== 'skipped') this.#bytes.set(chunk.subarray(at, at + count), this.#held);
      at += count;
      this.#held += count;
      if (this.#part === 'cookie') checkCookie(this.#bytes.subarray(0, this.#held));
      while (this.#held === this.#wanted) this.#finishPart();
    }
  }

  #finishPart(): void {
    const view = this.#view;
    const part = this.#part;
    const length = view.getUint32(0);
    if (part === 'header') {
      if (length < HEADER_BYTES || length > LONGEST_SKIPPED) {
        throw new ProtocolError(
          `it sent a frame of ${length} bytes, where VRPN allows ${HEADER_BYTES} to ${LONGEST_FRAME}`,
        );
      }
      this.#part = length > LONGEST_FRAME ? 'skipped' : 'payload';
      this.#wanted = padded(length);
      return;
    }
    this.#part = 'header';
    this.#held = 0;
    this.#wanted = HEADER_BYTES;
    if (part === 'cookie') this.#listener.greeted();
    else if (part === 'skipped') this.#listener.skipped(length);
    else {
      this.#listener.frame({
        sender: view.getInt32(12),
        type: view.getInt32(16),
        sent: view.getUint32(4) + view.getUint32(8) / 1e6,
        payload: new DataView(view.buffer, HEADER_BYTES, length - HEADER_BYTES),
      });
    }
  }
}
