import { Vector3 } from 'three';
import { field } from '../core/fields.ts';
import type { Vec2, Vec3 } from '../core/math.ts';
import { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { sectorOf } from '../scene/sectors.ts';
import type { View } from '../scene/view.ts';
import { Slots } from '../visibility/slots.ts';
import { sizeOf, type Watched } from './pixels.ts';
import { raycast } from './raycast.ts';
import { checkOptions, checkPoint } from './scope.ts';

export interface ScreenPoint {
  /** From the top left corner, as `rayAt` takes them. They mean nothing behind the eye. */
  x: number;
  y: number;
  /** Metres ahead of the eye, along the view's axis. Negative behind it. */
  depth: number;
  /** Whether it is within the view's sides, near and far, and in its sector. A hidden node never is. */
  inView: boolean;
  /** Whether something solid is in front of it. False unless `occlusion` was asked for. */
  hidden: boolean;
}

export interface ScreenOptions {
  /** The width and height of the picture. Unless given, the canvas's in CSS pixels. */
  size?: Vec2;
  /** Casts a ray, to find `hidden`. */
  occlusion?: boolean;
  /** A node with a `CameraWindow`, for the place in that window. */
  window?: Node;
}

/** A point on a surface is not hidden by it. This is a share of the distance. */
const ON_SURFACE = 0.005;
const flag = field.boolean();

/**
 * Where a world point, or a node's origin, is in the picture: the inverse of `rayAt`. Of several views it takes the
 * last that has it, or else the first. Null if there is no view.
 */
export function toScreen(engine: Watched, target: Node | Vec3, options: ScreenOptions = {}): ScreenPoint | null {
  checkOptions('screen options', options, ['size', 'occlusion', 'window']);
  const { world, observer } = engine;
  const node = target instanceof Node ? target : null;
  if (target instanceof Node) world.checkOwn(target, 'target');
  else checkPoint(target, 'target');
  if (options.window !== undefined) world.checkOwn(options.window, 'window');
  const occlusion = flag.parse(options.occlusion ?? false, 'occlusion');
  const [width, height] = sizeOf(engine, options.size);
  const point = target instanceof Node ? new Vector3().fromArray(target.drawnMatrix, 12) : new Vector3(...target);
  const views = options.window
    ? observer.windows(width / height).filter(({ camera }) => camera === options.window)
    : observer.views(width / height);
  const places = views.map((view) => {
    const { x, y, z: depth } = placeIn(view, point);
    const [left, top, across, down] = view.viewport;
    const isThere = !node || (node.shown && sectorOf(node) === (view.sector ?? null));
    const inView = isThere && x >= 0 && x <= 1 && y >= 0 && y <= 1 && depth >= view.near && depth <= view.far;
    const hidden = inView && occlusion && isHidden(world, view, point, node);
    return { x: (left + x * across) * width, y: (top + y * down) * height, depth, inView, hidden };
  });
  return places.findLast(({ inView }) => inView) ?? places[0] ?? null;
}

/** @internal A world point as shares of a view from its top left, with its depth as Z. */
export function placeIn({ pose, left, right, top, bottom, orthographic }: View, { x, y, z }: Vector3): Vector3 {
  const m = pose.elements;
  const along = (at: number): number => (x - m[12]) * m[at] + (y - m[13]) * m[at + 1] + (z - m[14]) * m[at + 2];
  const depth = -along(8);
  const spread = orthographic ? 1 : depth;
  return new Vector3((along(0) / spread - left) / (right - left), (top - along(4) / spread) / (top - bottom), depth);
}

/** @internal Whether a mesh that is at least half opaque is in front of a point. Those on and below `own` don't count. */
export function isHidden(world: World, view: View, point: Vector3, own: Node | null): boolean {
  const depth = placeIn(view, point).z;
  const eye = view.orthographic
    ? new Vector3().setFromMatrixColumn(view.pose, 2).multiplyScalar(depth).add(point)
    : new Vector3().setFromMatrixPosition(view.pose);
  const line = point.clone().sub(eye);
  const distance = line.length();
  if (!(depth > view.near)) return false;
  const slots = Slots.of(world);
  const filter = ({ index }: Node): boolean => {
    const { opacity = 1, transmission = 0 } = slots.materials[index]?.values ?? {};
    const isSolid = slots.inherited[index].opacity * opacity * (1 - transmission) >= 0.5;
    return isSolid && !(own && world.store.tree.contains(own.index, index));
  };
  const reach = { minDistance: (distance * view.near) / depth, maxDistance: distance * (1 - ON_SURFACE) };
  const options = { ...reach, filter, sector: view.sector ?? null, backFaces: false, portals: false };
  return raycast(world, eye.toArray(), line.toArray(), options) !== null;
}
