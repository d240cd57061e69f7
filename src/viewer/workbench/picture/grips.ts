// The handles of the gizmo: how each is drawn, and what a drag of it does.
import { MathUtils, Plane, Vector2, Vector3 } from 'three';
import { shift } from '../../../edit/nodes.ts';
import { scaleAbout, snapped, turnAbout } from '../../../edit/transform.ts';
import type { Node } from '../../../index.ts';
import { lengths } from '../../ui/format.ts';
import type { Lens } from './lens.ts';
import { disc, trace } from './svg.ts';

export type GizmoMode = 'move' | 'turn' | 'scale';

export interface Snapping {
  metres: number;
  degrees: number;
  factor: number;
}

/** Where the gizmo stands. */
export interface Stance {
  readonly lens: Lens;
  /** Where it is drawn, and where it is: an exploded part is drawn away from its place. */
  readonly pivot: Vector3;
  readonly truePivot: Vector3;
  readonly pixel: Vector2;
  readonly axes: readonly Vector3[];
  /** From the eye to the pivot, of unit length. */
  readonly sight: Vector3;
  /** Of an arm, in metres. */
  readonly reach: number;
}

/** What a drag has come to. Null where the pointer is beyond the horizon. */
export type Drag = (to: Vector2, snap: Snapping) => { text: string; change(nodes: readonly Node[]): void } | null;

export interface Grip {
  readonly name: string;
  /** The axis whose colour it has. */
  readonly axis?: number;
  /** Both are empty where it is seen too nearly on edge to be of use. */
  outline(stance: Stance): { line?: string; solid?: string };
  hold(stance: Stance, from: Vector2): Drag;
}

const AXES = [0, 1, 2];
const RING_STEPS = 64;
/** Of a pull on the middle that doubles the size. */
const DOUBLING_PIXELS = 110;

const along = ({ pivot, axes, reach }: Stance, ...shares: [axis: number, share: number][]): Vector3 =>
  shares.reduce((point, [axis, share]) => point.addScaledVector(axes[axis], share * reach), pivot.clone());

/** How far the pointer has taken a point of a plane through the pivot. */
function slider({ lens, pivot }: Stance, normal: Vector3, from: Vector2): (to: Vector2) => Vector3 | null {
  const plane = new Plane().setFromNormalAndCoplanarPoint(normal, pivot);
  const under = (pixel: Vector2): Vector3 | null => lens.rayAt(pixel).intersectPlane(plane, new Vector3());
  const start = under(from);
  return (to) => start && (under(to)?.sub(start) ?? null);
}

/** Along the world's axes the pivot lands on the grid. Along others it goes in whole steps. */
function moving(stance: Stance, axes: readonly Vector3[], normal: Vector3, from: Vector2): Drag {
  const slide = slider(stance, normal, from);
  return (to, { metres }) => {
    const free = slide(to);
    if (!free) return null;
    const by = new Vector3();
    for (const axis of axes) {
      const start = axis.toArray().some((share) => Math.abs(share) === 1) ? stance.truePivot.dot(axis) : 0;
      by.addScaledVector(axis, snapped(start + free.dot(axis), metres) - start);
    }
    return { text: lengths(by.length()), change: (nodes) => nodes.map((node) => shift(node, by)) };
  };
}

function arm(stance: Stance, axis: number, head: (tip: Vector2, way: Vector2) => string): ReturnType<Grip['outline']> {
  const tip = stance.lens.pixelOf(along(stance, [axis, 1]));
  if (!tip || Math.abs(stance.axes[axis].dot(stance.sight)) > 0.97) return {};
  const way = tip.clone().sub(stance.pixel).normalize();
  return { line: trace([stance.pixel.clone().addScaledVector(way, 14), tip]), solid: head(tip, way) };
}

const headOf =
  (corners: [ahead: number, aside: number][]) =>
  (tip: Vector2, { x, y }: Vector2): string =>
    `${trace(corners.map(([ahead, aside]) => new Vector2(tip.x + ahead * x - aside * y, tip.y + ahead * y + aside * x)))}z`;
const ARROW = headOf([
  [15, 0],
  [0, 6],
  [0, -6],
]);
const BLOCK = headOf([
  [10, 5],
  [0, 5],
  [0, -5],
  [10, -5],
]);

const moveAlong = (axis: number): Grip => ({
  name: `move ${'XYZ'[axis]}`,
  axis,
  outline: (stance) => arm(stance, axis, ARROW),
  hold(stance, from) {
    const way = stance.axes[axis];
    return moving(stance, [way], stance.sight.clone().projectOnPlane(way).normalize(), from);
  },
});

const moveAcross = (axis: number): Grip => {
  const [a, b] = [(axis + 1) % 3, (axis + 2) % 3];
  return {
    name: `move across ${'XYZ'[axis]}`,
    axis,
    outline(stance) {
      if (Math.abs(stance.axes[axis].dot(stance.sight)) < 0.25) return {};
      const corners = [
        [0.3, 0.3],
        [0.55, 0.3],
        [0.55, 0.55],
        [0.3, 0.55],
      ];
      return { solid: `${trace(corners.map(([u, v]) => stance.lens.pixelOf(along(stance, [a, u], [b, v]))))}z` };
    },
    hold: (stance, from) => moving(stance, [stance.axes[a], stance.axes[b]], stance.axes[axis], from),
  };
};

/** Over the floor or, where that is seen on edge, across the picture. */
const moveFreely: Grip = {
  name: 'move freely',
  outline: ({ pixel }) => ({ solid: disc(pixel, 8) }),
  hold(stance, from) {
    const [x, y, z] = AXES.map((axis) => new Vector3().setComponent(axis, 1));
    return Math.abs(stance.sight.y) > 0.15
      ? moving(stance, [x, z], y, from)
      : moving(stance, [x, y, z], stance.sight, from);
  },
};

const turnRound = (axis: number): Grip => ({
  name: `turn ${'XYZ'[axis]}`,
  axis,
  outline(stance) {
    const isFaceOn = Math.abs(stance.axes[axis].dot(stance.sight)) > 0.9;
    const pixels = Array.from({ length: RING_STEPS + 1 }, (_, step) => {
      const angle = (2 * Math.PI * step) / RING_STEPS;
      const point = along(stance, [(axis + 1) % 3, Math.cos(angle)], [(axis + 2) % 3, Math.sin(angle)]);
      const isBehind = point.clone().sub(stance.pivot).dot(stance.sight) > 0.2 * stance.reach;
      return isBehind && !isFaceOn ? null : stance.lens.pixelOf(point);
    });
    return { line: trace(pixels) };
  },
  hold(stance, from) {
    const { lens, pivot, sight, reach } = stance;
    const way = stance.axes[axis];
    const plane = new Plane().setFromNormalAndCoplanarPoint(way, pivot);
    const spoke = (pixel: Vector2): Vector3 | undefined =>
      lens.rayAt(pixel).intersectPlane(plane, new Vector3())?.sub(pivot);
    // A ring that is seen on edge is rolled like a wheel.
    const roll = slider(stance, sight, from);
    const rim = sight.clone().cross(way).normalize();
    const angleAt = (to: Vector2): number | undefined => {
      if (Math.abs(way.dot(sight)) < 0.25) return (roll(to)?.dot(rim) ?? 0) / reach;
      const [start, now] = [spoke(from), spoke(to)];
      return start && now && Math.atan2(start.clone().cross(now).dot(way), start.dot(now));
    };
    return (to, snap) => {
      const angle = angleAt(to);
      if (angle === undefined) return null;
      const degrees = snapped(MathUtils.radToDeg(angle), snap.degrees);
      return {
        text: `${Number(degrees.toFixed(1))}°`,
        change: (nodes) => turnAbout(nodes, stance.truePivot, way, MathUtils.degToRad(degrees)),
      };
    };
  },
});

function scaling({ truePivot }: Stance, axes: readonly number[], factorAt: (to: Vector2) => number): Drag {
  return (to, snap) => {
    const factor = Math.max(snapped(factorAt(to), snap.factor), snap.factor || 0.01);
    const factors = new Vector3(...AXES.map((axis) => (axes.includes(axis) ? factor : 1)));
    return { text: `× ${Number(factor.toPrecision(3))}`, change: (nodes) => scaleAbout(nodes, truePivot, factors) };
  };
}

const stretch = (axis: number): Grip => ({
  name: `scale ${'XYZ'[axis]}`,
  axis,
  outline: (stance) => arm(stance, axis, BLOCK),
  hold(stance, from) {
    const span = (stance.lens.pixelOf(along(stance, [axis, 1])) ?? from).clone().sub(stance.pixel);
    return scaling(stance, [axis], (to) => 1 + to.clone().sub(from).dot(span) / span.lengthSq());
  },
});

const growEvenly: Grip = {
  name: 'scale evenly',
  outline: ({ pixel }) => ({ solid: disc(pixel, 9) }),
  hold: (stance, from) => scaling(stance, AXES, (to) => 2 ** ((to.x - from.x - (to.y - from.y)) / DOUBLING_PIXELS)),
};

/** Later ones lie over earlier ones. */
export const GRIPS: Record<GizmoMode, readonly Grip[]> = {
  move: [...AXES.map(moveAlong), ...AXES.map(moveAcross), moveFreely],
  turn: AXES.map(turnRound),
  scale: [...AXES.map(stretch), growEvenly],
};
