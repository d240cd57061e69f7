import { Matrix4, Vector3 } from 'three/webgpu';
import type { View } from '../../scene/view.ts';
import type { DrawList } from '../batching/draw-lists.ts';
import type { CutView } from '../gpu/view-camera.ts';
import { depthRanges } from '../passes/depth-ranges.ts';
import type { Opening } from './openings.ts';
import { type Rectangle, type Region, rectangleOf } from './region.ts';
import { COARSEST_SNAP } from './snap.ts';
import type { Stroke } from './strokes.ts';

export type Size = readonly [width: number, height: number];

/** What is drawn with one fresh depth buffer. */
export interface Layer {
  readonly range: CutView;
  readonly list: DrawList;
  /** Travellers from elsewhere that reach in through a portal, each with the view that puts it here. */
  readonly guests: { view: CutView; list: DrawList }[];
  /** Drawn first. Null where no portal is involved. */
  masks: Stroke[] | null;
}

/** One sector as it is seen: straight from an eye, or through a chain of portals. */
export interface Sight {
  /** Spans the whole target, so that all sights in it share one grid of pixels. */
  readonly view: View;
  readonly size: Size;
  /** The part of the target that it may paint; null for all. */
  readonly region: Region | null;
  readonly rectangle: Rectangle;
  /** `view`, narrowed to the rectangle and to what lies past the portal. */
  readonly seen: View;
  /** How many portals it is seen through. */
  readonly depth: number;
  /** Farthest first, each to be drawn over the last with fresh depth. */
  readonly ranges: readonly CutView[];
  /** One for each range, once it is culled. */
  readonly layers: Layer[];
  /** Nearest first. */
  readonly openings: Opening[];
}

/** A cut gives depth the precision of 24 bits from the portal on. These are the ratios of distance that it serves. */
const [DEEPEST_CUT, SPLIT_CUT] = [20_000, 100];
/** An eye within this share of a portal's size from its plane is close. */
const CLOSE = 0.25;

function plainRanges(view: View, reversedDepth: boolean): View[] {
  return reversedDepth ? [view] : depthRanges(view);
}

export function wholeSight(view: View, size: Size, reversedDepth: boolean, depth = 0): Sight {
  const ranges = plainRanges(view, reversedDepth);
  const rectangle = [0, 0, ...size] as const;
  return { view, size, region: null, rectangle, seen: view, depth, ranges, layers: [], openings: [] };
}

/** The same picture from a world that `warp` has moved, and made `scale` times larger. */
export function warped<V extends CutView>(view: V, warp: Matrix4, scale: number): V {
  const spread = view.orthographic ? scale : 1;
  return {
    ...view,
    pose: warp
      .clone()
      .multiply(view.pose)
      .scale(new Vector3().setScalar(1 / scale)),
    left: view.left * spread,
    right: view.right * spread,
    bottom: view.bottom * spread,
    top: view.top * spread,
    near: view.near * scale,
    far: view.far * scale,
    cut: view.cut?.clone().applyMatrix4(warp),
    head: view.head && {
      ...view.head,
      position: new Vector3(...view.head.position).applyMatrix4(warp).toArray(),
      tilt: view.head.tilt && new Matrix4().extractRotation(warp).multiply(view.head.tilt),
    },
  };
}

/** How far past a portal its view starts, so that a wall that is flush with the exit is cut despite rounding. */
export function clearance({ orthographic, near, top, bottom }: View, farthest: number): number {
  return 2e-4 * (orthographic ? top - bottom : near) + 2e-6 * farthest;
}

/** The view out of the far side of a portal. */
export function viewThrough(view: View, { portal, farthest }: Opening): View {
  const beyond = portal.plane.clone().negate();
  beyond.constant -= clearance(view, farthest);
  const far = warped(view, portal.warp, portal.scale);
  return { ...far, sector: portal.to, clip: [beyond.applyMatrix4(portal.warp)], opening: undefined };
}

export function sightThrough(parent: Sight, opening: Opening, reversedDepth: boolean): Sight {
  const { portal, region } = opening;
  const { size } = parent;
  const view = viewThrough(parent.view, opening);
  const nearest = opening.nearest * portal.scale;
  const rectangle = rectangleOf(region);
  const across = (x: number): number => view.left + ((view.right - view.left) * x) / size[0];
  const up = (y: number): number => view.bottom + ((view.top - view.bottom) * y) / size[1];
  const seen = {
    ...view,
    ...{ left: across(rectangle[0]), bottom: up(rectangle[1]), right: across(rectangle[2]), top: up(rectangle[3]) },
    near: Math.max(view.near, nearest),
    opening: nearest > view.near ? portal.corners.map((corner) => corner.clone().applyMatrix4(portal.warp)) : undefined,
  };

  const ranges = rangesThrough(view, size, opening, reversedDepth);
  return { view, size, region, rectangle, seen, depth: parent.depth + 1, ranges, layers: [], openings: [] };
}

/**
 * A cut magnifies errors of depth by distance over the eye's height above the portal, which would flash as the eye passes.
 * So where that is large, the cut serves only the first stretch, and what is wholly past the portal has ordinary depth.
 */
function rangesThrough(view: View, size: Size, opening: Opening, reversedDepth: boolean): CutView[] {
  const { scale, span } = opening.portal;
  const [nearest, farthest, height] = [opening.nearest, opening.farthest, opening.height].map((at) => at * scale);
  const cut = view.clip?.[0];
  const close = opening.height < CLOSE * span;
  const split = (close ? Math.min : Math.max)(farthest * 1.01, SPLIT_CUT * nearest);
  if (view.orthographic || view.far < 2 * split || !(close || view.far > DEEPEST_CUT * nearest))
    return [{ ...view, cut }];
  if (split <= view.near) return plainRanges(view, reversedDepth);
  const error = ((COARSEST_SNAP * (view.top - view.bottom)) / size[1]) * (split / height);
  const overlap = 1.001 + Math.min(4 * error, 1);
  return [...plainRanges({ ...view, near: split }, reversedDepth), { ...view, cut, far: split * overlap }];
}
