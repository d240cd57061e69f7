import type { Camera, RenderTarget } from 'three/webgpu';
import type { Vec3 } from '../core/math.ts';
import type { View } from '../scene/view.ts';
import type { CanvasSize } from './canvas.ts';
import type { Device } from './gpu/device.ts';
import type { Picture, ToneMapping } from './passes/picture.ts';
import type { Size } from './portals/sight.ts';
import type { Features } from './quality.ts';

/** One of the observer's views, and its size in pixels. */
export interface Shot {
  readonly view: View;
  readonly size: Size;
}

export interface OutputNeeds {
  readonly canvas: CanvasSize;
  /** Multiplies the side of each picture. */
  readonly resolution: number;
  /** Whether a pass or glass reads the picture. */
  readonly effects: boolean;
  /** Whether the world has no portals and no passes, so that both eyes can be drawn at once. */
  readonly plain: boolean;
}

export interface OutputFrame {
  readonly shots: readonly Shot[];
  /** The observer's views on other machines. They are lit but not drawn, so that all pack their shadows alike. */
  readonly elsewhere: readonly View[];
  /** Pixels of a picture for each CSS pixel. */
  readonly density: number;
  /** Whether `CameraWindow`s are drawn over it. */
  readonly windows: boolean;
  /** Whether it differs from the last in a way that the journal does not hold. */
  readonly changed: boolean;
}

/** Where a view with `eyes` is drawn, with no picture between. */
export interface DirectTarget {
  readonly target: RenderTarget;
  /** As the target holds colours. */
  clearColor(background: Vec3): readonly [number, number, number, number];
  camera(view: View, origin: Vec3): Camera;
}

/** An output's state on one device. */
export interface Presenter {
  plan(needs: OutputNeeds): OutputFrame;
  /** Tone-maps the pictures of the last plan's shots, and shows them. */
  present(pictures: readonly Picture[], toneMapping: ToneMapping): void;
  /** In place of `present`, for a shot with `eyes`: materials tone-map while `draw` runs. */
  direct?(toneMapping: ToneMapping, draw: (to: DirectTarget) => void): void;
  dispose(): void;
}

/** Takes the place of the observer's own views and of the plain canvas: a set of walls, or a headset. */
export interface Output {
  /** The most of each feature that it can afford. */
  readonly limits?: Partial<Features>;
  /** Every frame has to be drawn, and at once. */
  readonly urgent?: boolean;
  /** The background is left clear. */
  readonly passthrough?: boolean;
  /** Called again after a lost device or a change of quality. */
  open(device: Device, features: Features): Presenter;
}
