import { messageOf } from '../../core/errors.ts';
import { decodeImage } from '../../files/images/decode.ts';
import type { Pixels, Texture } from '../../scene/texture.ts';
import type { PlanMap } from './plan.ts';

export type MapPixels = Pick<PlanMap, 'width' | 'height' | 'data'>;

/** An image as plants read it: its pixels, the wait for them, or why there are none. */
export type Decoded = { pixels: MapPixels } | { wait: Promise<void> } | { problem: string };

/** By the bytes or pixels, which outlive an edit to a texture's other fields. */
const known = new WeakMap<object, Decoded>();

/** A restore makes textures anew from the same bytes, and no step may pass without their trunks. */
const files = new Set<WeakRef<Uint8Array>>();

function twinOf(bytes: Uint8Array): Decoded | undefined {
  for (const reference of files) {
    const other = reference.deref();
    if (!other) files.delete(reference);
    else if (other.length === bytes.length && other.every((byte, i) => byte === bytes[i])) return known.get(other);
  }
}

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
  const twin = source instanceof Uint8Array ? twinOf(source) : undefined;
  if (source instanceof Uint8Array) files.add(new WeakRef(source));
  if (values.pixels) finish({ pixels: inBytes(values.pixels) });
  else if (twin && 'pixels' in twin) finish(twin);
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
