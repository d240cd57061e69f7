import type { Faults } from '../faults.ts';
import type { Triple } from '../model-data.ts';
import { evenStarts } from '../soup/soup.ts';
import type { Solid } from './solid.ts';

const HEADER_BYTES = 84;
const TRIANGLE_BYTES = 50;
const FLAG = 0x8000;

const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** Many binary files start with "solid" too, so it takes the size, or a byte that no text has, to tell. */
export function isBinary(bytes: Uint8Array): boolean {
  const count = bytes.length >= HEADER_BYTES ? viewOf(bytes).getUint32(80, true) : Number.NaN;
  if (bytes.length === HEADER_BYTES + count * TRIANGLE_BYTES) return true;
  if (bytes[0] + bytes[1] === 0xff + 0xfe) return false;
  const head = bytes.subarray(0, 512);
  return !/^\s*(solid|facet)/i.test(new TextDecoder().decode(head)) || head.subarray(80, 84).some((byte) => byte < 9);
}

export function readBinary(bytes: Uint8Array, faults: Faults): Solid {
  if (bytes.length < HEADER_BYTES) throw faults.truncated(`byte ${bytes.length}`, 'the header is incomplete');
  const view = viewOf(bytes);
  const held = Math.floor((bytes.length - HEADER_BYTES) / TRIANGLE_BYTES);
  // Programs that write as they go may leave the count at zero.
  const count = view.getUint32(80, true) || held;
  if (count > held) {
    if (bytes.subarray(0, 512).every((byte) => byte >= 9)) throw faults.malformed('line 1', 'this text is not STL');
    throw faults.truncated(`byte ${bytes.length}`, `it holds ${held} of its ${count} triangles`);
  }
  const positions = new Float32Array(count * 9);
  for (let out = 0, at = HEADER_BYTES + 12; out < positions.length; at += TRIANGLE_BYTES) {
    for (let i = 0; i < 36; i += 4) positions[out++] = view.getFloat32(at + i, true);
  }
  return { name: '', positions, starts: evenStarts(count, 3), ...colorsOf(bytes, count) };
}

/**
 * A triangle's last two bytes may hold five bits of each colour. With `COLOR=` in the header (Magics), red is lowest
 * and the flag means "use the header's". Without it (VisCAM, SolidView), blue is lowest and the flag means "valid".
 */
function colorsOf(bytes: Uint8Array, count: number): Pick<Solid, 'color' | 'colors'> {
  const view = viewOf(bytes);
  const codeOf = (triangle: number): number => view.getUint16(HEADER_BYTES + triangle * TRIANGLE_BYTES + 48, true);
  const mark = String.fromCharCode(...bytes.subarray(0, 77)).indexOf('COLOR=');
  const overall =
    mark < 0 ? undefined : (Array.from(bytes.subarray(mark + 6, mark + 9), (byte) => byte / 255) as Triple);
  let [some, every] = [0, 0xffff];
  for (let triangle = 0; triangle < count; triangle++) {
    some |= codeOf(triangle);
    every &= codeOf(triangle);
  }
  if (overall ? some === 0 : some < FLAG) return { color: overall };
  // Where all are flagged and yet they differ, the writer has mixed the two conventions.
  const ownIfFlagged = !overall || (every >= FLAG && some !== every);
  const colorOf = (code: number): Triple => {
    if (code >= FLAG !== ownIfFlagged) return overall ?? [0.8, 0.8, 0.8];
    const [low, green, high] = [(code & 31) / 31, ((code >> 5) & 31) / 31, ((code >> 10) & 31) / 31];
    return overall ? [low, green, high] : [high, green, low];
  };
  // Some programs fill the bytes that they do not use with ones.
  if (some === every) return { color: !overall && some === 0xffff ? undefined : colorOf(some) };
  const colors = new Float32Array(count * 3);
  for (let triangle = 0; triangle < count; triangle++) colors.set(colorOf(codeOf(triangle)), triangle * 3);
  return { colors };
}
