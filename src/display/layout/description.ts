// A display as people write it, in code or in a `*.display.json` file. Any `DisplayLayout` is one too.
import type { Json } from '../../core/fields.ts';
import type { Quat, Vec2, Vec3 } from '../../core/math.ts';
import type { Frustum, Viewport } from '../../scene/view.ts';
import type { Eye, Mask, StereoMode } from './types.ts';

/** How a browser can show two eyes. `windows` gives each eye a window of its own. */
export type StereoChoice = Exclude<StereoMode, 'active'> | 'windows';

/** A quaternion, or angles: to the left about Y, then up, then counter-clockwise as the audience sees it. */
export interface Turn {
  rotation?: Quat;
  yawDegrees?: number;
  pitchDegrees?: number;
  rollDegrees?: number;
}

/** Left, right, bottom, top. */
export type Sides = readonly [number, number, number, number];

export type ProjectionDescription =
  | { type?: 'plane'; lowerLeft: Vec3; lowerRight: Vec3; upperLeft: Vec3 }
  /** `fov` is vertical, and the screen's shape gives the rest. Or give all four tangents. */
  | ({ type: 'frustum'; fov?: number; position?: Vec3 | null } & Partial<Frustum> & Turn)
  | ({ type: 'fisheye'; fov?: number; crop?: Sides; fills?: boolean; background?: Vec3 } & Turn)
  | ({ type: 'cylinder'; centre?: Vec3; radius?: number; height?: number; arc?: number } & Turn)
  | ({ type: 'equirectangular' } & Turn);

export interface WarpDescription {
  positions: ArrayLike<number>;
  /** Columns and rows, if the vertices are a grid in rows from the top left. `uvs` and `indices` then follow from it. */
  grid?: Vec2;
  uvs?: ArrayLike<number>;
  colors?: ArrayLike<number> | null;
  indices?: ArrayLike<number>;
}

/** In a file, a mesh or a mask may be the path of another file. */
export interface CorrectionDescription {
  /** `keystone` is where the picture's top left, top right, bottom left and bottom right corners go: x and y of each. */
  warp?: WarpDescription | { keystone: readonly number[] } | null;
  gain?: number | Vec3;
  gamma?: number | null;
  overlap?: Sides;
  blend?: Mask | null;
  blackLevel?: number | Vec3;
  blackMask?: Mask | null;
}

export interface ScreenDescription {
  /** The window's, with a number if it has several. */
  name?: string;
  viewport?: Viewport;
  eye?: Eye;
  tracked?: boolean;
  projection?: ProjectionDescription;
  correction?: CorrectionDescription;
}

/** A window with one screen may hold that screen's keys itself. Beside `screens`, they are defaults for each. */
export interface WindowDescription extends ScreenDescription {
  machine?: string;
  size?: Vec2;
  position?: Vec2 | null;
  monitor?: number | null;
  fullscreen?: boolean;
  stereo?: StereoChoice | 'active';
  swapEyes?: boolean;
  screens?: readonly ScreenDescription[];
}

interface Sized {
  width?: number;
  height?: number;
}

/** `resolution` is of each window, or of each tile. docs/displays.md gives the defaults. */
export type PresetDescription = { resolution?: Vec2 } & (
  | ({ type: 'wall'; distance?: number; bottom?: number } & Sized)
  | ({
      type: 'tiled-wall';
      columns?: number;
      rows?: number;
      bezel?: number;
      overlap?: number;
      distance?: number;
      bottom?: number;
      oneWindow?: boolean;
    } & Sized)
  | ({ type: 'l'; depth?: number; side?: 'floor' | 'left' | 'right' } & Sized)
  | ({ type: 'cave'; depth?: number; sides?: 3 | 4 | 5 | 6 } & Sized)
  | { type: 'dome'; fov?: number; tiltDegrees?: number }
  | { type: 'cylinder'; radius?: number; height?: number; bottom?: number; arc?: number }
  | { type: 'equirectangular' }
);

export type PresetName = PresetDescription['type'] | `cave${3 | 4 | 5 | 6}`;

export interface DisplayDescription {
  /** A file must have it. */
  version?: 1;
  name?: string;
  /** Of every length that is given. Metres unless given. */
  units?: 'm' | 'mm' | 'cm' | 'in' | 'ft';
  preset?: PresetName | PresetDescription;
  head?: Vec3;
  eyeSeparation?: number;
  follow?: 'camera' | 'rig';
  margin?: number;
  control?: string;
  leader?: { address: string; port?: number | null } | null;
  trackers?: Json;
  /** For each window that does not say. */
  stereo?: StereoChoice | 'active';
  swapEyes?: boolean;
  fullscreen?: boolean;
  /** With a `preset`, one that has the name of a window of it is laid over that, and others are added. */
  windows?: readonly WindowDescription[];
}
