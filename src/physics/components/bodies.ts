import { defineComponent } from '../../core/component.ts';
import { field, typedNumbers } from '../../core/fields.ts';
import type { Geometry } from '../../geometry/geometry.ts';

const length = field.optional(field.number({ min: 0, unit: 'm' }));
const names = field.list(field.string());
/** Where two differ, the later in this list wins, but for `auto`, which always gives way. */
export const COMBINE_RULES = ['auto', 'multiply', 'maximum', 'minimum', 'average'] as const;

/** Two things collide only if each accepts the other. */
export const filterFields = {
  /** The collision groups that it belongs to. */
  groups: names,
  /** If there are any, it collides only with members of these groups. */
  collidesWith: names,
  /** It never collides with members of these. */
  ignores: names,
};

/** Where two things met, in world space. */
export const touchFields = {
  /** The node with the other `Body` or `Character`; else that with the `Collider`, or the mesh that was walked into. */
  other: field.node(),
  point: field.vec3(),
  /** Points away from `other`. */
  normal: field.vec3(),
  /** At which they were closing, along the normal. */
  speed: field.number({ unit: 'm/s' }),
};

const other = field.record({ other: touchFields.other });

/** Makes one rigid body of the colliders on and below a node. With none, it takes the shapes of its meshes. */
export const Body = defineComponent('Body', {
  /** Physics moves a dynamic body. A kinematic one follows its node, or keeps its `velocity`, and nothing stops it. */
  type: field.choice('dynamic', 'kinematic', 'static'),
  /** Null works it out from the colliders' volumes and densities. */
  mass: field.optional(field.number({ min: 0, unit: 'kg' })),
  /** In the node's own space. */
  centerOfMass: field.optional(field.vec3()),
  /** Moments about the principal axes, in kg m². With 0 it cannot turn about that axis. */
  inertia: field.optional(field.vec3()),
  /** From the principal axes to the node's. */
  inertiaRotation: field.quat(),
  /** What it starts with, in the space of its parent. A change sets it again; `Physics` has the present one. */
  velocity: field.vec3(),
  /** The same for its spin: an axis whose length is radians a second. */
  angularVelocity: field.vec3(),
  gravityScale: field.number({ default: 1 }),
  /** The share of its speed that it loses in a second. */
  damping: field.number({ min: 0, unit: '1/s' }),
  angularDamping: field.number({ default: 0.05, min: 0, unit: '1/s' }),
  /** The share of the speed of its sector's `Wind` that reaches it. With 0 it meets no air. */
  windShare: field.number({ min: 0, max: 1 }),
  /** Sweeps it along its path when it is fast, so that it cannot pass through thin things. */
  continuous: field.boolean({ default: true }),
  /** Whether it stops being simulated while it is at rest. */
  sleeps: field.boolean({ default: true }),
  /** Whether it emits `touched` and `parted`. */
  reportContacts: field.boolean(),
  touched: field.event(field.record(touchFields)),
  parted: field.event(other),
});

/**
 * A shape to collide with, in its node's space and scaled with it. It belongs to the nearest `Body` on or above the node, and
 * is static if there is none. Sizes that are null are fitted to `geometry`, or else to the meshes on and below the node.
 */
export const Collider = defineComponent('Collider', {
  /** `auto` is a built-in shape's own, else `convex` in a dynamic body or a trigger, else `mesh`. */
  shape: field.choice('auto', 'box', 'sphere', 'capsule', 'cylinder', 'convex', 'mesh', 'heightfield', 'plane'),
  /** A trigger stops nothing, and reports what enters it. A barrier stops only characters. */
  role: field.choice('solid', 'trigger', 'barrier'),
  /** Of a box. Of a height field or a plane, X and Z are its extent; a plane with none has no edge. */
  size: field.optional(field.vec3()),
  radius: length,
  /** Makes a capsule or a cylinder taper towards +Y. A cylinder with 0 is a cone. */
  topRadius: length,
  /** Along Y, from tip to tip. */
  height: length,
  /** Moves and turns the shape within the node. */
  offset: field.vec3(),
  rotation: field.quat(),
  /** A collision mesh, in place of those that are drawn. */
  geometry: field.asset<Geometry>('geometry'),
  /** Of a height field, in metres: rows that run along +X, from -Z to +Z. */
  heights: field.optional(typedNumbers(Float32Array)),
  /** Heights in a row. 0 takes the field to be square. */
  columns: field.number({ min: 0, integer: true }),
  density: field.number({ default: 1000, min: 0, unit: 'kg/m³' }),
  friction: field.number({ default: 0.5, min: 0 }),
  restitution: field.number({ min: 0, max: 1 }),
  /** How two colliders' values give their contact's. `auto` is the geometric mean of friction, and the greater restitution. */
  frictionCombine: field.choice(...COMBINE_RULES),
  restitutionCombine: field.choice(...COMBINE_RULES),
  /** The depth of the rounded layer, within its size, that keeps contacts cheap: 5 cm at most. Null suits it to the size. */
  skin: length,
  ...filterFields,
  /** Of a trigger. */
  entered: field.event(other),
  exited: field.event(other),
});

/** Says whether the meshes on and below a node, where they have no collider, are solid. The nearest one applies. */
export const Walkable = defineComponent('Walkable', {
  enabled: field.boolean({ default: true }),
});

/** Pushes dynamic and soft bodies, in its node's sector. */
export const ForceField = defineComponent('ForceField', {
  /** Along the node's -Z, away from the node, or anticlockwise around its Y. */
  type: field.choice('directional', 'radial', 'vortex'),
  /** Below 0 it pushes the other way. */
  strength: field.number({ default: 10 }),
  /** What `strength` is: m/s² whatever the mass, newtons, or the speed of a wind that drags things along by their area. */
  mode: field.choice('acceleration', 'force', 'wind'),
  /** It acts in a box of this size, or else within `radius`, or with neither everywhere. */
  size: field.optional(field.vec3()),
  radius: length,
  /** `linear` fades to nothing at the edge. With `square`, `strength` is that at 1 m, and it falls with distance squared. */
  falloff: field.choice('none', 'linear', 'square'),
  /** The share by which it varies with time and place. */
  gusts: field.number({ min: 0, max: 1 }),
});

/** Settings for the whole world. The latest one applies. */
export const PhysicsSettings = defineComponent('PhysicsSettings', {
  gravity: field.vec3({ default: [0, -9.81, 0] }),
  /** Splits each fixed step, for stiff machines and tall stacks. */
  substeps: field.number({ default: 1, min: 1, max: 16, integer: true }),
  /** How far resting bodies may sink into each other. Null is 4 mm, rising to 2 cm as from 400 to 2,000 are awake. */
  overlap: field.optional(field.number({ min: 0, max: 1, unit: 'm' })),
});
