import { defineEvent } from '../../core/events.ts';
import { field } from '../../core/fields.ts';
import { defineService, type Point } from '../../core/plugin.ts';
import type { ImmerseOptions, Immersion } from '../immersion.ts';
import type { Availability, HeadsetMode } from './availability.ts';

export interface HeadsetOptions extends Pick<ImmerseOptions, 'start' | 'locomotion'> {
  /** `vr` unless given. With `ar`, the real world shows where nothing is drawn. */
  mode?: HeadsetMode;
  /** `room`, the default, stands on the real floor. `seated` puts the eyes 1.6 m above the world's, however high they are. */
  space?: 'room' | 'seated';
  /** How much coarser the edges of sight are drawn, from 0 to 1. 0.5 unless given. */
  foveation?: number;
  /** Times the resolution that the headset advises. */
  resolutionScale?: number;
  /** How far the edges of sight darken while gliding or turning, from 0 to 1. 0.7 unless given, and 0 in AR. */
  vignette?: number;
  /** Whether controllers and hands are drawn. Unless given: in VR, and not in AR, where the real ones show. */
  models?: boolean;
}

export interface Headset {
  readonly state: 'idle' | 'entering' | 'presenting';
  /** Null unless it is presenting, as are the next two. */
  readonly mode: HeadsetMode | null;
  readonly immersion: Immersion | null;
  /** For the parts of WebXR that are not wrapped here. */
  readonly session: XRSession | null;
  availability(mode?: HeadsetMode): Promise<Availability>;
  /** Call it from a click or a key press, as browsers require. It rejects with `no-headset` or `headset-refused`. */
  enter(options?: HeadsetOptions): Promise<void>;
  /** Resolves once the desktop's camera is back. */
  leave(): Promise<void>;
}

/** `engine.get(Headset)`, once the plugin `display()` is installed. */
export const Headset: Point<Headset> = defineService('headset');

export const HeadsetEvents = {
  entered: defineEvent('headset.entered', field.choice('vr', 'ar')),
  /** By the program's `leave`, or by the user or the system. */
  left: defineEvent('headset.left', field.choice('program', 'system')),
  /** `visible-blurred` while the system's menu is up, and `hidden` while the headset is off the head. */
  visibility: defineEvent('headset.visibility', field.choice('visible', 'visible-blurred', 'hidden')),
};
