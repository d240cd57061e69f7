// What the weather leaves on open ground. Each amount nears a level at a rate, so its past is forgotten in days.
import { MathUtils } from 'three';
import type { WeatherState } from '../../scene/weather.ts';
import type { AirState } from './air.ts';

export type Ground = Pick<WeatherState, 'wetness' | 'puddles' | 'snowCover'>;

/** In the weather's seconds: the slowest that anything is forgotten by a factor of e. */
export const MEMORY = 2 * 86400;
export const BARE: Ground = { wetness: 0, puddles: 0, snowCover: 0 };

/** It fills towards `full` and drains towards nothing, each at a rate for a second. */
function neared(amount: number, full: number, filling: number, draining: number, seconds: number): number {
  const rate = filling + draining + 1 / MEMORY;
  return MathUtils.clamp(amount - ((full * filling) / rate - amount) * Math.expm1(-rate * seconds), 0, 1);
}

/** After some seconds of that air. It all goes faster than in nature, so that a change of weather soon shows. */
export function groundAfter({ wetness, puddles, snowCover }: Ground, air: AirState, seconds: number): Ground {
  const { rain, hail, snow, temperature, humidity, windSpeed, cloudCover } = air;
  const thaw = MathUtils.smoothstep(temperature, -1, 4);
  const water = rain + hail * thaw;
  const drying = (1.02 - humidity) * (1 + windSpeed / 10) * (1.5 - cloudCover) * (0.3 + thaw);
  const melting = Math.max(0, temperature) / 1500 + rain / 1000;
  return {
    wetness: neared(wetness, 1, Math.sqrt(water) / 40, drying / 300, seconds),
    puddles: neared(puddles, water / (water + 4), Math.sqrt(water) / 200, drying / 900, seconds),
    snowCover: neared(snowCover, 1, snow / 150 + hail / 12000, melting, seconds),
  };
}
