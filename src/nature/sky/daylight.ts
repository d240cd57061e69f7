// How much light there is, of what colour, and the exposure that suits it.
import { MathUtils, Vector3 } from 'three';
import type { Vec3 } from '../../core/math.ts';
import { type Air, transmittance } from './air.ts';
import type { Cloud } from './clouds.ts';
import type { Ephemeris } from './ephemeris.ts';

/** Above the air. The sun's is white at noon below it, and the moon's is the blue that eyes make of dim light. */
const [SUN_COLOR, MOON_COLOR]: Vec3[] = [
  [0.97, 1, 1.12],
  [0.8, 1, 1.4],
];
/** The radiance of a moonless sky: some ten times the true one, so that shapes can be made out. */
export const NIGHT_GLOW: Vec3 = [0.003, 0.004, 0.007];
/** The altitude at which the sun has left the highest clouds, and the moon starts to take over the light. */
const [HANDOVER, HANDED_OVER] = [-5, -7].map(MathUtils.degToRad);
/** Of the light that meets cloud of optical depth d, 1 / (1 + d times this) comes out below. */
export const DIFFUSION = 0.11;
/** The most times darker that clouds leave a picture. */
const DARKEST = 3.3;
const LUMINANCE = new Vector3(0.2126, 0.7152, 0.0722);

/** The light that falls on a layer. All colours here are in lux. */
export interface LitCloud {
  readonly cloud: Cloud;
  readonly direct: Vector3;
  /** On a level surface, from the sky and the layers above. */
  readonly diffuse: Vector3;
}

export interface Daylight {
  /** Above the air. */
  readonly sun: Vector3;
  readonly moon: Vector3;
  /** Towards whichever of the two casts shadows, and its light at the eye where no cloud is in the way. */
  readonly direction: Vector3;
  readonly direct: Vector3;
  /** Highest first. */
  readonly clouds: readonly LitCloud[];
  /** Under all the clouds, as means: the share of direct light that is left, and what they shed on level ground. */
  readonly open: number;
  readonly shed: Vector3;
  /** The mean height of their bases, in metres. */
  readonly ceiling: number;
  /** What falls on level ground, as means: from the sky and clouds, and in all. */
  readonly diffuse: Vector3;
  readonly level: Vector3;
  readonly illuminance: number;
  readonly exposure: number;
  /** What matt white shows in the open. */
  readonly white: Vector3;
}

/** Eyes never adapt all the way, so white dims as the light does. */
export function exposureFor(lux: number): number {
  const adapted = lux + 0.08;
  return (Math.PI * (0.24 + 1.4 * (adapted / 1e5) ** 0.21 * (adapted / (adapted + 1)))) / adapted;
}

/** The air's tables bend the sun's light at every height as at the ground, which makes twilight too bright. This brings its end to 3.4 lux. */
const twilightShare = (altitude: number): number => 1 - 0.66 * MathUtils.smoothstep(-altitude, -0.01, 0.1);

/** Kilometres, within the air. */
export const airHeight = (y: number): number => MathUtils.clamp(y / 1000, 0.002, 60);

/** As at a height of `y` metres. */
export function daylightOf({ sun, moon }: Ephemeris, air: Air, clouds: readonly Cloud[], y: number): Daylight {
  const height = airHeight(y);
  const sunLux = new Vector3(...SUN_COLOR).multiplyScalar(sun.lux * twilightShare(sun.altitude));
  const moonLux = new Vector3(...MOON_COLOR).multiplyScalar(moon.lux);
  const isDay = sun.altitude > HANDOVER;
  const direction = new Vector3(...(isDay ? sun : moon).direction);
  const rise = Math.max(0, direction.y);
  const faded = isDay
    ? MathUtils.smoothstep(sun.altitude, HANDOVER, HANDOVER + 0.01)
    : MathUtils.smoothstep(-sun.altitude, -HANDOVER, -HANDED_OVER);
  const directAt = (at: number): Vector3 =>
    new Vector3(...transmittance(air.haze, at, direction.y)).multiply(isDay ? sunLux : moonLux).multiplyScalar(faded);

  const diffuse = new Vector3(...NIGHT_GLOW)
    .multiplyScalar(Math.PI)
    .add(new Vector3(...air.irradiance(height, sun.direction[1])).multiply(sunLux))
    .add(new Vector3(...air.irradiance(height, moon.direction[1])).multiply(moonLux));
  const clear = diffuse.clone();
  const atEye = { diffuse: diffuse.clone(), sunlit: 1 };
  let [open, bases, weights] = [1, 0, 1e-9];
  const lit = clouds
    .toSorted((a, b) => b.values.height - a.values.height)
    .map((cloud): LitCloud => {
      const { cover, density, thickness, height: base, color } = cloud.values;
      const direct = directAt(airHeight(base + thickness / 2)).multiplyScalar(open);
      const falling = { cloud, direct, diffuse: diffuse.clone() };
      const depth = density * thickness * MathUtils.lerp(0.3, 0.7, cover);
      const blocked = -cover * Math.expm1(-depth);
      const under = diffuse
        .clone()
        .addScaledVector(direct, rise)
        .multiply(new Vector3(...color))
        .divideScalar(1 + DIFFUSION * depth);
      diffuse.lerp(under, blocked);
      atEye.diffuse.lerp(under, blocked * cloud.above(y));
      // Exposure suits the sunlit patches for as long as there are many.
      atEye.sunlit *= 1 - (blocked * cloud.above(y)) ** 4;
      open *= 1 - blocked;
      bases += blocked * base;
      weights += blocked;
      return falling;
    });

  const direct = directAt(height);
  const level = diffuse.clone().addScaledVector(direct, rise * open);
  // A low sun lights walls and slopes far more than the ground.
  const facing = MathUtils.lerp(0.4, 1, rise);
  const typical = atEye.diffuse.clone().addScaledVector(direct, facing * atEye.sunlit);
  // At dusk the sky is far brighter than what it lights.
  const dusk = 2.6 * (1 - MathUtils.smoothstep(Math.abs(sun.altitude), 0.05, 0.45));
  const cloudless = clear.clone().addScaledVector(direct, facing).dot(LUMINANCE);
  // Exposure makes up only half of the stops that clouds take, so that an overcast looks dull and a storm dark.
  const lux = typical.dot(LUMINANCE);
  const glow = MathUtils.lerp(atEye.diffuse.dot(LUMINANCE), clear.dot(LUMINANCE), atEye.sunlit);
  const exposure = exposureFor(Math.min(Math.sqrt(lux * cloudless), DARKEST * lux) + dusk * glow);
  return {
    ...{ sun: sunLux, moon: moonLux, direction, direct, clouds: lit, open, diffuse, level, exposure },
    shed: diffuse.clone().addScaledVector(clear, -open).max(new Vector3()),
    ceiling: bases / weights,
    illuminance: level.dot(LUMINANCE),
    white: typical.multiplyScalar(exposure / Math.PI),
  };
}
