// How the rest of the engine sees the weather: as one state for each sector, a function of a component, the seed and the clock.
import type { Clock } from '../core/clock.ts';
import type { Vec2 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { Store } from '../core/store.ts';

export interface WeatherState {
  /** The mean, in metres a second. */
  readonly windSpeed: number;
  /** Where it blows from, in radians clockwise from north. */
  readonly windDirection: number;
  readonly gusts: number;
  /** Relative, from 0 to 1. */
  readonly humidity: number;
  readonly cloudCover: number;
  /** How low, thick and dark the clouds are, from 0 to 1. */
  readonly gloom: number;
  /** In degrees Celsius. */
  readonly temperature: number;
  /** What falls, in millimetres of water an hour. */
  readonly rain: number;
  readonly hail: number;
  readonly snow: number;
  /** Blown sand, from 0 to 1. */
  readonly sand: number;
  /** Strikes a minute. */
  readonly lightning: number;
  /** How far one sees, in metres. */
  readonly visibility: number;
  /** What it has left on open ground, from 0 to 1. */
  readonly wetness: number;
  readonly puddles: number;
  readonly snowCover: number;
  /** The wind that the sea has caught up with, along X and Z. It follows the true one smoothly, and late. */
  readonly seaWind: Vec2;
  /** How far the air has moved along X and Z, in metres. */
  readonly drift: Vec2;
}

/** One `Weather`, for as long as its component stays as it is. */
export interface WeatherSource {
  readonly node: Node;
  at(time: number): WeatherState;
}

/** @internal Of the worlds that have the plugin for weather. `drawn` applies private overrides. */
export const weathers = new WeakMap<
  Store,
  { readonly clock: Clock; sourceIn(sector: Node | null, drawn: boolean): WeatherSource | null }
>();

/** @internal Null where there is no `Weather`. Unless a time is given, it is the present one. */
export function weatherIn(
  { store }: { store: Store },
  sector: Node | null,
  drawn = false,
  time?: number,
): WeatherState | null {
  const all = weathers.get(store);
  return all?.sourceIn(sector, drawn)?.at(time ?? all.clock.time) ?? null;
}
