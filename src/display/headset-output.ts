import { defineService, type Point } from '../core/plugin.ts';

export interface HeadsetOutputOptions {
  /** From 0 to 1. */
  foveation: number;
  /** Times the resolution that the headset advises. */
  resolutionScale: number;
  /** Whether the real world shows where nothing is drawn. */
  passthrough: boolean;
}

/** The renderer, while it draws to a headset. */
export interface HeadsetOutput {
  /** Whether one draw serves both eyes. */
  readonly multiview: boolean;
  /** Call it in each of the session's frames before the engine's, with the pose in the rig's space. Null draws nothing. */
  aim(pose: XRViewerPose | null): void;
  /** Metres to add to the height of the poses that `aim` is given, for a space that knows no floor. */
  lift: number;
  /** How far the edges of sight are darkened, from 0 to 1. */
  vignette: number;
  /** How far all is darkened, from 0 to 1. */
  fade: number;
  /** Goes back to the canvas, with the settings that it had. */
  close(): void;
}

/** @internal Gives the session its layer, and switches the renderer to it. `display()` provides it beside a renderer. */
export const OpenHeadsetOutput: Point<(session: XRSession, options: HeadsetOutputOptions) => Promise<HeadsetOutput>> =
  defineService('headset output');
