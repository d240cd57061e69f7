import { type ComponentValues, defineComponent } from '../../core/component.ts';
import { type Field, field } from '../../core/fields.ts';
import { image, length, narrowed, range, SOILS, share, sides } from '../fields.ts';
import { PLANT_KINDS } from './kinds.ts';

/** Each has its own impostors, in one image. */
export const MOST_SPECIES = 16;
const MOST_CLEARINGS = 10_000;

const channel = (): Field<'r' | 'g' | 'b' | 'a'> => field.choice('r', 'g', 'b', 'a');

const species = field.record({
  /** Its shape, where it has no `model`, and what all below is unless given. */
  kind: field.choice(...PLANT_KINDS),
  /** Its shape is then the meshes on and below that node, which may be hidden. */
  model: field.node(),
  /** Chooses the shapes that are generated. */
  seed: field.number({ integer: true }),
  /** Replaces the colour of generated leaves, petals or stone, or multiplies a model's. */
  color: field.optional(field.color()),
  /** How much the colour differs from plant to plant. */
  variation: share(0.5),
  /** How often it is chosen, beside the others that may grow there. */
  weight: field.number({ default: 1, min: 0, max: 1e6 }),
  /** The least and the most. */
  scale: field.optional(
    narrowed(
      field.vec2(),
      'the least scale and then the most, from 0.001 to 1000',
      ([least, most]) => least >= 0.001 && least <= most && most <= 1000,
    ),
  ),
  /** It grows where all of these hold. They replace those of its `Vegetation`. */
  heights: range(),
  slopes: range(),
  channel: field.optional(channel()),
  /** The kinds of a terrain's layers that it grows on. */
  soils: field.optional(field.list(field.choice(...SOILS))),
  /** About how far its top leans in a wind of 10 m/s. */
  sway: field.optional(field.number({ min: 0, max: 1, unit: 'rad' })),
  /** From upright to square to the ground. */
  lean: field.optional(share(0)),
  /** How deep it stands in the ground, at a scale of 1. */
  sink: field.number({ min: -1000, max: 1000, unit: 'm' }),
  /** The radius of what collides, at a scale of 1; 0 for nothing. Unless given, it is measured. */
  trunk: field.optional(field.number({ min: 0, max: 1000, unit: 'm' })),
  castShadow: field.optional(field.boolean()),
});

export type Species = (typeof species)['default'];

export const speciesOf = (input: Parameters<typeof species.parse>[0]): Species => species.parse(input, 'species');

/** Plants, scattered over a terrain or over level ground. */
export const Vegetation = defineComponent('Vegetation', {
  /** With none, it is a wood of broadleaf trees and conifers. */
  species: narrowed(field.list(species), `at most ${MOST_SPECIES} species`, (all) => all.length <= MOST_SPECIES),
  seed: field.number({ integer: true }),
  /** A terrain, or a model that holds one. Unless given, the nearest at or above its node, or else the first in its sector. */
  ground: field.node(),
  /** Along X and Z, about its node. Unless given, it covers all of its ground. */
  size: sides(),
  /** The side of the square that each plant has to itself. */
  spacing: field.optional(field.number({ default: 1, min: 0.01, max: 1e5, unit: 'm' })),
  /** The share of those squares that have a plant. The map, the glades and the species' rules multiply it. */
  density: share(1),
  /** Spans `size`, or else its terrain, with north at the top. */
  densityMap: image(),
  channel: channel(),
  /** Metres above its node, and radians from level. */
  heights: range(),
  slopes: range(),
  /** About the share of the ground that is left bare, in glades that are about `patchSize` across. */
  glades: share(0),
  patchSize: field.optional(length(1)),
  /** From 0, where each species stands in groves of about `patchSize`, to 1, where all are mixed evenly. */
  mixing: share(0.5),
  /** Circles where nothing grows, about X and Z in its node's space. */
  clearings: narrowed(
    field.list(field.record({ at: field.vec2(), radius: length(1) })),
    `at most ${MOST_CLEARINGS} clearings`,
    (all) => all.length <= MOST_CLEARINGS,
  ),
  viewDistance: field.optional(field.number({ default: 1, min: 0.01, max: 1e6, unit: 'm' })),
  /** Multiplies the distance out to which every plant is drawn. */
  detail: field.number({ default: 1, min: 0.25, max: 3 }),
});

export type VegetationValues = ComponentValues<typeof Vegetation>;
