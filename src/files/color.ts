const decode = (value: number): number => (value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4);

/** Scans hold millions of colours that were bytes, and a power is slow. */
const BYTES = Float32Array.from({ length: 256 }, (_, byte) => byte / 255);
const DECODED = Float64Array.from(BYTES, decode);

export function srgbToLinear(value: number): number {
  const byte = (value * 255 + 0.5) & 255;
  return BYTES[byte] === value ? DECODED[byte] : decode(value);
}
