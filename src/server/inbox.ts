// Checks the form of what clients send.
import { messageOf } from '../core/errors.ts';
import { type Field, field } from '../core/fields.ts';
import type { Hello, Place, Request, SentEvent } from '../net/messages.ts';
import { bodyOf, MOST_REFRESHED, malformed } from '../net/wire.ts';
import { ASSET_LIST, checkPatch } from './permissions.ts';

const LONGEST_TEXT = 2000;

const anything: Field<unknown> = { kind: 'any', default: null, parse: (input) => input };
const text = field.string();
const count = field.number({ min: 0, max: Number.MAX_SAFE_INTEGER, integer: true });
const HELLO = field.record({ protocol: count, key: text, token: text, session: text, previous: text, name: text });
const REQUEST = field.record({
  n: count,
  done: count,
  command: field.optional(text),
  step: text,
  value: anything,
  assets: ASSET_LIST,
});
const INTENT = field.record({ name: text, node: text, value: anything });
const PLACE = field.record({ sector: field.optional(text), scale: field.number({ default: 1, min: 1e-6, max: 1e6 }) });

function read<Value>(form: Field<Value, never>, bytes: Uint8Array): Value {
  const body = bodyOf(bytes);
  try {
    return form.parse(body as never, 'it');
  } catch (error) {
    throw malformed(messageOf(error).slice(0, 200));
  }
}

export function protocolOf(bytes: Uint8Array): unknown {
  return bodyOf<{ protocol?: unknown } | null>(bytes)?.protocol;
}

export function readHello(bytes: Uint8Array): Hello {
  const hello = read(HELLO, bytes);
  if (bytes.length > LONGEST_TEXT + 1000 || !/^\w{1,32}$/.test(hello.session))
    throw malformed('its greeting does not fit');
  return hello;
}

export function readRequest(bytes: Uint8Array): Request {
  const { command, value, ...rest } = read(REQUEST, bytes);
  return { ...rest, command: command ?? undefined, value: command === null ? checkPatch(value) : value } as Request;
}

export const readIntent = (bytes: Uint8Array): SentEvent => read(INTENT, bytes);
export const readPlace = (bytes: Uint8Array): Place => read(PLACE, bytes);
export const readPing = (bytes: Uint8Array): number => read(field.number(), bytes);

export function readRefresh(bytes: Uint8Array): readonly string[] {
  const ids = read(field.list(text), bytes);
  if (ids.length > MOST_REFRESHED) throw malformed(`it asks for over ${MOST_REFRESHED} nodes`);
  return ids;
}
