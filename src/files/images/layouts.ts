// The headers and run-length codes of BMP, TGA and PCX. With no `out`, each `unpack` only walks to the end of the data.

export interface TgaLayout {
  width: number;
  height: number;
  kind: 'indexed' | 'color' | 'grey';
  packed: boolean;
  bits: number;
  palette: { at: number; first: number; length: number; bits: number };
  start: number;
  fromRight: boolean;
  fromTop: boolean;
}

export function tgaLayout(view: DataView): TgaLayout {
  const [type, descriptor] = [view.getUint8(2), view.getUint8(17)];
  const at = 18 + view.getUint8(0);
  const length = view.getUint8(1) ? view.getUint16(5, true) : 0;
  const palette = { at, first: view.getUint16(3, true), length, bits: view.getUint8(7) };
  return {
    width: view.getUint16(12, true),
    height: view.getUint16(14, true),
    kind: (['indexed', 'color', 'grey'] as const)[(type & 3) - 1],
    packed: type > 8,
    bits: view.getUint8(16),
    palette,
    start: at + length * Math.ceil(palette.bits / 8),
    fromRight: (descriptor & 16) !== 0,
    fromTop: (descriptor & 32) !== 0,
  };
}

export function unpackTga(view: DataView, { width, height, bits, packed, start }: TgaLayout, out?: Uint8Array): void {
  const step = Math.ceil(bits / 8);
  const total = width * height * step;
  let at = start;
  for (let done = 0; done < total; ) {
    const code = packed ? view.getUint8(at++) : 0;
    const length = packed ? Math.min(((code & 127) + 1) * step, total - done) : total;
    const stored = code & 128 ? step : length;
    view.getUint8(at + stored - 1);
    for (let i = 0; out && i < length; i++) out[done + i] = view.getUint8(at + (i % stored));
    at += stored;
    done += length;
  }
}

export interface PcxLayout {
  width: number;
  height: number;
  packed: boolean;
  bits: number;
  planes: number;
  /** Bytes in one row of one plane. */
  stride: number;
}

export const PCX_PALETTE_BYTES = 769;

export function pcxLayout(view: DataView): PcxLayout {
  const side = (low: number) => view.getUint16(low + 4, true) - view.getUint16(low, true) + 1;
  const [width, bits] = [side(4), view.getUint8(3)];
  const stride = Math.max(view.getUint16(66, true), Math.ceil((width * bits) / 8));
  return { width, height: side(6), packed: view.getUint8(2) === 1, bits, planes: view.getUint8(65), stride };
}

export function unpackPcx(view: DataView, { height, packed, bits, planes, stride }: PcxLayout, out?: Uint8Array): void {
  let at = 128;
  for (let done = 0; done < height * planes * stride; ) {
    const count = packed && view.getUint8(at) >= 0xc0 ? view.getUint8(at++) & 63 : 1;
    const value = view.getUint8(at++);
    if (out) for (let i = 0; i < count; i++) out[done + i] = value;
    done += count;
  }
  // A grey image may have no palette, but none has part of one.
  const hasPalette = bits === 8 && planes === 1 && at < view.byteLength && view.getUint8(at) === 12;
  if (hasPalette) view.getUint8(at + PCX_PALETTE_BYTES - 1);
}

export interface BmpLayout {
  width: number;
  height: number;
  fromTop: boolean;
  bits: number;
  /** 0 is none, 1 and 2 are runs, and 3 and 6 are bit masks. */
  compression: number;
  headerBytes: number;
  start: number;
  stride: number;
}

export function bmpLayout(view: DataView): BmpLayout {
  const headerBytes = view.getUint32(14, true);
  const old = headerBytes === 12;
  const width = old ? view.getUint16(18, true) : view.getInt32(18, true);
  const height = old ? view.getUint16(20, true) : view.getInt32(22, true);
  const bits = view.getUint16(old ? 24 : 28, true);
  const compression = headerBytes > 16 ? view.getUint32(30, true) : 0;
  const [start, stride] = [view.getUint32(10, true), Math.ceil((width * bits) / 32) * 4];
  return { width, height: Math.abs(height), fromTop: height < 0, bits, compression, headerBytes, start, stride };
}

/** Runs become one palette index for each pixel. */
export function unpackBmp(view: DataView, layout: BmpLayout, out?: Uint8Array): void {
  const { width, height, bits, compression, start, stride } = layout;
  if (compression === 0 || compression === 3 || compression === 6)
    view.getUint8(start + stride * (height - 1) + Math.ceil((width * bits) / 8) - 1);
  if (compression !== 1 && compression !== 2) return;
  const indexOf = (byte: number, i: number) => (compression === 1 ? byte : i % 2 ? byte & 15 : byte >> 4);
  for (let at = start, x = 0, y = 0; y < height; ) {
    const [count, code] = [view.getUint8(at++), view.getUint8(at++)];
    if (count > 0 || code > 2) {
      const length = count || code;
      for (let i = 0; out && i < length && x + i < width; i++)
        out[y * width + x + i] = indexOf(count ? code : view.getUint8(at + (compression === 1 ? i : i >> 1)), i);
      if (count === 0) at += Math.ceil(length / (compression * 2)) * 2;
      x += length;
    } else if (code === 0) [x, y] = [0, y + 1];
    else if (code === 2) [x, y] = [x + view.getUint8(at++), y + view.getUint8(at++)];
    else return;
  }
}
