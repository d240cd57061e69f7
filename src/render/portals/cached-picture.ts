import { Box3, MathUtils, type Matrix4, type NodeMaterial, type RenderTarget, Vector2, Vector3 } from 'three/webgpu';
import type { PlacedPortal } from '../../portals/placed.ts';
import type { View } from '../../scene/view.ts';
import type { Opening } from './openings.ts';
import { clearance, type Sight, type Size, viewThrough } from './sight.ts';
import { paintOf } from './strokes.ts';

/** The longest side of a picture. A portal that needs more is drawn afresh each frame. */
const LARGEST = 512;
const SMALLEST = 8;
/** A picture is drawn again when what it shows may be this many pixels out of place. */
const MAX_DRIFT = 2;

/** How a portal would be pictured from one eye. Lengths are in the portal's frame. */
export interface Framing {
  readonly portal: PlacedPortal;
  readonly toFrame: Matrix4;
  readonly box: Box3;
  readonly eye: Vector3;
  readonly size: Size;
  readonly pixelsPerRadian: number;
}

/** Null for a portal that is too near or too large to be cached. */
export function framingOf({ view, size }: Sight, { portal, nearest }: Opening): Framing | null {
  if (portal.cacheDistance === 0 || view.orthographic || nearest < view.near) return null;
  const toFrame = portal.frame.clone().invert();
  const box = new Box3().setFromPoints(portal.corners.map((corner) => corner.clone().applyMatrix4(toFrame)));
  const eye = new Vector3().setFromMatrixPosition(view.pose).applyMatrix4(toFrame);
  const distance = box.distanceToPoint(eye);
  if (distance < portal.cacheDistance || eye.z < view.near) return null;
  const pixelsPerRadian = size[1] / (view.top - view.bottom);
  const pixels = (metres: number): number =>
    MathUtils.ceilPowerOfTwo(Math.max((metres / distance) * pixelsPerRadian, SMALLEST));
  const wanted = [pixels(box.max.x - box.min.x), pixels(box.max.y - box.min.y)] as const;
  return Math.max(...wanted) > LARGEST ? null : { portal, toFrame, box, eye, size: wanted, pixelsPerRadian };
}

/** Looks square on through the portal, so that the picture lies flat on it. */
export function framedView({ box: { min, max }, eye, portal }: Framing, from: View, opening: Opening): View {
  const view: View = {
    ...from,
    pose: portal.frame.clone().setPosition(eye.clone().applyMatrix4(portal.frame)),
    left: (min.x - eye.x) / eye.z,
    right: (max.x - eye.x) / eye.z,
    bottom: (min.y - eye.y) / eye.z,
    top: (max.y - eye.y) / eye.z,
    far: from.far + eye.z,
  };
  return { ...viewThrough(view, opening), near: (eye.z + clearance(from, opening.farthest)) * portal.scale };
}

/** What a distant portal showed when it was last drawn. */
export class CachedPicture {
  readonly target: RenderTarget;
  readonly material: NodeMaterial;
  /** All that was seen in it, through further portals too. */
  views: View[] = [];
  /** A list that differs once what those views hold has changed. Null while there is nothing to show. */
  contents: readonly unknown[] | null = null;
  outdated = true;
  /** Whether a drawer put anything in it. */
  hasDrawings = false;
  /** Frames since it was last shown. */
  idle = 0;
  #framing: Framing;

  constructor(target: RenderTarget, framing: Framing) {
    this.target = target;
    this.material = paintOf(target.texture);
    this.#framing = framing;
  }

  /** Whether it can stand in for a picture taken with that framing. */
  serves({ portal, eye, size, box, pixelsPerRadian }: Framing): boolean {
    const taken = this.#framing;
    const same = portal.to === taken.portal.to && portal.warp.equals(taken.portal.warp) && box.equals(taken.box);
    if (this.outdated || !same || !portal.frame.equals(taken.portal.frame)) return false;
    if (size[0] > taken.size[0] || size[1] > taken.size[1]) return false;
    // What is far beyond the portal shifts by the angle that the eye has moved through.
    const drift = (x: number, y: number): number =>
      new Vector3(x, y).sub(eye).angleTo(new Vector3(x, y).sub(taken.eye));
    const drifts = [box.min.x, box.max.x].flatMap((x) => [drift(x, box.min.y), drift(x, box.max.y)]);
    return Math.max(...drifts) * pixelsPerRadian <= MAX_DRIFT;
  }

  /** Makes ready to be drawn again. */
  retake(framing: Framing): void {
    this.#framing = framing;
    this.outdated = true;
    this.views = [];
    this.hasDrawings = false;
    this.contents = null;
    this.target.setSize(...framing.size);
  }

  /** Where a world point on the portal is in the picture, from the top left. */
  placeOf(point: Vector3): Vector2 {
    const { toFrame, box } = this.#framing;
    const { x, y } = box.getParameter(point.applyMatrix4(toFrame), new Vector3());
    return new Vector2(x, 1 - y);
  }

  dispose(): void {
    this.material.dispose();
    this.target.dispose();
  }
}
