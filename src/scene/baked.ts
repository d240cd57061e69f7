import { type ComponentType, defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';
import type { Texture } from './texture.ts';

/** How a bake treats the meshes and lights on and below a node. The nearest one applies. */
export const Baking = defineComponent('Baking', {
  /** `probes` casts baked shadows but is lit as what moves is. `moving` is no part of the bake. */
  mode: field.choice('auto', 'lightmap', 'vertices', 'probes', 'moving'),
  /** Multiplies the texels to a metre. */
  density: field.number({ default: 1, min: 0.01, max: 100 }),
  /** Whether its dimmable lights share one layer, and so dim as one. */
  dimTogether: field.boolean(),
});

const whole = (initial = 0) => field.number({ default: initial, min: initial, integer: true });

/** The baked light of one sector, as `bake` writes it. Its node is at the first corner of the probes' grid. */
export const Bake = defineComponent('Bake', {
  layers: field.list(
    field.record({
      /** What weighs it: nothing, the `Environment` and any `Sky`, or the lights that name it. */
      source: field.choice('fixed', 'studio', 'sky', 'sun', 'lights'),
      /** Irradiance as RGB9E5, four bytes a texel, in units of `scale`. */
      lightmap: field.asset<Texture>('texture'),
      /** Likewise: the whole grid facing +X, then -X, +Y, -Y, +Z and -Z. */
      probes: field.asset<Texture>('texture'),
      scale: field.number({ default: 1, min: 0 }),
    }),
  ),
  probeCounts: field.vec3(),
  probeSpacing: field.vec3({ default: [1, 1, 1] }),
  /** How many nodes it was made from, and a hash of the surroundings. */
  count: whole(),
  digest: whole(),
});

/** A mesh's or a light's part in a bake, as `bake` writes it. */
export const Baked = defineComponent('Baked', {
  bake: field.node(),
  /** Where a mesh's light is. */
  into: field.choice('probes', 'lightmap', 'vertices'),
  /** The texels that its second texture coordinates span. */
  corner: field.vec2(),
  size: field.vec2(),
  /** Whether its back has as many, right below those. */
  twoSided: field.boolean(),
  /** Whether its light is in the bake, and which layer it dims, or -1. */
  shines: field.boolean(),
  layer: whole(-1),
  /** The node as it was: its matrix in the space of `bake`, and a hash of the rest. */
  pose: field.list(field.number()),
  digest: whole(),
  /** A hash of the shape in another file that its geometry was unwrapped from, or 0. */
  original: whole(),
});

export const BAKED_COMPONENTS: readonly ComponentType[] = [Baking, Bake, Baked];
