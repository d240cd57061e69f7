// Decoders of BMP, TGA and PCX. Each expects bytes that `inspectImage` has passed.
import type { Pixels } from '../../scene/texture.ts';
import { viewOf } from './inspect.ts';
import { bmpLayout, PCX_PALETTE_BYTES, pcxLayout, tgaLayout, unpackBmp, unpackPcx, unpackTga } from './layouts.ts';

/** Red in the lowest byte, which is how RGBA bytes read as one number. */
const rgba = (red: number, green: number, blue: number, alpha = 255): number =>
  red | (green << 8) | (blue << 16) | (alpha << 24);

function paint(width: number, height: number, colorAt: (x: number, y: number) => number): Pixels {
  const colors = new Int32Array(width * height);
  let anyAlpha = 0;
  for (let y = 0, i = 0; y < height; y++) {
    for (let x = 0; x < width; x++, i++) {
      colors[i] = colorAt(x, y);
      anyAlpha |= colors[i];
    }
  }
  // Many programs leave a fourth byte that they do not use at zero.
  if (anyAlpha >>> 24 === 0) for (let i = 0; i < colors.length; i++) colors[i] |= 255 << 24;
  return { width, height, data: new Uint8Array(colors.buffer) };
}

/** The `bits` at that place in a row, highest first. */
export function bitsAt(bytes: ArrayLike<number>, row: number, index: number, bits: number): number {
  return (bytes[row + ((index * bits) >> 3)] >> (8 - bits - ((index * bits) & 7))) & ((1 << bits) - 1);
}

function channel(mask: number): (value: number) => number {
  const shift = 31 - Math.clz32(mask & -mask);
  const scale = 255 / (mask >>> shift);
  return mask ? (value) => Math.round(((value & mask) >>> shift) * scale) : () => 0;
}

function masked(masks: number[]): (value: number) => number {
  const [red, green, blue, alpha] = masks.map(channel);
  return (value) => rgba(red(value), green(value), blue(value), alpha(value));
}

const FIVE_BITS = [0x7c00, 0x3e0, 0x1f, 0];

export function decodeTga(bytes: Uint8Array): Pixels {
  const layout = tgaLayout(viewOf(bytes));
  const { width, height, kind, bits, palette, fromRight, fromTop } = layout;
  const step = Math.ceil(bits / 8);
  const raw = new Uint8Array(width * height * step);
  unpackTga(viewOf(bytes), layout, raw);
  const small = masked(FIVE_BITS);
  const color = (from: Uint8Array, at: number, size: number): number =>
    size === 2
      ? small(from[at] | (from[at + 1] << 8))
      : rgba(from[at + 2], from[at + 1], from[at], size === 4 ? from[at + 3] : 255);
  const entryBytes = Math.ceil(palette.bits / 8);
  return paint(width, height, (x, y) => {
    const at = ((fromTop ? y : height - 1 - y) * width + (fromRight ? width - 1 - x : x)) * step;
    if (kind === 'color') return color(raw, at, step);
    if (kind === 'grey') return rgba(raw[at], raw[at], raw[at], step === 2 ? raw[at + 1] : 255);
    const index = raw[at] + (step === 2 ? raw[at + 1] << 8 : 0) - palette.first;
    return color(bytes, palette.at + index * entryBytes, entryBytes);
  });
}

export function decodePcx(bytes: Uint8Array): Pixels {
  const layout = pcxLayout(viewOf(bytes));
  const { width, height, bits, planes, stride } = layout;
  const raw = new Uint8Array(height * planes * stride);
  unpackPcx(viewOf(bytes), layout, raw);
  const tail = bytes.length - PCX_PALETTE_BYTES;
  const palette = bits < 8 ? 16 : tail >= 128 && bytes[tail] === 12 ? tail + 1 : undefined;
  return paint(width, height, (x, y) => {
    const row = y * planes * stride;
    const at = row + x;
    if (bits === 8 && planes >= 3)
      return rgba(raw[at], raw[at + stride], raw[at + 2 * stride], planes > 3 ? raw[at + 3 * stride] : 255);
    let index = 0;
    for (let plane = 0; plane < planes; plane++) index |= bitsAt(raw, row + plane * stride, x, bits) << (plane * bits);
    if (bits * planes === 1) index *= 255;
    if (bits * planes === 1 || palette === undefined) return rgba(index, index, index);
    return rgba(bytes[palette + index * 3], bytes[palette + index * 3 + 1], bytes[palette + index * 3 + 2]);
  });
}

export function decodeBmp(bytes: Uint8Array): Pixels {
  const view = viewOf(bytes);
  const layout = bmpLayout(view);
  const { width, height, fromTop, bits, compression, headerBytes, start, stride } = layout;
  const hasMasks = compression === 3 || compression === 6;
  if ((compression > 2 && !hasMasks) || ![1, 2, 4, 8, 16, 24, 32].includes(bits))
    throw new Error(`compression ${compression} at ${bits} bits is not supported`);
  const runs = compression === 1 || compression === 2 ? new Uint8Array(width * height) : undefined;
  unpackBmp(view, layout, runs);
  const maskAt = (i: number) =>
    i < 3 || headerBytes >= 56 || compression === 6 ? view.getUint32(54 + i * 4, true) : 0;
  const color = masked(hasMasks ? [0, 1, 2, 3].map(maskAt) : bits === 16 ? FIVE_BITS : [0xff0000, 0xff00, 0xff, 0]);
  const bgr = (at: number) => rgba(bytes[at + 2], bytes[at + 1], bytes[at]);
  return paint(width, height, (x, y) => {
    const line = fromTop ? y : height - 1 - y;
    const row = start + line * stride;
    if (bits === 24) return bgr(row + x * 3);
    if (bits > 8) return color(bits === 16 ? view.getUint16(row + x * 2, true) : view.getUint32(row + x * 4, true));
    const index = runs ? runs[line * width + x] : bitsAt(bytes, row, x, bits);
    return bgr(14 + headerBytes + index * (headerBytes === 12 ? 3 : 4));
  });
}
