import { defineService, type Point } from '../../core/plugin.ts';
import type { Device } from '../../input/devices.ts';
import type { HidAvailability } from '../local/hid.ts';
import type { ForceEffect } from './effects.ts';
import type { AxisLayout } from './layout.ts';

export interface PlayOptions {
  /** An input device's id or kind, such as `joystick` or `rightHand`. All of them unless given. */
  device?: string;
  /** Until it is stopped, unless given. */
  seconds?: number;
}

export interface PlayingEffect<Effect extends ForceEffect = ForceEffect> {
  /** `force` if any of its devices plays the effect itself, `rumble` if one shakes in its stead, and else `none`. */
  readonly mode: 'force' | 'rumble' | 'none';
  /** False once it is stopped, or its time is up. */
  readonly playing: boolean;
  /** It may be called at every frame. */
  change(values: Partial<Omit<Effect, 'type'>>): void;
  stop(): void;
}

export interface Joysticks {
  /** Those that are plugged in, or being replayed. */
  readonly connected: readonly Device[];
  /** Whether this page has WebHID, which force feedback needs. Axes and buttons do not. */
  readonly availability: HidAvailability;
  /** Has the browser ask the user for one. Call it from a click. Resolves to whether one was chosen. */
  request(): Promise<boolean>;
  /** Whether the joystick of that id plays forces itself. */
  hasForces(device: string): boolean;
  /** Says which axis is which, for each joystick whose name contains `name`. Null goes back to the guess. */
  nameAxes(name: string, axes: AxisLayout | null): void;
  /** Plays on joysticks, gamepads and controllers, also on those that are plugged in later. */
  play<Type extends ForceEffect['type']>(
    effect: ForceEffect & { type: Type },
    options?: PlayOptions,
  ): PlayingEffect<ForceEffect & { type: Type }>;
  stopAll(): void;
  /** Scales what force motors do, from 0 to 1. It is 0.5 at first, since some wheels can hurt a wrist. */
  gain: number;
}

/** `engine.get(Joysticks)`, once the plugin `devices()` is installed. */
export const Joysticks: Point<Joysticks> = defineService('joysticks');
