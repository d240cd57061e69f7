import type { Quat, Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { defineService, type Point } from '../core/plugin.ts';
import type { LoopTiming } from './timing.ts';

export type StylusDevice = 'force' | 'rightHand' | 'leftHand' | 'mouse' | 'node';

/** Places and directions are the world's, as of the start of this frame. */
export interface StylusState {
  readonly device: StylusDevice;
  /** Where the hand has the tip, and where surfaces have let it go. */
  readonly tip: Vec3;
  readonly proxy: Vec3;
  readonly rotation: Quat;
  /** On the hand, in newtons. */
  readonly force: Vec3;
  readonly touching: Node | null;
  /** The volume that drags on it. */
  readonly inside: Node | null;
  /** The share of the force that is let through, from 0 to 1. */
  readonly gain: number;
  /** A force device's, one bit each. */
  readonly buttons: number;
  /** Whether a mesh near it cannot be felt yet. A million triangles take about a second. */
  readonly preparing: boolean;
}

export interface Haptics {
  /** Null until its loop runs, and while nothing holds it. */
  state(stylus: Node): StylusState | null;
  /** Of its loop's steps since the last call, to the last hundred. Null with no loop. */
  takeTiming(stylus: Node): LoopTiming | null;
}

/** `engine.get(Haptics)`, once the plugin `haptics()` is installed. */
export const Haptics: Point<Haptics> = defineService('haptics');
