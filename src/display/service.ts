import { defineService, type Point } from '../core/plugin.ts';
import type { DisplayLayout } from './layout/types.ts';
import type { HeadPose, Vantage } from './vantage.ts';

export interface ShowOptions {
  /** The names of the windows that this canvas shows, side by side in the layout's order. All unless given. */
  windows?: readonly string[];
  /** `row` puts them side by side. `room` shows the screens where they stand, as a model seen from behind the head. */
  arrange?: 'row' | 'room';
}

/** What the canvas shows in place of the camera's own picture. */
export interface Display {
  readonly layout: DisplayLayout | null;
  /** Null goes back to the camera's picture. It throws if one of the windows asks for active stereo. */
  show(layout: DisplayLayout | null, options?: ShowOptions): void;
  /** A grid, each screen's name and which eye is which, in place of the world. */
  testPattern: boolean;
  /** Where a tracker says that the head is in the room. A tracked `Rig` has its own, and null is the layout's. */
  head: HeadPose | null;
  /** While it is set, it is used in place of the camera and the head. */
  vantage: Vantage | null;
}

/** `engine.get(Display)`, once the plugin `display()` is installed. */
export const Display: Point<Display> = defineService('display');
