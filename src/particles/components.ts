import { type ComponentType, type ComponentValues, defineComponent } from '../core/component.ts';
import { type Field, field } from '../core/fields.ts';
import type { Geometry } from '../geometry/geometry.ts';
import type { Material } from '../scene/material.ts';
import type { Texture } from '../scene/texture.ts';

const share = (initial = 0): Field<number> => field.number({ default: initial, min: 0, max: 1 });
const amount = (initial: number, unit?: string): Field<number> =>
  field.number({ default: initial, min: 0, max: 1e12, unit });
const cells = field.number({ default: 1, min: 1, max: 256, integer: true });

const running = {
  /** While it is off, the particles that are out live on. One that ends by itself turns it off, and on plays it again. */
  emitting: field.boolean({ default: true }),
  /** With null, an endless stream has always been running, and one that ends is given the present time. */
  start: field.optional(field.instant()),
  /** Starts it again at this interval. */
  repeat: field.optional(field.number({ default: 1, min: 0.02, unit: 's' })),
  /** Null takes the node's id, and `start`, so that no two are alike. */
  seed: field.optional(field.number({ integer: true })),
  /** The air's velocity, besides that of its sector's `Wind`. `drag` brings particles to it. */
  wind: field.vec3(),
  /** The share of the speed of that `Wind` that reaches it. */
  windShare: share(1),
  /** Whether colliding particles give their momentum to physics bodies. */
  push: field.boolean(),
  reportHits: field.boolean(),
  hit: field.event(
    field.record({ other: field.node(), point: field.vec3(), normal: field.vec3(), speed: field.number() }),
  ),
  /** The last particle of one that ends has died. */
  finished: field.event(field.record({})),
};

/** What sprites and particles are drawn with. */
const picture = {
  texture: field.asset<Texture>('texture'),
  /** Of a flipbook, which is read in rows from the top left. */
  columns: cells,
  rows: cells,
  color: field.color(),
  opacity: share(1),
  /** 0 covers what is behind it, and 1 only adds light. */
  glow: share(),
  /** Whether lights and shadows fall on it. If not, it ignores exposure and tone mapping. */
  lit: field.boolean(),
};

/** A source of particles. It sends them along its node's +Y, and its lengths follow the node's scale. */
export const Emitter = defineComponent('Emitter', {
  ...running,
  rate: amount(10, '1/s'),
  /** How long `rate` goes on, from the start; null for ever. */
  duration: field.optional(amount(1, 's')),
  bursts: field.list(field.record({ time: amount(0, 's'), count: amount(1) })),

  /** Makes it a sub-emitter: it emits from the particles of that node's `Emitter`. */
  from: field.node(),
  /** When it does: `count` at each death, birth or hit, or `rate` all through their life. */
  on: field.choice('death', 'birth', 'hit', 'life'),
  count: amount(1),

  /** A sphere sends them outwards. A cone fans them out from a disc. `mesh` is the meshes on and below `surface`. */
  shape: field.choice('point', 'box', 'sphere', 'cone', 'mesh'),
  box: field.vec3({ default: [1, 1, 1] }),
  radius: amount(0.5, 'm'),
  /** Only from the outside of a box, a sphere or a cone's disc. */
  hollow: field.boolean(),
  /** Null is the emitter's own node. */
  surface: field.node(),
  /** How far a particle's aim may stray. */
  spread: field.number({ default: 0.3, min: 0, max: Math.PI, unit: 'rad' }),
  speed: field.number({ default: 1, min: -1e6, max: 1e6, unit: 'm/s' }),
  /** The share of the node's velocity, or of the parent particle's, that it starts with. */
  inherit: field.number({ min: -10, max: 10 }),
  life: field.number({ default: 2, min: 0.001, max: 120, unit: 's' }),
  /** The height of its picture, or the scale of its mesh. */
  size: amount(0.1, 'm'),
  /** Each particle's value is up to this share above or below. */
  speedVariation: share(),
  lifeVariation: share(),
  sizeVariation: share(),

  /** The share of the world's gravity that it feels. */
  gravity: field.number({ min: -1000, max: 1000 }),
  acceleration: field.vec3(),
  drag: field.number({ min: 0, max: 1000, unit: '1/s' }),
  turbulence: amount(0, 'm/s²'),
  /** Of the largest eddies. */
  turbulenceSize: field.number({ default: 2, min: 1e-6, unit: 'm' }),
  /** Whether `ForceField`s push it. */
  fields: field.boolean({ default: true }),
  mass: field.number({ default: 0.01, min: 1e-12, max: 1e6, unit: 'kg' }),
  /** Whether particles move with the node. They then meet no field and no surface. */
  local: field.boolean(),
  collision: field.choice('none', 'bounce', 'stick', 'die'),
  /** The shares of its speed that a bounce keeps off the surface, and loses along it. */
  restitution: share(0.4),
  friction: share(0.2),

  /** An upright billboard stands on its point, a flat one lies level, and a streak lies along its path. */
  draw: field.choice('billboard', 'upright', 'flat', 'streak', 'mesh'),
  /** A built-in picture, for where there is no `texture`. */
  image: field.choice('glow', 'disc', 'flame', 'smoke', 'spray'),
  ...picture,
  /** Null plays a flipbook once over the life. */
  frameRate: field.optional(amount(24, '1/s')),
  randomFrame: field.boolean(),
  /** Multiplies `color`. */
  intensity: field.number({ default: 1, min: 0, max: 10_000 }),
  /** Keys from birth, at 0, to death, at 1. Each value multiplies the field of its name. */
  overLife: field.list(
    field.record({
      at: share(),
      size: field.optional(amount(1)),
      color: field.optional(field.color()),
      opacity: field.optional(share(1)),
      glow: field.optional(share(1)),
    }),
  ),
  /** The most that it is turned at birth, either way. */
  rotation: amount(0, 'rad'),
  /** The fastest that it turns, either way. */
  spin: amount(0, 'rad/s'),
  /** A streak shows this much of its path. */
  stretch: amount(0.04, 's'),
  /** It fades over this share of its size where it meets a mesh. */
  soft: amount(0.5),
  /** Whether particles that cover each other are drawn from back to front. */
  sorted: field.boolean({ default: true }),
  geometry: field.asset<Geometry>('geometry'),
  material: field.asset<Material>('material'),
  /** Whether a mesh's +Y follows its path. */
  aligned: field.boolean(),
});

/** A ready-made set of emitters. Scale its node to size it. */
export const ParticleEffect = defineComponent('ParticleEffect', {
  preset: field.choice('fire', 'smoke', 'sparks', 'steam', 'waterJet', 'explosion', 'dust'),
  ...running,
  /** Multiplies the number of particles. */
  amount: field.number({ default: 1, min: 0, max: 1e6 }),
  tint: field.color(),
});

/** A picture that faces the eye. */
export const Sprite = defineComponent('Sprite', {
  ...picture,
  /** Its width follows from the picture. */
  height: amount(1),
  /** What `height` is in: metres, which the node scales, or CSS pixels at any distance. */
  unit: field.choice('m', 'px'),
  /** The point of the picture that is at the node: [0, 0] is its bottom left. */
  anchor: field.vec2({ default: [0.5, 0.5] }),
  /** Whether it turns only about Y, as a tree would. */
  upright: field.boolean(),
  rotation: field.number({ unit: 'rad' }),
  /** The cell that it shows, or starts from. */
  frame: field.number({ min: 0, integer: true }),
  /** How many cells it plays; null for all from `frame` on. */
  frames: field.optional(field.number({ default: 1, min: 1, integer: true })),
  /** 0 stands still. */
  frameRate: amount(0, '1/s'),
  loop: field.boolean({ default: true }),
  /** Null is time 0 for a loop. Any other is given the present time. */
  start: field.optional(field.instant()),
  /** Whether it shows through all that is in front of it. */
  onTop: field.boolean(),
});

/** Has a node, with all below it, drawn with its +Z towards the observer. */
export const Billboard = defineComponent('Billboard', {
  /** Whether it turns only about Y. */
  upright: field.boolean(),
});

export type EmitterValues = ComponentValues<typeof Emitter>;
export type EmitterOptions = NonNullable<Parameters<typeof Emitter>[0]>;
export type EffectValues = ComponentValues<typeof ParticleEffect>;
export type SpriteValues = ComponentValues<typeof Sprite>;

export const PARTICLE_COMPONENTS: readonly ComponentType[] = [Emitter, ParticleEffect, Sprite, Billboard];
