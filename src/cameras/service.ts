import type { Node } from '../core/node.ts';
import { defineService, type Point } from '../core/plugin.ts';

export interface Cameras {
  /** Makes a camera the active one, and glides the picture to it: in `seconds`, or its `CameraTransition`'s, or 0.8. */
  switchTo(camera: Node, seconds?: number): void;
  /** Whether the picture is between two cameras. */
  readonly gliding: boolean;
}

/** `engine.get(Cameras)`, once the plugin `cameras()` is installed. */
export const Cameras: Point<Cameras> = defineService('cameras');
