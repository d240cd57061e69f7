import {
  convertRgbToLrgb,
  modeHsl,
  modeHwb,
  modeLab,
  modeLch,
  modeOklab,
  modeOklch,
  modeRgb,
  useMode as registerMode,
} from 'culori/fn';
import type { Vec3 } from './math.ts';

/** A CSS string, or linear `[r, g, b]`. */
export type Color = string | Vec3;

const toRgb = registerMode(modeRgb);
for (const mode of [modeHsl, modeHwb, modeLab, modeLch, modeOklab, modeOklch]) registerMode(mode);

/** The linear value of a CSS colour, or undefined if it is not one. */
export function parseCssColor(text: string): Vec3 | undefined {
  const color = toRgb(text.trim().toLowerCase());
  if (!color) return undefined;
  const { r, g, b } = convertRgbToLrgb(color);
  return [Math.max(r, 0), Math.max(g, 0), Math.max(b, 0)];
}
