import { MathUtils, Vector3 } from 'three';
import { CycloramaError } from '../../core/errors.ts';
import { field } from '../../core/fields.ts';
import type { Vec2, Vec3 } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import { defineService, type Point } from '../../core/plugin.ts';
import { raycast, unitDirection } from '../../picking/raycast.ts';
import { horizonAt } from './air.ts';
import { driftOf } from './clouds.ts';
import { CloudLayer, Sky } from './components.ts';
import { type Conditions, momentAt, type SkyEngine } from './conditions.ts';
import { airHeight, NIGHT_GLOW } from './daylight.ts';
import type { Moon, SkyBody } from './ephemeris.ts';

/** What lies between a point and the sun or moon. */
export interface Sighting {
  /** Whether some of its disc is up, no mesh is in the way, and clouds let through a twentieth or more. */
  readonly visible: boolean;
  /** The share of its disc's height that is above the horizon. */
  readonly risen: number;
  /** The share of its light that clouds let straight through. */
  readonly clear: number;
  /** The nearest mesh in the way of its centre. */
  readonly blocker: Node | null;
}

/** The world's sky, as it is now. With no `Sky` shown, all but `node` and `setWind` throw. */
export interface Skies {
  /** The one whose `Sky` applies. */
  readonly node: Node | null;
  /** To the second, as is all else here. */
  readonly date: Date;
  readonly sun: SkyBody;
  readonly moon: Moon;
  /** The sun by day and the moon by night: towards it, and its red, green and blue in lux where no cloud is in the way. */
  readonly light: { readonly direction: Vec3; readonly color: Vec3 };
  /** Lux on level ground in the open, as a mean over sun and shade. */
  readonly illuminance: number;
  /** Multiplies the `Environment`'s. */
  readonly exposure: number;
  /** The share of the ground that has cloud over it. */
  readonly cloudCover: number;
  sight(body: 'sun' | 'moon', from: Vec3): Sighting;
  /** How much cloud is straight above a point, from 0 to 1. */
  cloudAbove(point: Vec3): number;
  /** The sky's radiance, in candela a square metre, with no discs or stars, and its clouds spread evenly. */
  color(direction: Vec3): Vec3;
  /** Changes the sky's pace from the date that it has reached. */
  setTimeScale(timeScale: number): void;
  /** Sets the date as of now. */
  setDate(date: string): void;
  /** Changes a layer's wind from where its clouds have drifted to. */
  setWind(layer: Node, wind: Vec2): void;
}

export const Skies: Point<Skies> = defineService('skies');

const [bodies, points] = [field.choice('sun', 'moon'), field.vec3()];

function colorOf({ air, ephemeris, daylight, height, ground }: Conditions, direction: Vector3): Vec3 {
  const sum = new Vector3(...NIGHT_GLOW);
  for (const name of ['sun', 'moon'] as const) {
    const toBody = new Vector3(...ephemeris[name].direction);
    const ray = { height: airHeight(height), rise: direction.y, bodyRise: toBody.y, cosine: direction.dot(toBody) };
    sum.add(new Vector3(...air.radiance(ray, ground)).multiply(daylight[name]));
  }
  return sum
    .multiplyScalar(daylight.open)
    .addScaledVector(daylight.shed, direction.y < 0 ? 0 : 1 / Math.PI)
    .toArray();
}

export function skiesOf({ world, clock }: SkyEngine, conditions: () => Conditions | null): Skies {
  const now = (): Conditions => {
    const found = conditions();
    if (found) return found;
    throw new CycloramaError('no-sky', 'the world shows no Sky', { remedy: 'Add one with `world.spawn({}, Sky())`.' });
  };
  const clearAlong = (from: Vec3, direction: Vec3): number =>
    Math.exp(-now().daylight.clouds.reduce((sum, { cloud }) => sum + cloud.depth(from, direction, clock.time), 0));
  return {
    get node() {
      return conditions()?.node ?? null;
    },
    get date() {
      return new Date(now().moment);
    },
    get sun() {
      return now().ephemeris.sun;
    },
    get moon() {
      return now().ephemeris.moon;
    },
    get light() {
      const { direction, direct } = now().daylight;
      return { direction: direction.toArray(), color: direct.toArray() };
    },
    get illuminance() {
      return now().daylight.illuminance;
    },
    get exposure() {
      return now().daylight.exposure;
    },
    get cloudCover() {
      return 1 - now().daylight.clouds.reduce((open, { cloud }) => open * (1 - cloud.values.cover), 1);
    },
    sight(body, from) {
      const { ephemeris, sector } = now();
      const { altitude, radius, direction } = ephemeris[bodies.parse(body, 'body')];
      const horizon = Math.asin(horizonAt(airHeight(points.parse(from, 'from')[1])));
      const risen = MathUtils.clamp(0.5 + (altitude - horizon) / (2 * radius), 0, 1);
      const clear = clearAlong(from, direction);
      // A point on a surface is not hidden by that surface.
      const blocker = raycast(world, from, direction, { sector, portals: false, minDistance: 1e-3 })?.node ?? null;
      return { visible: risen > 0 && clear >= 0.05 && !blocker, risen, clear, blocker };
    },
    cloudAbove: (point) => 1 - clearAlong(points.parse(point, 'point'), [0, 1, 0]),
    color: (direction) => colorOf(now(), new Vector3(...unitDirection(direction))),
    setTimeScale(timeScale) {
      const { node, values } = now();
      node.set(Sky, { timeScale, date: new Date(momentAt(values, clock.time)).toISOString(), since: clock.time });
    },
    setDate: (date) => void now().node.set(Sky, { date, since: clock.time }),
    setWind(layer, wind) {
      const values = layer.get(CloudLayer);
      layer.set(CloudLayer, { wind, offset: values && driftOf(values, clock.time), since: clock.time });
    },
  };
}
