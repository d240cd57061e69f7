import { field } from '../../core/fields.ts';
import { displayLayout } from './check.ts';
import type { StereoChoice } from './description.ts';
import { choice, degrees, read } from './fields.ts';
import { FARTHEST, LONGEST_SIDE } from './limits.ts';
import { STEREO_CHOICES } from './stereo.ts';
import type { DisplayLayout } from './types.ts';

export interface DesktopStereoOptions {
  /** `anaglyph` unless given. */
  mode?: StereoChoice;
  swapEyes?: boolean;
  /** Width over height of what each eye sees. 16 over 9 unless given. */
  aspect?: number;
  /** The camera's vertical field of view, in degrees. 60 unless given. */
  fov?: number;
  /** Metres from the camera to what should seem to lie in the glass. 2 unless given. */
  focus?: number;
}

/** The photographers' rule for depth that is easy on the eyes. */
const SEPARATION_BY_FOCUS = 1 / 30;

/** The camera's own picture in stereo: a head at the origin, and one plane that fills its field of view. */
export function desktopStereo(options: DesktopStereoOptions = {}): DisplayLayout {
  const positive = (initial: number) => field.number({ default: initial, min: Number.MIN_VALUE });
  const shape = { aspect: positive(16 / 9), fov: degrees(60, 179.99), focus: positive(2) };
  const fields = { mode: choice('anaglyph', STEREO_CHOICES), swapEyes: field.boolean(), ...shape };
  const { mode, swapEyes, aspect, fov, focus } = read(fields, options, 'desktopStereo');
  // Checked at one metre and then scaled, since a scene may be of any size, and a room may not.
  const y = Math.tan((fov * Math.PI) / 360);
  const x = Math.min(y * aspect, FARTHEST);
  const size = [Math.min(Math.ceil(1080 * aspect), LONGEST_SIDE), 1080] as const;
  const at = (distance: number) =>
    ({
      type: 'plane',
      lowerLeft: [-x * distance, -y * distance, -distance],
      lowerRight: [x * distance, -y * distance, -distance],
      upperLeft: [-x * distance, y * distance, -distance],
    }) as const;
  const window = { name: 'desktop', size, stereo: mode, swapEyes, projection: at(1) };
  const layout = displayLayout({ name: 'desktop', head: [0, 0, 0], margin: 0, windows: [window] });
  const windows = layout.windows.map((each) => ({ ...each, screens: [{ ...each.screens[0], projection: at(focus) }] }));
  return { ...layout, eyeSeparation: focus * SEPARATION_BY_FOCUS, windows };
}
