// What a VRPN server says, from its bytes.
import type { Quat, Vec3 } from '../../core/math.ts';
import { type Frame, FrameReader, NAMES_SENDER, NAMES_TYPE } from './frames.ts';

/** VRPN's own limit on senders, and on types. */
const MOST_NAMES = 2000;
const LONGEST_NAME = 200;
const MOST_SENSORS = 65_536;
/** Of buttons or channels on one device. VRPN's own devices have at most 256 and 128. */
const MOST_CONTROLS = 1024;

const UTF8 = new TextDecoder();

export type Message =
  | { readonly kind: 'pose'; readonly sensor: number; readonly position: Vec3; readonly rotation: Quat }
  /** A pose with a NaN in it, which some servers send for what they do not see. */
  | { readonly kind: 'unseen'; readonly sensor: number }
  | { readonly kind: 'button'; readonly button: number; readonly pressed: boolean }
  | { readonly kind: 'buttons'; readonly pressed: readonly boolean[] }
  | { readonly kind: 'analog'; readonly channels: readonly number[] }
  | { readonly kind: 'force'; readonly force: Vec3 }
  | { readonly kind: 'force-error'; readonly code: number }
  | { readonly kind: 'pong' };

export interface MessageListener {
  greeted?(): void;
  /** The server has named a sender, which may never report. */
  named?(device: string): void;
  message(device: string, message: Message, sent: number): void;
  /** Something was dropped. The text never varies with what was sent, but for the device's name. */
  problem?(text: string): void;
}

function doubles(payload: DataView, from: number, count: number): number[] {
  const values: number[] = [];
  for (let index = 0; index < count; index++) values.push(payload.getFloat64(from + 8 * index));
  return values;
}

function isBelow(value: number, limit: number): boolean {
  return Number.isInteger(value) && value >= 0 && value < limit;
}

/** For each type: the least bytes that it has, and what it says, or null if that makes no sense. */
const READERS = new Map<string, [number, (payload: DataView) => Message | null]>([
  [
    'vrpn_Tracker Pos_Quat',
    [
      64,
      (payload) => {
        const sensor = payload.getInt32(0);
        const [position, rotation] = [doubles(payload, 8, 3), doubles(payload, 32, 4)] as unknown as [Vec3, Quat];
        if (!isBelow(sensor, MOST_SENSORS)) return null;
        const isSeen = position.every(Number.isFinite) && rotation.every(Number.isFinite);
        return isSeen ? { kind: 'pose', sensor, position, rotation } : { kind: 'unseen', sensor };
      },
    ],
  ],
  [
    'vrpn_Button Change',
    [
      8,
      (payload) => {
        const button = payload.getInt32(0);
        return isBelow(button, MOST_CONTROLS) ? { kind: 'button', button, pressed: payload.getInt32(4) !== 0 } : null;
      },
    ],
  ],
  [
    'vrpn_Button States',
    [
      4,
      (payload) => {
        const length = payload.getInt32(0);
        if (!isBelow(length, MOST_CONTROLS + 1) || payload.byteLength < 4 + 4 * length) return null;
        return { kind: 'buttons', pressed: Array.from({ length }, (_, at) => payload.getInt32(4 + 4 * at) !== 0) };
      },
    ],
  ],
  [
    'vrpn_Analog Channel',
    [
      8,
      (payload) => {
        const count = payload.getFloat64(0);
        if (!isBelow(count, MOST_CONTROLS + 1) || payload.byteLength < 8 + 8 * count) return null;
        const channels = doubles(payload, 8, count);
        return channels.every(Number.isFinite) ? { kind: 'analog', channels } : null;
      },
    ],
  ],
  [
    'vrpn_ForceDevice Force',
    [
      24,
      (payload) => {
        const force = doubles(payload, 0, 3) as unknown as Vec3;
        return force.every(Number.isFinite) ? { kind: 'force', force } : null;
      },
    ],
  ],
  ['vrpn_ForceDevice Force_Error', [4, (payload) => ({ kind: 'force-error', code: payload.getInt32(0) })]],
  ['vrpn_Base pong_message', [0, () => ({ kind: 'pong' })]],
]);

/** Names end up on terminals and in logs, so they lose their control characters here. */
function readName(payload: DataView): string | null {
  const length = payload.byteLength >= 4 ? payload.getInt32(0) : 0;
  if (length < 1 || length > LONGEST_NAME + 1 || 4 + length > payload.byteLength) return null;
  const text = UTF8.decode(new Uint8Array(payload.buffer, payload.byteOffset + 4, length));
  return text.split('\0')[0].replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, '\ufffd');
}

/** Reads one link. Frames of other types, and from senders with no name, are passed over. */
export function createDecoder(listener: MessageListener): FrameReader {
  const [senders, types] = [new Map<number, string>(), new Map<number, string>()];

  function name({ sender: id, type, payload }: Frame): void {
    const names = type === NAMES_SENDER ? senders : types;
    const given = readName(payload);
    if (given === null || !isBelow(id, MOST_NAMES)) {
      names.delete(id);
      listener.problem?.(
        `a name was dropped: it is malformed, longer than ${LONGEST_NAME} bytes, or past ${MOST_NAMES} of them`,
      );
      return;
    }
    names.set(id, given);
    if (type === NAMES_SENDER) listener.named?.(given);
  }

  return new FrameReader({
    greeted: () => listener.greeted?.(),
    skipped: () => listener.problem?.("a frame was dropped: it is larger than VRPN's 64,000 bytes"),
    frame(frame) {
      if (frame.type === NAMES_SENDER || frame.type === NAMES_TYPE) return name(frame);
      const [device, type] = [senders.get(frame.sender), types.get(frame.type) ?? ''];
      const reader = READERS.get(type);
      if (device === undefined || !reader) return;
      const message = frame.payload.byteLength >= reader[0] ? reader[1](frame.payload) : null;
      if (message) listener.message(device, message, frame.sent);
      else listener.problem?.(`a malformed "${type}" from ${device} was dropped`);
    },
  });
}
