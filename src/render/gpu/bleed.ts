import type { Pixels } from '../../scene/texture.ts';

/**
 * Gives clear texels the colour of those nearby, in place. Editors leave them black, and a filter would mix that into
 * every edge.
 */
export function bleed({ width, height, data }: Pixels): void {
  let clear = false;
  for (let at = 3; at < data.length && !clear; at += 4) clear = data[at] === 0;
  if (!clear || width * height === 1) return;
  const [across, down] = [Math.ceil(width / 2), Math.ceil(height / 2)];
  const half = new Float32Array(across * down * 4);
  // Each texel of the half takes from a ring around its own four too, so that an edge between blocks is seen from both.
  for (let y = 0, to = 0; y < height; y += 2) {
    for (let x = 0; x < width; x += 2, to += 4) {
      for (let row = Math.max(y - 1, 0); row < Math.min(y + 3, height); row++) {
        for (let column = Math.max(x - 1, 0); column < Math.min(x + 3, width); column++) {
          const from = (row * width + column) * 4;
          const weight = data[from + 3];
          if (weight === 0) continue;
          for (let channel = 0; channel < 3; channel++) half[to + channel] += data[from + channel] * weight;
          half[to + 3] += weight;
        }
      }
      for (let channel = 0; channel < 3 && half[to + 3] > 0; channel++) half[to + channel] /= half[to + 3];
    }
  }
  bleed({ width: across, height: down, data: half });
  for (let y = 0, to = 0; y < height; y++) {
    for (let x = 0; x < width; x++, to += 4) {
      const from = ((y >> 1) * across + (x >> 1)) * 4;
      for (let channel = 0; channel < 3 && data[to + 3] === 0; channel++) data[to + channel] = half[from + channel];
    }
  }
}
