import { Vector3 } from 'three';
import type { CoreEngine } from '../core/engine.ts';
import { CycloramaError } from '../core/errors.ts';
import { field, invalid } from '../core/fields.ts';
import type { Vec2, Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { defineService, type Point } from '../core/plugin.ts';
import type { Observer } from '../scene/observer.ts';
import { type Hit, RAYCAST_KEYS, type RaycastOptions, raycast } from './raycast.ts';
import { checkDistance, checkOptions } from './scope.ts';

export interface Ray {
  origin: Vec3;
  direction: Vec3;
  /** The default sector unless given. */
  sector?: Node | null;
  minDistance?: number;
  maxDistance?: number;
}

export interface PickOptions extends RaycastOptions {
  /** The width and height of the picture. Unless given, the canvas's in CSS pixels. */
  size?: Vec2;
  /** Finds only meshes on and below this node. */
  within?: Node;
}

export type Watched = CoreEngine & { readonly observer: Observer };

/** @internal The size at which the renderer's canvas is shown. */
export const ShownSize: Point<() => Vec2> = defineService('shown size');

const coordinate = field.number();
const sizeField = field.vec2();

/** @internal */
export function sizeOf(engine: Watched, given: Vec2 | undefined): Vec2 {
  const size = given ?? engine.extensions(ShownSize).at(-1)?.();
  if (!size) {
    throw new CycloramaError('no-size', 'a pixel means nothing without a canvas', {
      remedy: 'Give `size: [width, height]`.',
    });
  }
  if (sizeField.parse(size, 'size').some((side) => side <= 0)) throw invalid('size', 'two numbers above 0', size);
  return size;
}

/**
 * The ray through a place in the picture, from near to far, or null where no view covers it. `x` and `y` count from
 * the top left corner, as a pointer event's `offsetX` and `offsetY` do.
 */
export function rayAt(engine: Watched, x: number, y: number, options: { size?: Vec2 } = {}): Required<Ray> | null {
  checkOptions('ray options', options, ['size']);
  return rayThrough(engine, x, y, options.size, false);
}

/** @internal With `beyondEdges`, a place that no view covers gets the ray that the first would have there. */
export function rayThrough(
  engine: Watched,
  x: number,
  y: number,
  size: Vec2 | undefined,
  beyondEdges: boolean,
): Required<Ray> | null {
  const [width, height] = sizeOf(engine, size);
  const [across, down] = [coordinate.parse(x, 'x') / width, coordinate.parse(y, 'y') / height];
  const views = engine.observer.views(width / height);
  const covering = [...views, ...engine.observer.windows(width / height)].findLast(
    ({ viewport: [left, top, wide, high] }) =>
      across >= left && across < left + wide && down >= top && down < top + high,
  );
  const view = covering ?? (beyondEdges ? views[0] : undefined);
  if (!view) return null;
  const { pose, viewport, left, right, top, bottom } = view;
  const onPlane = new Vector3(
    left + ((right - left) * (across - viewport[0])) / viewport[2],
    top + ((bottom - top) * (down - viewport[1])) / viewport[3],
    view.orthographic ? 0 : -1,
  );
  const stretch = view.orthographic ? 1 : onPlane.length();
  const origin = (view.orthographic ? onPlane : new Vector3()).applyMatrix4(pose);
  const direction = (view.orthographic ? new Vector3(0, 0, -1) : onPlane).transformDirection(pose);
  // The renderer names such a camera, and draws nothing for it.
  if (!Number.isFinite(origin.length()) || !(Math.abs(pose.determinant()) > 0.5)) return null;
  return {
    origin: origin.toArray(),
    direction: direction.toArray(),
    sector: view.sector ?? null,
    minDistance: view.near * stretch,
    maxDistance: view.far * stretch,
  };
}

/** What is seen at a place in the picture, at full detail. Back faces that are not drawn are passed through. */
export function pick(engine: Watched, x: number, y: number, options: PickOptions = {}): Hit | null {
  checkOptions('pick options', options, [...RAYCAST_KEYS, 'size', 'within']);
  const { size, within, sector, backFaces = false, minDistance = 0, maxDistance = Infinity, ...rest } = options;
  checkDistance(minDistance, 'minDistance');
  checkDistance(maxDistance, 'maxDistance');
  if (within !== undefined) engine.world.checkOwn(within, 'within');
  const ray = rayAt(engine, x, y, { size });
  if (!ray) return null;
  return raycast(within ?? engine.world, ray.origin, ray.direction, {
    ...rest,
    backFaces,
    sector: sector === undefined ? ray.sector : sector,
    minDistance: Math.max(minDistance, ray.minDistance),
    maxDistance: Math.min(maxDistance, ray.maxDistance),
  });
}
