// What a device file says that each device is for. Plain data with no address in it, so a page may be sent it.
import type { Quat, Vec3 } from '../core/math.ts';

export interface Pose {
  readonly position: Vec3;
  readonly rotation: Quat;
}

export interface SensorName {
  readonly device: string;
  readonly sensor: number;
}

export interface TrackedRole extends SensorName {
  /** From the sensor to the point between the eyes, or to the tip, in the sensor's frame. Reports do not include it. */
  readonly offset: Pose;
}

export interface HandRole {
  readonly tracker: TrackedRole | null;
  /** The control that each button is, such as `trigger`, by its number. */
  readonly buttons: (SensorName & { readonly controls: readonly (string | null)[] }) | null;
  /** The channels of its stick. */
  readonly stick: (SensorName & { readonly x: number; readonly y: number; readonly invertY: boolean }) | null;
  readonly glove: GloveRole | null;
}

export interface GloveRole extends SensorName {
  /** The channels of the thumb, index, middle, ring and little finger, each from the knuckle outwards. */
  readonly fingers: readonly (readonly number[])[];
  /** What each channel reads on a flat hand and on a fist, by its number. Null until it is calibrated. */
  readonly open: readonly number[] | null;
  readonly closed: readonly number[] | null;
}

export interface Roles {
  readonly head: TrackedRole | null;
  /** The right hand. */
  readonly wand: HandRole | null;
  readonly leftHand: HandRole | null;
  /** A force device's name. Its address and limits stay in Node. */
  readonly stylus: { readonly device: string } | null;
}

export const NO_ROLES: Roles = { head: null, wand: null, leftHand: null, stylus: null };
