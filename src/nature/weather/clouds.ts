// What the weather brings to a `Sky`. It changes in steps, since each change has the sky work its light out again.
import { MathUtils } from 'three';
import type { Vec2 } from '../../core/math.ts';
import { CloudLayer, type CloudValues } from '../sky/components.ts';
import { CLEAR_LOSS, hazeLoss } from './air.ts';
import type { Course } from './course.ts';

const { lerp, smoothstep } = MathUtils;

export interface Brought {
  /** Multiplies the sky's. */
  readonly haze: number;
  readonly layers: readonly CloudValues[];
}

/** Above the `groundLevel`, in metres. */
export const cloudBase = (gloom: number): number => lerp(1400, 800, gloom);

const latest = new WeakMap<Course, Brought & { readonly from: number }>();

/** The same object until its next step. */
export function broughtBy(course: Course, time: number): Brought {
  const [from, to] = course.spanAt(time);
  const known = latest.get(course);
  if (known?.from === from) return known;
  const [state, next] = [course.at(from), course.at(to)];
  const { cloudCover, gloom } = state;
  const { groundLevel, seed } = course.values;
  /** `pace` is its wind over that at the ground. */
  const layer = (index: number, pace: number, values: Partial<CloudValues> & { height: number }): CloudValues => {
    const along = (of: (axis: number) => number): Vec2 => [pace * of(0), pace * of(1)];
    return {
      ...CloudLayer.schema.defaults,
      ...values,
      height: Math.max(0, groundLevel + values.height),
      offset: along((axis) => state.drift[axis]),
      wind: along((axis) => (next.drift[axis] - state.drift[axis]) / (to - from)),
      since: from,
      seed: 7919 + 3 * seed + index,
    };
  };
  const closed = smoothstep(cloudCover, 0.6, 1);
  const layers = [
    // Heaps, which in a storm are dark rags under the deck.
    layer(0, 1.6, {
      cover: lerp(cloudCover, lerp(0.75, 0.6, gloom), closed),
      height: cloudBase(gloom),
      thickness: lerp(700, 900, gloom),
      density: lerp(0.03, 0.012, closed) + 0.025 * gloom,
    }),
    layer(1, 2.2, {
      cover: smoothstep(cloudCover, 0.55, 0.97),
      height: lerp(2600, 1900, gloom),
      thickness: lerp(600, 1500, gloom),
      density: lerp(0.015, 0.04, gloom),
      size: 3000,
      color: [lerp(1, 0.68, gloom), lerp(1, 0.76, gloom), lerp(1, 0.88, gloom)],
    }),
    layer(2, 3, {
      cover: 0.3 * smoothstep(cloudCover, 0, 0.25) * (1 - closed),
      ...{ height: 8000, thickness: 300, density: 0.0015, size: 2500, stretch: 4 },
    }),
  ].filter(({ cover }) => cover > 0);
  const brought = { from, layers, haze: Math.round((20 * hazeLoss(state)) / CLEAR_LOSS) / 20 };
  latest.set(course, brought);
  return brought;
}
