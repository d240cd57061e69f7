import { type ComponentType, type ComponentValues, defineComponent } from '../../core/component.ts';
import { field } from '../../core/fields.ts';
import { narrowed, share, sides } from '../fields.ts';

function waterFields(color: string, clarity: number, density: number) {
  return {
    /** What deep water shows by daylight, apart from what it mirrors. */
    color: field.color({ default: color }),
    /** How deep one sees. Reds are lost far sooner. */
    clarity: field.number({ default: clarity, min: 0.1, max: 200, unit: 'm' }),
    /** Null takes the weather's, or else the `Wind`'s. */
    windSpeed: field.optional(field.number({ min: 0, max: 150, unit: 'm/s' })),
    /** Where it blows from, clockwise from north. */
    windDirection: field.optional(field.number({ unit: 'rad' })),
    /** 0 gives round crests, and 1 the sharpest. */
    choppiness: share(0.8),
    foam: field.number({ default: 1, min: 0, max: 4 }),
    caustics: field.number({ default: 1, min: 0, max: 4 }),
    /** Carries what floats, along X and Z, in metres a second. */
    current: narrowed(field.vec2(), 'two speeds from -100 to 100', (both) =>
      both.every((part) => Math.abs(part) <= 100),
    ),
    density: field.number({ default: density, min: 1, max: 20000, unit: 'kg/m³' }),
  };
}

/** An endless sea at its node's height, in its node's sector. */
export const Ocean = defineComponent('Ocean', {
  ...waterFields('#06344d', 22, 1025),
  /** How far the wind has blown over open water. Null is far enough for the sea to be fully grown. */
  fetch: field.optional(field.number({ min: 1, max: 1e7, unit: 'm' })),
  /** The significant height of waves from far off, which come whatever the wind. */
  swell: field.number({ min: 0, max: 20, unit: 'm' }),
  swellLength: field.number({ default: 70, min: 8, max: 400, unit: 'm' }),
  /** Where it comes from, clockwise from north. */
  swellDirection: field.number({ default: Math.PI, unit: 'rad' }),
  /** Scales the sound of waves on shores. */
  surf: field.number({ default: 1, min: 0, max: 4 }),
});

/** A lake or a pool, level with its node and centred on it. It turns with the node about Y, and takes no scale. */
export const Lake = defineComponent('Lake', {
  ...waterFields('#0d3330', 6, 1000),
  /** Along its own X and Z. */
  size: narrowed(field.vec2({ default: [10, 10] }), 'two lengths from 0.01 to 1e5', (both) =>
    both.every((side) => side >= 0.01 && side <= 1e5),
  ),
  shape: field.choice('rectangle', 'ellipse'),
  /** What lies deeper, such as a room under a pool, is dry. */
  depth: field.number({ default: 5, min: 0.01, max: 2000, unit: 'm' }),
});

/** Has its node stir water that it touches. Characters and moving bodies do so without one. */
export const Wake = defineComponent('Wake', {
  /** 0 turns it off. */
  strength: field.number({ default: 1, min: 0, max: 10 }),
  /** Its width and length at the waterline, along its own X and Z. Null takes those of the meshes on and below it. */
  size: sides(),
});

export type OceanValues = ComponentValues<typeof Ocean>;
export type LakeValues = ComponentValues<typeof Lake>;

export const WATER_COMPONENTS: readonly ComponentType[] = [Ocean, Lake, Wake];
