// Reads only as much of an image as it takes to know its size, and that all of it is there.
import type { Faults } from '../faults.ts';
import { bmpLayout, pcxLayout, tgaLayout, unpackBmp, unpackPcx, unpackTga } from './layouts.ts';

type Size = [width: number, height: number];
/** Says its size as soon as it is known. Reading past the end throws a RangeError, which is how a cut is found. */
type Inspector = (view: DataView, bytes: Uint8Array, sized: (size: Size) => void) => void;

export const latin1 = (bytes: Uint8Array, start: number, end: number): string =>
  String.fromCharCode(...bytes.subarray(start, end));

const reach = (view: DataView, end: number): void => void view.getUint8(end - 1);
const uint64 = (view: DataView, at: number): number => Number(view.getBigUint64(at, true));

const png: Inspector = (view, bytes, sized) => {
  sized([view.getUint32(16), view.getUint32(20)]);
  let chunk = 8;
  while (latin1(bytes, chunk + 4, chunk + 8) !== 'IEND') chunk += 12 + view.getUint32(chunk);
  reach(view, chunk + 12);
};

const jpeg: Inspector = (view, bytes, sized) => {
  let at = 2;
  for (let marker = 0; marker !== 0xda; at += 2 + view.getUint16(at + 2)) {
    while (view.getUint8(at) !== 0xff || view.getUint8(at + 1) === 0xff || bytes[at + 1] === 0) at++;
    marker = bytes[at + 1];
    const startsFrame = marker >> 4 === 0xc && ![0xc4, 0xc8, 0xcc].includes(marker);
    if (startsFrame) sized([view.getUint16(at + 7), view.getUint16(at + 5)]);
  }
  // Cameras put more after the end mark.
  let end = bytes.length - 2;
  while (end >= at && !(bytes[end] === 0xff && bytes[end + 1] === 0xd9)) end--;
  if (end < at) throw new RangeError('no end mark');
};

const webp: Inspector = (view, bytes, sized) => {
  const kind = latin1(bytes, 12, 16);
  const bits = (at: number, shift: number, count: number) => (view.getUint32(at, true) >>> shift) % 2 ** count;
  if (kind === 'VP8X') sized([bits(24, 0, 24) + 1, bits(26, 8, 24) + 1]);
  else if (kind === 'VP8L') sized([bits(21, 0, 14) + 1, bits(21, 14, 14) + 1]);
  else sized([bits(26, 0, 14), bits(26, 16, 14)]);
  reach(view, 8 + view.getUint32(4, true));
};

const avif: Inspector = (view) => {
  let box = 0;
  while (box < view.byteLength && view.getUint32(box) >= 8) box += view.getUint32(box);
  reach(view, box);
};

const gif: Inspector = (view, _, sized) => {
  sized([view.getUint16(6, true), view.getUint16(8, true)]);
  const paletteBytes = (flags: number) => (flags & 0x80 ? 6 << (flags & 7) : 0);
  // Only the first frame is used.
  for (let at = 13 + paletteBytes(view.getUint8(10)), isFrame = false; !isFrame; at++) {
    isFrame = view.getUint8(at) === 0x2c;
    at += isFrame ? 11 + paletteBytes(view.getUint8(at + 9)) : 2;
    while (view.getUint8(at) > 0) at += view.getUint8(at) + 1;
  }
};

const ktx2: Inspector = (view, _, sized) => {
  sized([view.getUint32(20, true), view.getUint32(24, true) || 1]);
  for (let level = 0; level < Math.max(1, view.getUint32(40, true)); level++)
    reach(view, uint64(view, 80 + level * 24) + uint64(view, 88 + level * 24));
};

const radiance: Inspector = (view, bytes, sized) => {
  const match = /\n[-+][XY] +(\d+) +[-+][XY] +(\d+)\s*?\n/.exec(latin1(bytes, 0, 16_384));
  if (!match) throw new RangeError('no size');
  const [height, width] = [Number(match[1]), Number(match[2])];
  sized([width, height]);
  let at = match.index + match[0].length;
  const packed = width >= 8 && width < 0x8000 && view.getUint16(at) === 0x0202 && view.getUint16(at + 2) === width;
  for (let row = 0; packed && row < height; row++) {
    at += 4;
    for (let left = width * 4; left > 0; ) {
      const count = view.getUint8(at);
      left -= count > 128 ? count - 128 : count;
      at += count > 128 ? 2 : count + 1;
    }
  }
  reach(view, packed ? at : at + width * height * 4);
};

const exr: Inspector = (view, bytes, sized) => {
  const flags = view.getUint8(5);
  const [tiled, deep, multipart] = [flags & 2, flags & 8, flags & 16];
  let at = 8;
  const word = (): string => {
    const start = at;
    while (view.getUint8(at) !== 0) at++;
    return latin1(bytes, start, Math.min(at++, start + 256));
  };
  do {
    for (let name = word(); name !== ''; name = word()) {
      word();
      const side = (low: number) => view.getInt32(at + low + 8, true) - view.getInt32(at + low, true) + 1;
      if (name === 'dataWindow') sized([side(4), side(8)]);
      at += 4 + view.getUint32(at, true);
    }
  } while (multipart && view.getUint8(at) !== 0);
  if (deep || multipart) return;
  // The table of chunks ends where the first chunk begins.
  let last = 0;
  for (let first = Infinity; at < first; at += 8) {
    first = Math.min(first, uint64(view, at));
    last = Math.max(last, uint64(view, at));
  }
  const sizeAt = last + (tiled ? 16 : 4);
  reach(view, sizeAt + 4 + view.getUint32(sizeAt, true));
};

function laidOut<Layout extends { width: number; height: number }>(
  layoutOf: (view: DataView) => Layout,
  unpack: (view: DataView, layout: Layout) => void,
): Inspector {
  return (view, _, sized) => {
    const layout = layoutOf(view);
    sized([layout.width, layout.height]);
    unpack(view, layout);
  };
}

const INSPECTORS: Record<string, Inspector> = {
  'image/png': png,
  'image/jpeg': jpeg,
  'image/webp': webp,
  'image/avif': avif,
  'image/gif': gif,
  'image/ktx2': ktx2,
  'image/vnd.radiance': radiance,
  'image/x-exr': exr,
  'image/bmp': laidOut(bmpLayout, unpackBmp),
  'image/x-tga': laidOut(tgaLayout, unpackTga),
  'image/x-pcx': laidOut(pcxLayout, unpackPcx),
};

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

/** Throws if the image is cut off, empty or past the limits. */
export function inspectImage(bytes: Uint8Array, mimeType: string, faults: Faults): void {
  try {
    INSPECTORS[mimeType]?.(viewOf(bytes), bytes, ([width, height]) => {
      const place = `${width}x${height}`;
      if (width < 1 || height < 1) throw faults.malformed(place, 'the image has no pixels');
      faults.limit('imageSide', Math.max(width, height), place);
      faults.limit('imagePixels', width * height, place);
    });
  } catch (error) {
    throw error instanceof RangeError ? faults.truncated(undefined, 'the image is incomplete') : error;
  }
}
