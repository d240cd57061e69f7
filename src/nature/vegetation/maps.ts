import { messageOf } from '../../core/errors.ts';
import { decodeImage } from '../../files/images/decode.ts';
import type { Pixels, Texture } from '../../scene/texture.ts';
import type { PlanMap } from './plan.ts';

export type MapPixels = Pick<PlanMap, 'width' | 'height' | 'data'>;

/** An image as plants read it: its pixels, the wait for them, or why there are none. */
export type Decoded = { pixels: MapPixels } | { wait: Promise<void> } | { problem: string };

/** By the bytes or pixels, which outlive an edit to a texture's other fields. */
const known = new WeakMap<object, Decoded>();

function inBytes({ width, height, data }: Pixels): MapPixels {
  return {
    width,
    height,
    data: data instanceof Float32Array ? Uint8ClampedArray.from(data, (value) => value * 255) : data,
  };
}

/** It is the same object until it is decoded, and from then on. */
export function decoded({ values }: Texture): Decoded {
  const source = (values.pixels ?? values.bytes) as object;
  const finish = (result: Decoded): void => void known.set(source, result);
  if (known.has(source)) return known.get(source) as Decoded;
  if (values.pixels) finish({ pixels: inBytes(values.pixels) });
  else {
    const wait = decodeImage(values).then(
      (pixels) =>
        finish(pixels ? { pixels: inBytes(pixels) } : { problem: 'only a GPU can read its format; save it as PNG' }),
      (error) => finish({ problem: messageOf(error) }),
    );
    finish({ wait });
  }
  return known.get(source) as Decoded;
}
