import { GuidedCamera } from '../agents/components.ts';
import { type ComponentType, defineComponent } from '../core/component.ts';
import { field } from '../core/fields.ts';

const seconds = (initial: number) => field.number({ default: initial, min: 0, unit: 's' });
const metres = (initial: number) => field.number({ default: initial, min: 0, unit: 'm' });
const speed = (initial: number) => field.number({ default: initial, min: 0, unit: 'm/s' });
const tilt = { min: -Math.PI / 2, max: Math.PI / 2, unit: 'rad' };
const enabled = field.boolean({ default: true });
/** Multiplies the action `look`. With 0 the user cannot turn it. */
const sensitivity = field.number({ default: 1 });

const following = {
  /** Null is the camera's parent. */
  target: field.node(),
  /** Above the target's origin. Null is a `Character`'s eyes in its present stance. Lengths follow the target's scale. */
  height: field.optional(field.number({ unit: 'm' })),
  /** 0 looks north, and more turns left. Null starts the way that the target faces. */
  yaw: field.optional(field.number({ unit: 'rad' })),
  sensitivity,
  /** Whether a click locks the mouse. If not, or where that is refused, a drag looks around. */
  pointerLock: field.boolean({ default: true }),
};

/** Looks out of a target's eyes. */
export const FirstPersonCamera = defineComponent('FirstPersonCamera', {
  ...following,
  /** Above 0 it looks up. */
  pitch: field.number(tilt),
  /** Moves the eye in the target's own space, as to a driver's seat. */
  offset: field.vec3(),
  /** Whether it turns and tilts with the target, as in a cockpit. `yaw` then counts from the target's front. */
  mounted: field.boolean(),
  /** Keeps the target's meshes out of the picture while this camera is in use. */
  hideTarget: field.boolean({ default: true }),
});

/** Follows a target from behind, and comes nearer where a wall is in the way. */
export const ChaseCamera = defineComponent('ChaseCamera', {
  ...following,
  pitch: field.number({ default: -0.3, ...tilt }),
  distance: metres(4),
  /** How far the action `zoom` takes it. */
  minDistance: metres(1),
  maxDistance: metres(20),
  /** Looks past the target, this far to its right. */
  shoulder: field.number({ unit: 'm' }),
  /** How far it trails the target, in time. */
  lag: seconds(0.08),
  /** The time that it takes to swing round behind the target. 0 never does. Null is 0 for a `Character`, and otherwise 0.4. */
  swing: field.optional(seconds(0)),
  collide: field.boolean({ default: true }),
});

/** Stays where it is, and turns to keep a target in view. */
export const TrackingCamera = defineComponent('TrackingCamera', {
  target: field.node(),
  /** The point to look at, in the target's own space. */
  offset: field.vec3(),
  lag: seconds(0.15),
  /** Zooms so that the picture is this high at the target. Null leaves the lens alone. */
  frameHeight: field.optional(field.number({ min: 0.001, unit: 'm' })),
});

/** Circles a point. What is null at first is taken from where the camera stands. */
export const OrbitCamera = defineComponent('OrbitCamera', {
  target: field.node(),
  /** From the target, or with none from the origin, in world axes. Panning moves it. */
  center: field.vec3(),
  yaw: field.optional(field.number({ unit: 'rad' })),
  pitch: field.optional(field.number(tilt)),
  distance: field.optional(metres(0)),
  minDistance: metres(0.01),
  maxDistance: metres(1e6),
  minPitch: field.number({ default: tilt.min, ...tilt }),
  maxPitch: field.number({ default: tilt.max, ...tilt }),
  /** Turns by itself, anticlockwise from above. */
  spin: field.number({ unit: 'rad/s' }),
  sensitivity,
  lag: seconds(0.06),
});

/** Flies where it looks, through anything. */
export const FlyCamera = defineComponent('FlyCamera', {
  /** The action `zoom` changes it, and `run` makes it four times as much. */
  speed: speed(5),
  sensitivity,
  pointerLock: field.boolean(),
  /** How long it takes to start and stop. */
  lag: seconds(0.12),
});

/** Goes from viewpoint to viewpoint. */
export const TourCamera = defineComponent('TourCamera', {
  /** Nodes to look from, with their lenses if they have a `Camera`. With none, it takes every camera that has no controller. */
  stops: field.list(field.node()),
  /** From one to the next, and at each. With no wait it sweeps through them in one curve. */
  travel: field.number({ default: 3, min: 0.001, unit: 's' }),
  wait: seconds(1.5),
  loop: field.boolean({ default: true }),
  playing: field.boolean({ default: true }),
  /** How far it has got. */
  time: seconds(0),
  /** Gives the stop. */
  arrived: field.event(field.node()),
});

/** When this camera becomes the active one, the picture glides to it from the last. */
export const CameraTransition = defineComponent('CameraTransition', { seconds: seconds(0.8) });

/** Walks its node's `Character` by the actions, relative to the active camera. */
export const Player = defineComponent('Player', {
  enabled,
  walkSpeed: speed(2.2),
  runSpeed: speed(5),
  crouchSpeed: speed(1.2),
  crawlSpeed: speed(0.7),
});

/** Drives its node's `Vehicle` or `Boat` by the actions. */
export const Driver = defineComponent('Driver', {
  /** Turned off, it leaves a vehicle with its handbrake on, and a boat with its sails furled. */
  enabled,
  /** How long the wheel takes from straight to full lock, so that keys do not jerk it. */
  steerTime: seconds(0.25),
});

/** Those that the user steers. */
export const STEERED: readonly ComponentType[] = [FirstPersonCamera, ChaseCamera, OrbitCamera, FlyCamera];
const DIRECTED: readonly ComponentType[] = [...STEERED, TrackingCamera, TourCamera];
export const CONTROLLERS: readonly ComponentType[] = [...DIRECTED, GuidedCamera];
export const CAMERA_COMPONENTS: readonly ComponentType[] = [...DIRECTED, CameraTransition, Player, Driver];
