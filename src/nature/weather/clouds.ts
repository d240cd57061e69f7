// What the weather brings to a `Sky`. It changes in steps, since each change has the sky work its light out again.
import { MathUtils } from 'three';
import type { Vec2 } from '../../core/math.ts';
import type { WeatherState } from '../../scene/weather.ts';
import { CloudLayer, type CloudValues } from '../sky/components.ts';
import { CLEAR_LOSS, hazeLoss } from './air.ts';
import type { WeatherValues } from './components.ts';
import type { Course } from './course.ts';

const { lerp, smoothstep } = MathUtils;

export interface Brought {
  /** Multiplies the sky's. */
  readonly haze: number;
  readonly layers: readonly CloudValues[];
  /** How much of the sky's `ground` is white. */
  readonly snow: number;
}

/** The Y of the lowest clouds. */
export const cloudBase = ({ groundLevel, cloudHeight }: WeatherValues, gloom: number): number =>
  groundLevel + cloudHeight * lerp(1, 0.57, gloom);

/** The state at a Y. What falls thins out on the way up through the clouds, and above them there is none. */
export function aloft(course: Course, time: number, y: number): WeatherState {
  const state = course.at(time);
  const { rain, hail, snow, sand, gloom } = state;
  const share = 1 - smoothstep(y - cloudBase(course.values, gloom), 600, 1700);
  if (share === 1) return state;
  return { ...state, rain: rain * share, hail: hail * share, snow: snow * share, sand: sand * share };
}

const latest = new WeakMap<Course, Brought & { readonly from: number }>();

/** The same object until its next step. */
export function broughtBy(course: Course, time: number): Brought {
  const [from, to] = course.spanAt(time);
  const known = latest.get(course);
  if (known?.from === from) return known;
  const [state, next] = [course.at(from), course.at(to)];
  const { cloudCover, gloom } = state;
  const [{ seed }, base] = [course.values, cloudBase(course.values, gloom)];
  /** `pace` is its wind over that at the ground, and its height is above the lowest. */
  const layer = (index: number, pace: number, values: Partial<CloudValues> & { height: number }): CloudValues => {
    const along = (of: (axis: number) => number): Vec2 => [pace * of(0), pace * of(1)];
    return {
      ...CloudLayer.schema.defaults,
      ...values,
      height: Math.max(0, base + values.height),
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
      cover: lerp(cloudCover, lerp(0.7, 0.62, gloom), closed),
      height: 0,
      thickness: lerp(700, 900, gloom),
      density: lerp(0.03, 0.008, closed) + 0.05 * gloom ** 2,
      color: [lerp(1, 0.6, gloom ** 2), lerp(1, 0.62, gloom ** 2), lerp(1, 0.65, gloom ** 2)],
    }),
    layer(1, 2.2, {
      cover: smoothstep(cloudCover, 0.55, 0.97),
      height: lerp(1200, 1100, gloom),
      thickness: lerp(600, 1500, gloom),
      density: lerp(0.014, 0.034, gloom ** 1.5),
      size: 3000,
      color: [lerp(1, 0.8, gloom), lerp(1, 0.86, gloom), lerp(1, 0.93, gloom)],
    }),
    layer(2, 3, {
      cover: 0.3 * smoothstep(cloudCover, 0, 0.25) * (1 - closed),
      ...{ height: 6600, thickness: 300, density: 0.0005, size: 3500, stretch: 3 },
    }),
  ].filter(({ cover }) => cover > 0);
  const brought = {
    from,
    layers,
    snow: 0.85 * state.snowCover,
    haze: Math.round((20 * hazeLoss(state)) / CLEAR_LOSS) / 20,
  };
  latest.set(course, brought);
  return brought;
}
