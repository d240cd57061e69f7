// Three 9-bit mantissas with a shared exponent: HDR in four bytes, which every GPU filters.

export const LARGEST = 65408;

/** Takes RGB triples, and divides them by `scale`. */
export function encodeRgb9e5(light: Float32Array, scale: number): Uint8Array {
  const words = new Uint32Array(light.length / 3);
  for (let at = 0; at < words.length; at++) {
    const red = Math.max(0, light[at * 3] / scale);
    const green = Math.max(0, light[at * 3 + 1] / scale);
    const blue = Math.max(0, light[at * 3 + 2] / scale);
    const exponent = Math.max(0, Math.ceil(Math.log2(Math.max(red, green, blue) / 511)) + 24);
    const unit = 2 ** (24 - exponent);
    words[at] =
      Math.round(red * unit) | (Math.round(green * unit) << 9) | (Math.round(blue * unit) << 18) | (exponent << 27);
  }
  return new Uint8Array(words.buffer);
}

const UNITS = Array.from({ length: 32 }, (_, exponent) => 2 ** (exponent - 24));

export function decodeRgb9e5(bytes: ArrayLike<number>, texel: number, channel: number): number {
  const at = texel * 4;
  const word = bytes[at] | (bytes[at + 1] << 8) | (bytes[at + 2] << 16) | (bytes[at + 3] << 24);
  return ((word >>> (9 * channel)) & 511) * UNITS[word >>> 27];
}
