import { type Field, field } from '../core/fields.ts';
import type { CullingSettings } from '../visibility/culling.ts';
import type { Canvas } from './gpu/device.ts';
import { type Features, QUALITIES, type Quality } from './quality.ts';

/** What the program has asked of the renderer. */
export interface Settings extends CullingSettings {
  canvas: Canvas;
  studio: boolean;
  quality: Quality;
  features: Partial<Features>;
  resolutionScale: number;
}

export const qualityField = field.choice(...QUALITIES);
export const scaleField = field.number({ min: 0.05, max: 4 });
export const pixelErrorField = field.number({ default: 1, min: 0.05, max: 64 });
export const switchField = field.boolean({ default: true });
export const occlusionField: Field<boolean | 'always'> = {
  ...switchField,
  parse: (input, path) => (input === 'always' ? input : switchField.parse(input, path)),
};
