// A display as checked, complete data. Lengths are metres in the room: Y is up, and the front is towards -Z.
import type { Json } from '../../core/fields.ts';
import type { Quat, Vec2, Vec3 } from '../../core/math.ts';
import type { Frustum, Viewport } from '../../scene/view.ts';

/** How a window holds two eyes. `active` can be read from a file, but not shown. */
export type StereoMode = 'none' | 'side-by-side' | 'top-bottom' | 'interleaved' | 'anaglyph' | 'active';
export type Eye = 'left' | 'right' | 'centre';

/** A flat rectangle, by three corners as the audience sees it. The picture follows the head, off axis. */
export interface PlaneProjection {
  readonly type: 'plane';
  readonly lowerLeft: Vec3;
  readonly lowerRight: Vec3;
  readonly upperLeft: Vec3;
}

/** Fixed angles, as tangents, about the turned -Z. */
export interface FrustumProjection extends Frustum {
  readonly type: 'frustum';
  readonly rotation: Quat;
  /** Where it is seen from, if not from the head. */
  readonly position: Vec3 | null;
}

/** Equidistant, in the largest circle that fits. Its middle is the turned -Z, and its top the turned +Y. */
export interface FisheyeProjection {
  readonly type: 'fisheye';
  readonly rotation: Quat;
  /** Degrees across the circle, up to 360. */
  readonly fov: number;
  /** Shares of the circle's square that are cut off: left, right, bottom, top. */
  readonly crop: readonly [number, number, number, number];
  /** Whether what is left of that square is stretched over the whole screen, as a warp mesh may expect. */
  readonly fills: boolean;
  /** The colour around the circle, as it is sent to the projector. */
  readonly background: Vec3;
}

/** A screen around the vertical through `centre`, unrolled. Its middle is the turned -Z. */
export interface CylinderProjection {
  readonly type: 'cylinder';
  readonly rotation: Quat;
  /** Half way up the screen. */
  readonly centre: Vec3;
  readonly radius: number;
  readonly height: number;
  /** Degrees, up to 360. */
  readonly arc: number;
}

/** All directions by longitude and latitude. Its middle is the turned -Z. */
export interface EquirectangularProjection {
  readonly type: 'equirectangular';
  readonly rotation: Quat;
}

export type CurvedProjection = FisheyeProjection | CylinderProjection | EquirectangularProjection;
export type Projection = PlaneProjection | FrustumProjection | CurvedProjection;

/** Triangles that move the picture. Both places are shares of the screen, from its top left. */
export interface WarpMesh {
  /** Where each vertex is in what the projector is sent. */
  readonly positions: Float32Array;
  /** The place in the unwarped picture that it shows. */
  readonly uvs: Float32Array;
  /** Red, green and blue factors on the signal at each vertex, or null for none. */
  readonly colors: Float32Array | null;
  readonly indices: Uint32Array;
}

/** RGBA bytes from the top left, laid over what the projector is sent. */
export interface Mask {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

/** What makes one projector match its neighbours. It is applied in this order. */
export interface Correction {
  readonly warp: WarpMesh | null;
  /** Factors on red, green and blue light. */
  readonly gain: Vec3;
  /** The projector's exponent, or null if it follows sRGB. */
  readonly gamma: number | null;
  /** Shares of the picture over which light fades out towards an edge: left, right, bottom, top. Two such ramps sum to 1. */
  readonly overlap: readonly [number, number, number, number];
  /** Factors on the signal. */
  readonly blend: Mask | null;
  /** The signal that black is lifted to, from 0 to 1, times `blackMask` if there is one. White stays white. */
  readonly blackLevel: Vec3;
  readonly blackMask: Mask | null;
}

/** One picture in a window: a wall, a tile, or one projector's share. */
export interface Screen {
  /** Unique in the layout. */
  readonly name: string;
  readonly viewport: Viewport;
  /** The eye that it shows in a window whose stereo is `none`. */
  readonly eye: Eye;
  /** Whether it follows a tracked head. If not, it is seen from the layout's `head`. */
  readonly tracked: boolean;
  readonly projection: Projection;
  readonly correction: Correction;
}

export interface DisplayWindow {
  /** Unique in the layout. */
  readonly name: string;
  /** The name or address of the machine that shows it; empty for the leader's own. It is only ever compared, never contacted. */
  readonly machine: string;
  /** In device pixels. */
  readonly size: Vec2;
  /** Of its top left corner on the machine's desktop, or on `monitor` if that is given. */
  readonly position: Vec2 | null;
  /** Counted from 0. */
  readonly monitor: number | null;
  readonly fullscreen: boolean;
  readonly stereo: StereoMode;
  readonly swapEyes: boolean;
  /** Later ones are drawn over earlier ones. */
  readonly screens: readonly Screen[];
}

export interface DisplayLayout {
  readonly name: string;
  /** Between the eyes, while nothing tracks them. */
  readonly head: Vec3;
  readonly eyeSeparation: number;
  /** `camera` carries the room along with the scene's camera. `rig` stands it level on the floor, as a tracked `Rig`. */
  readonly follow: 'camera' | 'rig';
  /** Pixels drawn past each edge while a screen-space effect is on. */
  readonly margin: number;
  /** The name of the window that takes input, runs `local` and plays sound. */
  readonly control: string;
  /** Where other machines find the leader. */
  readonly leader: { readonly address: string; readonly port: number | null } | null;
  /**
   * For `devicesOfDisplay`: an SGCT file's `trackers` and its user's `tracking`, as its JSON has them, or null. `xml` says that
   * they follow the conventions of its XML, and `toWorld` is the matrix that undoes its `scene`.
   */
  readonly trackers: Json;
  readonly windows: readonly DisplayWindow[];
}
