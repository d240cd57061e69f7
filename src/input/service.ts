import type { Vec2 } from '../core/math.ts';
import { definePoint, defineService, type Point } from '../core/plugin.ts';
import type { Action, ActionOptions, SavedBindings } from './action-map.ts';
import type { Binding, BindingPart } from './bindings.ts';
import type { Device, DeviceFeed, DeviceOptions, Rumble } from './devices.ts';
import type { ActionEvent } from './period.ts';

export interface RebindOptions {
  /** Which control of a composite, such as `up`. The whole `control` unless given. */
  part?: BindingPart;
  signal?: AbortSignal;
}

/** In the `fixed` phase, "since the last frame" below means since the last fixed step. An unknown action throws. */
export interface Input {
  /** While false, every action is at rest, and keys and the pointer are left to the page. */
  enabled: boolean;
  readonly actions: readonly Action[];
  /** Those that the program defined, and the standard ones that something reads at present. Only these take keys from the page. */
  readonly answered: readonly Action[];
  /** Adds an action, or replaces the one of that name. */
  define(name: string, options: ActionOptions): void;

  /** Whether it is held, or was at any time since the last frame. */
  down(action: string): boolean;
  /** Whether that happened since the last frame. */
  pressed(action: string): boolean;
  released(action: string): boolean;
  /** Of a button or an axis. A tap between two frames counts as held for one. */
  value(action: string): number;
  /** Right and up are positive. */
  vector(action: string): Vec2;
  /** The presses and releases since the last frame, in order. */
  readonly events: readonly ActionEvent[];
  /** Puts an action at rest for the rest of this frame, so that later systems do not answer it too. */
  consume(action: string): void;

  /** Lays the user's bindings over an action's own. Null takes them away. */
  bind(action: string, bindings: readonly Binding[] | null): void;
  /** The next control that is pressed, which then sets off no action. Null after Escape, an abort or another capture. */
  capture(options?: { signal?: AbortSignal }): Promise<string | null>;
  /** Captures a control, and puts it in place of the action's first of that kind of device. */
  rebind(action: string, options?: RebindOptions): Promise<string | null>;
  saveBindings(): SavedBindings;
  /** Replaces all the user's bindings. If any is not valid, it throws and changes nothing. */
  loadBindings(saved: SavedBindings): void;

  readonly devices: readonly Device[];
  /** The one that was used last. */
  readonly device: Device | null;
  /** Where the mouse or a finger is in the picture, in CSS pixels. Null while a gamepad is in use, or the mouse is locked. */
  readonly cursor: Vec2 | null;
  /** Where one control stands now, whatever it is bound to: `joystick/throttle`. */
  control(control: string): number;
  connect(options: DeviceOptions): DeviceFeed;
  /** Shakes the devices of one id or kind, or else all that can. Unless given: both motors in full, for 0.2 s. */
  rumble(effect?: Partial<Rumble> & { device?: string }): void;
  /** Whether a click is to lock the mouse. Cameras set it. */
  pointerLock: boolean;
  readonly pointerLocked: boolean;
}

/** `engine.get(Input)`, once the plugin `input()` is installed. */
export const Input: Point<Input> = defineService('input');

export interface OpenSource {
  /** Runs at the start of each frame, before actions are read. */
  poll?(): void;
  /** Disconnect its devices here. */
  close(): void;
}

/** Finds devices, and feeds them in through `input.connect`. Each is opened in the first frame after it is added. */
export type InputSource = (input: Input) => OpenSource;
export const InputSources: Point<InputSource> = definePoint('input sources');
