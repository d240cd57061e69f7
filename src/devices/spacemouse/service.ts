import type { Vec3 } from '../../core/math.ts';
import { defineService, type Point } from '../../core/plugin.ts';
import type { Device } from '../../input/devices.ts';
import type { HidAvailability } from '../local/hid.ts';

/** How the cap is held, in the view's axes: X right, Y up, and Z towards the user. Each number is from -1 to 1. */
export interface CapMotion {
  readonly push: Vec3;
  /** Anticlockwise about each axis. */
  readonly turn: Vec3;
}

export interface SpaceMouse {
  /** Whether this page can reach one, and if not, why. */
  readonly availability: HidAvailability;
  /** Has the browser ask the user for one. Call it from a click. Resolves to whether one was chosen. */
  request(): Promise<boolean>;
  /** Those that are plugged in, or being replayed. */
  readonly connected: readonly Device[];
  /** Of them all, past the dead zone. Null at rest. */
  readonly motion: CapMotion | null;
  /** The share of each axis that counts as rest. 0.06 at first. */
  deadZone: number;
  /** Keeps the cap out of the action map until the function that it returns is called, while you read `motion`. */
  claim(): () => void;
  /** Whether a `claim` or a `SpaceMouseTarget` has the cap. */
  readonly claimed: boolean;
}

/** `engine.get(SpaceMouse)`, once the plugin `devices()` is installed. */
export const SpaceMouse: Point<SpaceMouse> = defineService('spacemouse');
