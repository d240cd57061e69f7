import type { Vec3 } from '../../../core/math.ts';
import type { Random } from '../../../core/random.ts';
import { Material } from '../../../scene/material.ts';
import type { PlantShape } from '../shape.ts';
import type { Builder } from './builder.ts';
import type { Painting } from './painting.ts';

/** How to grow one species. */
export interface Recipe {
  /** The linear albedo of its leaves, petals or stone. */
  readonly color: Vec3;
  readonly trunk: PlantShape['trunk'];
  /** In metres, of each level. */
  readonly errors: readonly number[];
  /** One for each part. The last has its `color`. */
  materials(random: Random): Material[];
  /** Its parts. Each level is given the same sequence, and must draw from it alike. */
  grow(random: Random, level: number): Builder[];
}

export const NO_TRUNK = { radius: 0, height: 0 };

/** The material colour that gives about this albedo, under a painted grey. */
export function tintFor([r, g, b]: Vec3): Vec3 {
  const gain = Math.min(1.65, 1 / Math.max(r, g, b));
  return [r * gain, g * gain, b * gain];
}

/** Parts that are double-sided count as leafy. */
export function leafMaterial(painting: Painting, color: Vec3, roughness = 0.7): Material {
  return new Material({
    name: 'leaves',
    color: tintFor(color),
    colorMap: painting.texture(),
    roughness,
    // Bent normals often graze the view, where a full gloss would mirror the sky.
    specular: 0.3,
    alphaMode: 'mask',
    alphaCutoff: painting.cutoff(),
    doubleSided: true,
  });
}
