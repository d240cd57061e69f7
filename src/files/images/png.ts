import { decode, encode } from 'fast-png';
import type { Pixels } from '../../scene/texture.ts';
import { clamp } from '../model-data.ts';
import { bitsAt } from './bitmaps.ts';

export function decodePng(bytes: Uint8Array): Pixels {
  const { width, height, channels, depth, palette, transparency, data: source } = decode(bytes);
  const data = new Uint8Array(width * height * 4);
  const stride = depth < 8 ? Math.ceil((width * depth) / 8) : width * channels;
  const scale = 255 / (2 ** depth - 1);
  for (let y = 0, out = 0; y < height; y++) {
    for (let x = 0; x < width; x++, out += 4) {
      const at = y * stride + x * channels;
      const first = depth < 8 ? bitsAt(source, y * stride, x, depth) : source[at];
      let clear = transparency !== undefined && !palette;
      for (let i = 0; i < 3; i++) {
        const value = channels < 3 ? first : source[at + i];
        data[out + i] = palette ? palette[first][i] : Math.round(value * scale);
        clear &&= value === transparency?.[channels < 3 ? 0 : i];
      }
      if (channels % 2 === 0) data[out + 3] = Math.round(source[at + channels - 1] * scale);
      else data[out + 3] = clear ? 0 : (palette?.[first][3] ?? 255);
    }
  }
  return { width, height, data };
}

function toByte(linear: number, index: number): number {
  const value = clamp(linear);
  const isAlpha = index % 4 === 3;
  return Math.round(255 * (isAlpha ? value : value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055));
}

/** An opaque image gets no alpha channel, which some formats take to mean that it is cut out. */
export function encodePng({ width, height, data }: Pixels): Uint8Array {
  const rgba = data instanceof Float32Array ? new Uint8Array(data.map(toByte)) : data;
  if (rgba.some((value, i) => i % 4 === 3 && value < 255)) return encode({ width, height, data: rgba });
  const rgb = new Uint8Array(width * height * 3);
  for (let i = 0, from = 0; i < rgb.length; i++, from += from % 4 === 2 ? 2 : 1) rgb[i] = rgba[from];
  return encode({ width, height, channels: 3, data: rgb });
}
