import { Color, SRGBColorSpace } from 'three';
import { messageOf } from '../core/errors.ts';
import { decodeImage } from '../files/images/decode.ts';
import type { Pixels, Texture } from '../scene/texture.ts';

export type Warn = (code: string, message: string) => void;

const LINEAR = Float32Array.from({ length: 256 }, (_, byte) => new Color().setRGB(byte / 255, 0, 0, SRGBColorSpace).r);

export async function pixelsOf({ values }: Texture, warn: Warn): Promise<Pixels | undefined> {
  const pixels = await decodeImage(values).catch(messageOf);
  if (typeof pixels === 'object') return pixels;
  warn('bake-texture', `texture "${values.name}" is left out of the bake (${pixels ?? 'only a renderer decodes it'})`);
}

/** Writes the linear mean of the pixels between two corners, which are shares of the image, to `out` at `at`. */
export function meanOf(
  { width, height, data }: Pixels,
  [left, top, right, bottom]: readonly number[],
  isColor: boolean,
  out: Float32Array,
  at: number,
): void {
  const [x0, y0] = [Math.min(width - 1, Math.floor(left * width)), Math.min(height - 1, Math.floor(top * height))];
  const [x1, y1] = [Math.max(x0 + 1, Math.floor(right * width)), Math.max(y0 + 1, Math.floor(bottom * height))];
  const isFloat = data instanceof Float32Array;
  for (let channel = 0; channel < 4; channel++) {
    const isSrgb = isColor && !isFloat && channel < 3;
    let sum = 0;
    for (let y = y0; y < y1; y++)
      for (let x = x0; x < x1; x++) {
        const value = data[(y * width + x) * 4 + channel];
        if (value > 0 && value < Infinity) sum += isSrgb ? LINEAR[value] : isFloat ? value : value / 255;
      }
    out[at + channel] = sum / ((x1 - x0) * (y1 - y0));
  }
}

/** The shares of a total, summed up one by one. */
export function runningShares(weights: ArrayLike<number>, total: number): Float32Array {
  let sum = 0;
  return Float32Array.from(weights, (weight) => {
    sum += weight;
    return sum / total;
  });
}
