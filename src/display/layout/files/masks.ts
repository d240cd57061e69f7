import type { Mask } from '../types.ts';

/** Where the pixel at a share of the mask starts. */
function offsetAt({ width, height }: Mask, u: number, v: number): number {
  return (Math.floor(v * height) * width + Math.floor(u * width)) * 4;
}

function drawn(width: number, height: number, channel: (u: number, v: number, index: number) => number): Mask {
  const data = new Uint8Array(width * height * 4);
  for (let y = 0, at = 0; y < height; y++)
    for (let x = 0; x < width; x++)
      for (let index = 0; index < 4; index++) data[at++] = channel((x + 0.5) / width, (y + 0.5) / height, index);
  return { width, height, data };
}

export function multiplied(a: Mask, b: Mask): Mask {
  return drawn(Math.max(a.width, b.width), Math.max(a.height, b.height), (u, v, index) =>
    Math.round((a.data[offsetAt(a, u, v) + index] * b.data[offsetAt(b, u, v) + index]) / 255),
  );
}

export function mirrored(mask: Mask, inX: boolean, inY: boolean): Mask {
  return drawn(
    mask.width,
    mask.height,
    (u, v, index) => mask.data[offsetAt(mask, inX ? 1 - u : u, inY ? 1 - v : v) + index],
  );
}

export function raised(mask: Mask, exponent: number): Mask {
  const table = Uint8Array.from({ length: 256 }, (_, value) => Math.round(255 * (value / 255) ** exponent));
  return { ...mask, data: mask.data.map((value) => table[value]) };
}
