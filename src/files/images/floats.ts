import { FloatType } from 'three';
import { EXRLoader } from 'three/addons/loaders/EXRLoader.js';
import { HDRLoader } from 'three/addons/loaders/HDRLoader.js';
import type { Pixels } from '../../scene/texture.ts';

export function decodeHdr(bytes: Uint8Array): Pixels {
  const { width, height, data } = new HDRLoader().setDataType(FloatType).parse(new Uint8Array(bytes).buffer);
  return { width, height, data } as Pixels;
}

export function decodeExr(bytes: Uint8Array): Pixels {
  const { width, height, data } = new EXRLoader().setDataType(FloatType).parse(new Uint8Array(bytes).buffer) as Pixels;
  // three gives the bottom row first.
  const row = width * 4;
  for (let top = 0, bottom = (height - 1) * row; top < bottom; top += row, bottom -= row) {
    const upper = data.slice(top, top + row);
    data.copyWithin(top, bottom, bottom + row);
    data.set(upper, bottom);
  }
  return { width, height, data };
}
