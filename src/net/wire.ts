// What client and server say to each other. docs/protocol.md describes each message.
import { decode, encode } from 'cborg';
import * as tags from 'cborg/taglib';
import { CycloramaError, messageOf } from '../core/errors.ts';

/** Raise it with any change to a message. */
export const PROTOCOL = 1;

/** The first byte of a message. `Hello` and `Bye` keep their form in every version, so that a mismatch can be told. */
export const Op = {
  Hello: 1,
  Bye: 2,
  Welcome: 3,
  Beat: 5,
  Ping: 6,
  Pong: 7,
  Pose: 8,
  Poses: 9,
  Seen: 10,
  Place: 11,
  Correct: 12,
  Update: 13,
  Refresh: 14,
  Request: 15,
  Answers: 16,
  Intent: 17,
  Voice: 18,
} as const;

/** Updates a second, in both directions. */
export const RATE = 20;
/** Of a message from a client, in bytes. */
export const LARGEST_MESSAGE = 2 ** 20;
export const LARGEST_VOICE = 1500;
/** Requests that a client may have unanswered, and nodes that it may ask to have again at once. */
export const MOST_REQUESTS = 64;
export const MOST_REFRESHED = 1000;
/** A client sends `Seen` for each so many `Poses`. */
export const POSES_A_SEEN = 10;

/** One end of an ordered, reliable connection. */
export interface Link {
  send(message: Uint8Array): void;
  /** As `send`, for bytes that are overwritten as soon as it returns. Without it, `send` gets a copy. */
  sendBorrowed?(message: Uint8Array): void;
  close(): void;
  /** Bytes that wait to be sent. */
  readonly buffered: number;
}

/** What is told of the other end's doings. */
export interface Listener {
  receive(message: Uint8Array): void;
  closed(): void;
}

/** Why a connection ends. With `final`, trying again would end the same way. */
export interface Farewell {
  code: string;
  message: string;
  final: boolean;
}

const ENCODING = {
  mapSorter: undefined,
  ignoreUndefinedProperties: true,
  typeEncoders: {
    number: tags.negativeZeroEncoder,
    Uint8ClampedArray: tags.uint8ClampedArrayEncoder,
    Int8Array: tags.int8ArrayEncoder,
    Uint16Array: tags.uint16ArrayEncoder,
    Int16Array: tags.int16ArrayEncoder,
    Uint32Array: tags.uint32ArrayEncoder,
    Int32Array: tags.int32ArrayEncoder,
    Float32Array: tags.float32ArrayEncoder,
    Float64Array: tags.float64ArrayEncoder,
  },
};
const DECODING = {
  allowBigInt: false,
  tags: {
    [tags.TAG_UINT8_CLAMPED_ARRAY]: tags.uint8ClampedArrayDecoder,
    [tags.TAG_INT8_ARRAY]: tags.int8ArrayDecoder,
    [tags.TAG_UINT16_ARRAY_LE]: tags.uint16ArrayDecoder,
    [tags.TAG_INT16_ARRAY_LE]: tags.int16ArrayDecoder,
    [tags.TAG_UINT32_ARRAY_LE]: tags.uint32ArrayDecoder,
    [tags.TAG_INT32_ARRAY_LE]: tags.int32ArrayDecoder,
    [tags.TAG_FLOAT32_ARRAY_LE]: tags.float32ArrayDecoder,
    [tags.TAG_FLOAT64_ARRAY_LE]: tags.float64ArrayDecoder,
  },
};

/** As CBOR. */
export function toBytes(value: unknown): Uint8Array {
  return encode(value, ENCODING);
}

export function fromBytes<T>(bytes: Uint8Array): T {
  return decode(bytes, DECODING);
}

export function message(op: number, body?: unknown): Uint8Array {
  const bytes = body === undefined ? [] : toBytes(body);
  const whole = new Uint8Array(1 + bytes.length);
  whole[0] = op;
  whole.set(bytes, 1);
  return whole;
}

export function malformed(problem: string): CycloramaError {
  return new CycloramaError('bad-message', `a message is malformed: ${problem}`, { remedy: 'Reload the page.' });
}

export function bodyOf<T>(whole: Uint8Array): T {
  try {
    return fromBytes(whole.subarray(1));
  } catch (error) {
    throw malformed(messageOf(error));
  }
}

export const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
