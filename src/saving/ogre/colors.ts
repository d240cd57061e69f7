import type { Vec3 } from '../../core/math.ts';
import type { Element } from '../../files/xml.ts';
import { element } from './xml.ts';

export const short = (value: number): number => Number(value.toPrecision(7));

/** Values past 1 are read as linear. three's conversion is too rough to be undone. */
export function srgbOf(color: Vec3): number[] {
  const encode = (value: number): number => (value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055);
  return color.map((value) => short(value >= 1 ? value : encode(value)));
}

export function colorElement(name: string, color: Vec3): Element {
  const [r, g, b] = srgbOf(color);
  return element(name, { r, g, b });
}
