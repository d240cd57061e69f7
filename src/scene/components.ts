import { defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { Dent, Feel } from './feel.ts';
import type { Material } from './material.ts';
import { Morph, Skin } from './skin.ts';
import type { Texture } from './texture.ts';

export const Mesh = defineComponent('Mesh', {
  geometry: field.asset<Geometry>('geometry'),
  /** Null takes the nearest `GroupMaterial`, or a plain grey. */
  material: field.asset<Material>('material'),
  castShadow: field.boolean({ default: true }),
  receiveShadow: field.boolean({ default: true }),
});

/** A material for the meshes on and below a node. The nearest one applies. */
export const GroupMaterial = defineComponent('GroupMaterial', {
  material: field.asset<Material>('material'),
  /** Also replaces the materials that meshes have of their own, and nearer groups that do not override. */
  override: field.boolean(),
});

/** How the meshes on and below a node look, with no material cloned. Tints and opacities multiply down the tree. */
export const Look = defineComponent('Look', {
  tint: field.color(),
  opacity: field.number({ default: 1, min: 0, max: 1 }),
  /** Null leaves it as it is above. */
  wireframe: field.optional(field.boolean()),
});

/**
 * Makes a node's children its levels of detail, finest first. Each list has one value for each level after the first; a
 * value beyond the last child is where the whole goes out of sight. Both are in the node's own units.
 */
export const Lod = defineComponent('Lod', {
  /** From the eye to the node, where each level takes over. */
  distances: field.list(field.number({ min: 0, unit: 'm' })),
  /** How far each level strays from the first. It takes over once that is under a pixel. Used in place of `distances`. */
  errors: field.list(field.number({ min: 0, unit: 'm' })),
});

/** Makes a subtree a space of its own, seen only from within or through a portal. The nearest one applies. */
export const Sector = defineComponent('Sector', {});

/** Puts a subtree in a sector, whatever its parent is in. */
export const InSector = defineComponent('InSector', {
  /** A node with a `Sector`, or null for the default sector. */
  sector: field.node(),
});

/** Shines along -Z, unless it is a point. */
export const Light = defineComponent('Light', {
  type: field.choice('point', 'directional', 'spot'),
  color: field.color(),
  /** Lux if directional, otherwise candela. */
  intensity: field.number({ default: 1, min: 0 }),
  /** Where it has faded to nothing; 0 for no limit. For a directional light, how far its shadows reach. */
  range: field.number({ min: 0, unit: 'm' }),
  /** From the axis to where a spot starts to fade. */
  innerAngle: field.number({ min: 0, max: Math.PI / 2, unit: 'rad' }),
  outerAngle: field.number({ default: Math.PI / 4, min: 0, max: Math.PI / 2, unit: 'rad' }),
  shadows: field.boolean(),
});

/** Looks along -Z. The scale of its node is ignored. */
export const Camera = defineComponent('Camera', {
  projection: field.choice('perspective', 'orthographic'),
  /** Vertical. */
  fov: field.number({ default: 60, min: 0.001, max: 179, unit: 'deg' }),
  /** Of an orthographic view. */
  height: field.number({ default: 2, min: 1e-9, unit: 'm' }),
  near: field.number({ default: 0.1, min: 0, unit: 'm' }),
  far: field.number({ default: 5000, min: 0, unit: 'm' }),
  /** A camera from a file, which is used only when there is no other. */
  viewpoint: field.boolean(),
});

/** Has its node's `Camera` draw into a texture, in place of that texture's own image. */
export const CameraTexture = defineComponent('CameraTexture', {
  texture: field.asset<Texture>('texture'),
  width: field.number({ default: 512, min: 1, max: 4096, integer: true, unit: 'px' }),
  height: field.number({ default: 512, min: 1, max: 4096, integer: true, unit: 'px' }),
  /** The most pictures in a second of the clock; 0 for one at each frame. */
  rate: field.number({ min: 0, unit: 'Hz' }),
});

const share = (initial: number, min = 0) => field.number({ default: initial, min, max: 1 });

/** Has its node's `Camera` draw into a window over the observer's views. Its sides are shares of the canvas. */
export const CameraWindow = defineComponent('CameraWindow', {
  left: share(0.68),
  top: share(0.68),
  width: share(0.3, 0.001),
  height: share(0.3, 0.001),
  /** In CSS pixels, inside the window's edge. */
  border: field.number({ default: 2, min: 0, unit: 'px' }),
  borderColor: field.color(),
});

/** The light from all around, the background and the exposure. The latest one that is shown applies. */
export const Environment = defineComponent('Environment', {
  /** An equirectangular panorama, best in HDR, with north in its middle. */
  image: field.asset<Texture>('texture'),
  /** Scales the light of `image`, `skybox` or the studio. */
  intensity: field.number({ default: 1, min: 0 }),
  /** Turns `image` and `skybox` about Y. */
  rotation: field.number({ unit: 'rad' }),
  /** Whether a neutral studio lights a world that has no `image` or `skybox`. */
  studio: field.boolean({ default: true }),
  /** Whether `image` is also the background. */
  showImage: field.boolean({ default: true }),
  background: field.color({ default: '#23262b' }),
  /** A flat picture that covers each view, in place of any other background. */
  backgroundImage: field.asset<Texture>('texture'),
  /** Right (+X), left, up, down, front (-Z) and back, as seen from inside. They also light a world with no `image`. */
  skybox: field.list(field.asset<Texture>('texture')),
  exposure: field.number({ default: 1, min: 0 }),
  /** The most stops by which exposure adapts to what is seen, either way. */
  autoExposure: field.number({ min: 0, max: 24 }),
  toneMapping: field.choice('neutral', 'agx', 'aces', 'none'),
});

export const SCENE_COMPONENTS = [
  Mesh,
  GroupMaterial,
  Look,
  Lod,
  Sector,
  InSector,
  Light,
  Camera,
  CameraTexture,
  CameraWindow,
  Environment,
  Skin,
  Morph,
  Feel,
  Dent,
];
