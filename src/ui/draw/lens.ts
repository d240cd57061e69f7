import { Vector3 } from 'three/webgpu';
import type { Vec2 } from '../../core/math.ts';
import type { DrawerView } from '../../render/drawers/drawer.ts';
import type { Frustum, View } from '../../scene/view.ts';
import type { Sheet } from './quads.ts';

/** In distances between the eyes: about two metres. */
const READING_DISTANCE = 32;

function spanOf(eyes: readonly View[]): number {
  const [first, last] = [eyes[0], eyes[eyes.length - 1]].map(({ pose }) => new Vector3().setFromMatrixPosition(pose));
  return first.distanceTo(last);
}

/** One view, as text needs to know it. Its space has the eye at the origin, looking along -Z. */
export class Lens {
  readonly view: View;
  /** Pixels for each CSS pixel. */
  readonly density: number;
  /** In CSS pixels. */
  readonly width: number;
  readonly height: number;
  /** Pixels for each metre, at a depth of one metre. */
  readonly #focal: number;
  /** Takes a distance along X or Y from a side to one square to it. */
  readonly #slack: number;

  constructor({ view, pixels, density }: Pick<DrawerView, 'view' | 'pixels' | 'density'>) {
    this.view = view;
    this.density = density;
    [this.width, this.height] = [pixels[0] / density, pixels[1] / density];
    this.#focal = pixels[1] / (view.top - view.bottom);
    this.#slack = view.orthographic ? 1 : Math.hypot(1, Math.max(-view.left, view.right, -view.bottom, view.top));
  }

  /** Takes a direction in the world to the view's space. */
  turn(x: number, y: number, z: number, out: Vector3): Vector3 {
    const m = this.view.pose.elements;
    return out.set(x * m[0] + y * m[1] + z * m[2], x * m[4] + y * m[5] + z * m[6], x * m[8] + y * m[9] + z * m[10]);
  }

  /** Takes a world point there. The difference is taken in doubles, so it is exact however far out both are. */
  place(x: number, y: number, z: number, out: Vector3): Vector3 {
    const m = this.view.pose.elements;
    return this.turn(x - m[12], y - m[13], z - m[14], out);
  }

  pixelsPerMetre(depth: number): number {
    return this.view.orthographic ? this.#focal : this.#focal / Math.max(depth, this.view.near);
  }

  /** Whether any of a ball may be in view. */
  sees({ x, y, z }: Vector3, radius: number): boolean {
    const { left, right, bottom, top, near, far, orthographic } = this.view;
    const spread = orthographic ? 1 : -z;
    const reach = radius * this.#slack;
    const isBetween = radius - z >= near && -z - radius <= far;
    return (
      isBetween &&
      x + reach >= left * spread &&
      x - reach <= right * spread &&
      y + reach >= bottom * spread &&
      y - reach <= top * spread
    );
  }

  /** A sheet of CSS pixels, square to the view at some depth, with its origin at a place counted from the top left. */
  screen(x: number, y: number, depth: number, { origin, across, down }: Sheet): void {
    const { left, right, bottom, top, orthographic } = this.view;
    const spread = orthographic ? 1 : depth;
    across.set((spread * (right - left)) / this.width, 0, 0);
    down.set(0, (spread * (bottom - top)) / this.height, 0);
    origin.set(left * spread + x * across.x, top * spread + y * down.y, -depth);
  }

  /** Slides a sheet to another depth along the lines of sight, so that it looks the same. */
  slide({ origin, across, down }: Sheet, from: number, to: number): void {
    if (this.view.orthographic) origin.z += from - to;
    else for (const vector of [origin, across, down]) vector.multiplyScalar(to / from);
  }

  /** Where to draw what is on top of all, so that it is not clipped. Two eyes would see that it had been moved. */
  depthOnTop(depth: number): number {
    return this.view.eyes ? depth : this.middle;
  }

  /** What a display stretches the sides by, if this is a squeezed half of a stereo picture. */
  get stretch(): Vec2 {
    const { left, right, bottom, top, shown } = this.view;
    const squeeze = shown ? ((right - left) * this.height) / ((top - bottom) * this.width) : 1;
    return [Math.max(Math.round(squeeze), 1), Math.max(Math.round(1 / squeeze), 1)];
  }

  /** The same view, narrowed to those sides, with so many times the pixels across and down. */
  within(part: Frustum, [across, down]: Vec2 = [1, 1]): Lens {
    const { view, density } = this;
    const pixels = [
      (across * this.width * density * (part.right - part.left)) / (view.right - view.left),
      (down * this.height * density * (part.top - part.bottom)) / (view.top - view.bottom),
    ] as const;
    return new Lens({ view: { ...view, ...part }, pixels, density });
  }

  /** A depth that is safely between near and far, and for two eyes is easy to read at. */
  get middle(): number {
    const { near, far, orthographic, eyes } = this.view;
    if (eyes) return Math.min(Math.max(READING_DISTANCE * spanOf(eyes), 2 * near), far / 2);
    return orthographic ? (near + far) / 2 : Math.sqrt(near * far);
  }

  /** The nearest length in CSS pixels that is a whole number of pixels. */
  snap(length: number): number {
    return Math.round(length * this.density) / this.density;
  }
}
