import { MathUtils, Vector3 } from 'three';
import type { CoreEngine } from '../../core/engine.ts';
import type { Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import type { Observer } from '../../scene/observer.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { broughtBy } from '../weather/clouds.ts';
import { courseIn } from '../weather/courses.ts';
import { Air } from './air.ts';
import { Cloud } from './clouds.ts';
import { CloudLayer, Sky, type SkyValues } from './components.ts';
import { EARLIEST, LATEST, momentOf } from './date.ts';
import { type Daylight, daylightOf } from './daylight.ts';
import { type Ephemeris, ephemerisAt } from './ephemeris.ts';

export type SkyEngine = CoreEngine & { readonly observer: Observer };

/** All that is derived from the `Sky`, its layers and the weather, but for their drift. */
export interface Conditions {
  readonly node: Node;
  readonly sector: Node | null;
  readonly values: SkyValues;
  /** Milliseconds from 1970, in whole seconds, so that a slow sky leaves shadows and tables alone for most frames. */
  readonly moment: number;
  /** The eye's, in whole metres. */
  readonly height: number;
  readonly air: Air;
  /** The colour of the land below the horizon, under any snow. */
  readonly ground: Vec3;
  readonly ephemeris: Ephemeris;
  readonly daylight: Daylight;
}

export function momentAt({ date, longitude, since, timeScale }: SkyValues, time: number): number {
  return MathUtils.clamp(momentOf(date, longitude) + 1000 * timeScale * (time - since), EARLIEST, LATEST);
}

/** Returns a function that gives the present conditions: the same object until they change, and null with no sky. */
export function watchConditions({ world, clock, random, observer }: SkyEngine): () => Conditions | null {
  let last: Conditions | null = null;
  let madeFrom: unknown[] = [];
  return () => {
    const node = world.queryDrawn(Sky).findLast(({ shown }) => shown);
    const values = node?.drawn(Sky);
    if (!node || !values) return null;
    const sector = sectorOf(node);
    const moment = 1000 * Math.round(momentAt(values, clock.time) / 1000);
    const height = Math.round(observer.display?.head()?.[1] ?? observer.camera?.drawnMatrix[13] ?? 0) || 0;
    const layers = world
      .queryDrawn(CloudLayer)
      .flatMap((layer) => (layer.shown && sectorOf(layer) === sector && layer.drawn(CloudLayer)) || [])
      .filter(({ cover, density }) => cover * density > 0);
    const course = courseIn({ world, random }, sector, true);
    const brought = course && broughtBy(course, clock.time);
    const from = [node, sector, values, moment, height, random.seed, brought, ...layers];
    if (from.length === madeFrom.length && from.every((value, at) => value === madeFrom[at])) return last;
    madeFrom = from;
    const haze = Math.min(values.haze * (brought?.haze ?? 1), 50);
    const air = last?.air.haze === haze ? last.air : new Air(haze);
    const ephemeris =
      last?.values === values && last.moment === moment
        ? last.ephemeris
        : ephemerisAt(moment, values.latitude, values.longitude);
    const clouds = [...layers, ...(brought?.layers ?? [])].map((layer) => new Cloud(layer, random.seed));
    last = {
      node,
      sector,
      values,
      moment,
      height,
      air,
      ground: new Vector3(...values.ground).lerp(new Vector3(1, 1, 1), brought?.snow ?? 0).toArray(),
      ephemeris,
      daylight: daylightOf(ephemeris, air, clouds, height),
    };
    return last;
  };
}
