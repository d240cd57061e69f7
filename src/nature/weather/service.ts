import { MathUtils } from 'three';
import { CycloramaError } from '../../core/errors.ts';
import { field, invalid } from '../../core/fields.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { defineService, type Point } from '../../core/plugin.ts';
import { checkOptions } from '../../picking/scope.ts';
import { InSector } from '../../scene/components.ts';
import type { WeatherState } from '../../scene/weather.ts';
import { windIn } from '../../scene/wind.ts';
import { headOf } from '../head.ts';
import type { SkyEngine } from '../sky/conditions.ts';
import { MOST_STRIKES, OVERRIDES, Weather, type WeatherValues } from './components.ts';
import { Course } from './course.ts';
import { courseIn } from './courses.ts';
import { type Strike, strikesBetween } from './lightning.ts';

/** The fields that only `Weathers` writes. */
const WRITTEN = ['since', 'fade', 'from', 'strikes'] as const;

export type WeatherChange = Omit<NonNullable<Parameters<typeof Weather>[0]>, (typeof WRITTEN)[number]>;

export interface InSectorOptions {
  /** The node with the `Sector`, or null for the default one. */
  sector?: Node | null;
}

/** The world's weather. All is of the default sector unless another is given. */
export interface Weathers {
  /** The one whose `Weather` applies. */
  readonly node: Node | null;
  /** As it is now. Null with no `Weather`. */
  readonly state: WeatherState | null;
  /** As it will be at a time of the clock, unless it is changed before then. */
  stateAt(time: number, options?: InSectorOptions): WeatherState | null;
  /**
   * Changes it from how it now is, over `fade` seconds of the clock, and returns its node, which is spawned if there is none.
   * Naming a preset drops the values that replaced the last one's.
   */
  set(to: WeatherValues['preset'] | WeatherChange, options?: InSectorOptions & { fade?: number }): Node;
  /** Has lightning strike a point now. */
  strike(point: Vec3, options?: InSectorOptions): void;
  /** The strikes around the observer, after one time of the clock and up to another, at most a day later. */
  strikes(from: number, to: number, options?: InSectorOptions): Strike[];
}

export const Weathers: Point<Weathers> = defineService('weathers');

const [instants, points] = [field.number(), field.vec3()];
const NO_OVERRIDES = Object.fromEntries(Object.keys(OVERRIDES).map((key) => [key, null]));
const DAY = 86400;

/** Rounding may have taken a blend of two values just out of their range. */
function startFrom(course: Course, time: number): WeatherValues['from'] {
  const start: Record<string, unknown> = {
    ...course.at(time),
    age: course.ageAt(time),
    elapsed: time - course.began,
  };
  for (const [key, { min, max }] of Weather.schema.fields.get('from')?.of?.fields ?? [])
    if (min !== undefined && max !== undefined) start[key] = MathUtils.clamp(start[key] as number, min, max);
  return start as WeatherValues['from'];
}

function checkChange(change: WeatherChange): void {
  if (typeof change !== 'object' || change === null || Array.isArray(change))
    throw invalid('weather', 'a preset or some values', change);
  const written = WRITTEN.find((key) => key in change);
  if (written)
    throw new CycloramaError('invalid-value', `weather: "${written}" is not among the values that \`set\` takes`, {
      remedy: "A fade goes in its options: set('rain', { fade: 20 }).",
    });
  Weather(change);
}

export function weathersOf(engine: SkyEngine): Weathers {
  const { world, clock } = engine;
  const courseFor = (options: InSectorOptions, drawn: boolean, ...more: string[]): Course | null => {
    checkOptions('weather options', options, ['sector', ...more]);
    if (options.sector) world.checkOwn(options.sector, 'sector');
    return courseIn(engine, options.sector ?? null, drawn);
  };
  /** A first weather fades in from a cloudless sky, and from any `Wind`. */
  const spawn = (values: WeatherChange & { since: number; fade: number }, sector: Node | null): Node => {
    const { speed: windSpeed, direction: windDirection, gusts } = windIn(world, sector) ?? {};
    const node = world.spawn({ name: 'weather' }, Weather(values), ...(sector ? [InSector({ sector })] : []));
    const before = Weather({ cloudCover: 0, windSpeed, windDirection, gusts, since: values.since }).values;
    if (values.fade > 0) node.set(Weather, { from: startFrom(new Course(node, before, ''), values.since) });
    return node;
  };
  return {
    get node() {
      return courseIn(engine, null, true)?.node ?? null;
    },
    get state() {
      return courseIn(engine, null, true)?.at(clock.time) ?? null;
    },
    stateAt: (time, options = {}) => courseFor(options, true)?.at(instants.parse(time, 'time')) ?? null,
    set(to, options = {}) {
      const course = courseFor(options, false, 'fade');
      const [{ fade = 0, sector }, since] = [options, clock.time];
      const change = typeof to === 'string' ? { preset: to } : to;
      checkChange(change);
      const values = { ...(change.preset ? NO_OVERRIDES : {}), ...change, since, fade };
      if (!course) return spawn(values, sector ?? null);
      const climate = change.climate && { climate: { ...course.values.climate, ...change.climate } };
      // The component keeps the hour at which its age was 0.
      const hour = change.hour !== undefined && {
        hour: MathUtils.euclideanModulo(change.hour - course.ageAt(since) / 3600, 24),
      };
      course.node.set(Weather, { ...values, ...climate, ...hour, from: startFrom(course, since) });
      return course.node;
    },
    strike(point, options = {}) {
      const [course, { time }] = [courseFor(options, false), clock];
      if (!course)
        throw new CycloramaError('no-weather', 'lightning cannot strike where there is no weather', {
          remedy: 'Spawn a node with a `Weather`.',
        });
      const strikes = [...course.values.strikes, { point: points.parse(point, 'point'), time }];
      course.node.set(Weather, { strikes: strikes.slice(-MOST_STRIKES) });
    },
    strikes(from, to, options = {}) {
      const course = courseFor(options, true);
      if (instants.parse(to, 'to') - instants.parse(from, 'from') > DAY || Math.abs(to) > 1e12)
        throw invalid('to', `a time at most ${DAY} s after \`from\``, to);
      return course ? strikesBetween(course, from, to, headOf(engine)) : [];
    },
  };
}
