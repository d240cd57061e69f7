import { defineService, type Point } from '../../core/plugin.ts';
import type { Side } from '../../display/immersion/room.ts';
import type { Gestures } from '../../display/xr/gestures.ts';
import type { Calibration } from './calibration.ts';

/** One of the user's hands in this frame, whatever senses it. */
export interface HandState {
  readonly source: 'glove' | 'webxr';
  /** Of the thumb, index, middle, ring and little finger: 0 is flat and 1 is a fist. */
  readonly curls: readonly number[];
  /** WebXR's 25 joints in its order, as a matrix of 16 numbers each, from the wrist: palm down, and fingers along -Z. */
  readonly joints: Float32Array;
  readonly gestures: Readonly<Gestures>;
  readonly calibrated: boolean;
}

/** Plain JSON. */
export type SavedCalibration = Readonly<Partial<Record<Side, Calibration>>>;

export interface Hands {
  /** Null while nothing senses that hand. */
  readonly left: HandState | null;
  readonly right: HandState | null;
  /** Takes how the hand is held now as flat, or as a fist. It applies once both are taken, and returns whether they are. */
  calibrate(side: Side, pose: 'open' | 'closed'): boolean;
  /** What `calibrate` and `loadCalibration` have given. */
  saveCalibration(): SavedCalibration;
  /** Replaces that. A side that is left out goes back to its device file's. A bad entry throws and changes nothing. */
  loadCalibration(saved: SavedCalibration): void;
}

/** `engine.get(Hands)`, once the plugin `devices()` is installed. */
export const Hands: Point<Hands> = defineService('hands');
