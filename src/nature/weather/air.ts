// The air at one instant: as presets have it, as a component's values change that, and between two such.
import { MathUtils } from 'three';
import type { WeatherState } from '../../scene/weather.ts';
import type { WeatherPreset, WeatherValues } from './components.ts';

const { euclideanModulo, smoothstep } = MathUtils;

/** All of the weather that has no memory. */
export type AirState = Omit<WeatherState, 'wetness' | 'puddles' | 'snowCover' | 'seaWind' | 'drift'>;

/** What the rest follows from. */
export interface Outlook {
  readonly windSpeed: number;
  readonly windDirection?: number;
  readonly gusts: number;
  readonly humidity: number;
  readonly cloudCover: number;
  readonly temperature: number;
  readonly gloom?: number;
  readonly precipitation?: number;
  /** The share of that which is hail. */
  readonly icy?: number;
  readonly sand?: number;
  readonly lightning?: number;
}

export const PRESETS: Readonly<Record<WeatherPreset, Outlook>> = {
  clear: { windSpeed: 5, gusts: 0.4, humidity: 0.5, cloudCover: 0.12, temperature: 22 },
  overcast: { windSpeed: 7, gusts: 0.4, humidity: 0.75, cloudCover: 0.97, temperature: 15, gloom: 0.3 },
  fog: { windSpeed: 1, gusts: 0.2, humidity: 1, cloudCover: 1, temperature: 9, gloom: 0.1 },
  rain: { windSpeed: 8, gusts: 0.5, humidity: 0.92, cloudCover: 1, temperature: 13, precipitation: 8 },
  thunderstorm: {
    ...{ windSpeed: 17, gusts: 0.6, humidity: 0.95, cloudCover: 1, temperature: 20 },
    ...{ gloom: 1, precipitation: 35, lightning: 8 },
  },
  hail: {
    ...{ windSpeed: 11, gusts: 0.6, humidity: 0.85, cloudCover: 1, temperature: 12 },
    ...{ gloom: 0.85, precipitation: 24, icy: 0.8, lightning: 1 },
  },
  snow: { windSpeed: 2.5, gusts: 0.4, humidity: 0.88, cloudCover: 1, temperature: -5, precipitation: 2.5 },
  sandstorm: { windSpeed: 20, gusts: 0.5, humidity: 0.1, cloudCover: 0, temperature: 36, sand: 1 },
};

/** Things are lost where this many lengths of extinction lie before them. */
export const LOST = 3;

/** What a kilometre of dry air takes of light, as an optical depth. */
export const CLEAR_LOSS = 0.05;

const dampLoss = (humidity: number): number => CLEAR_LOSS * (1 + 2 * smoothstep(humidity, 0.5, 1) ** 2);

/** That which a sky shows as haze. The rest of what `visibility` says is drawn as fog. */
export const hazeLoss = ({ humidity, visibility }: AirState): number =>
  Math.min(dampLoss(humidity), (1000 * LOST) / visibility);

export function airOf(outlook: Outlook, values: WeatherValues): AirState {
  const precipitation = values.precipitation ?? outlook.precipitation ?? 0;
  const [windSpeed, temperature] = [values.windSpeed ?? outlook.windSpeed, values.temperature ?? outlook.temperature];
  const [sand, falling] = [outlook.sand ?? 0, smoothstep(precipitation, 0, 0.5)];
  const humidity = values.humidity ?? Math.max(outlook.humidity, 0.85 * falling);
  const hail = precipitation * (outlook.icy ?? 0);
  const snow = (precipitation - hail) * (1 - smoothstep(temperature, 0, 2));
  const rain = precipitation - hail - snow;
  // Wind stirs fog away.
  const fog = smoothstep(humidity, 0.96, 1) ** 2 * (1 - smoothstep(windSpeed, 2, 7));
  const loss = dampLoss(humidity) + 0.1 * (rain + hail) ** 0.63 + 2 * snow ** 0.8 + 20 * fog + 30 * sand ** 2;
  return {
    windSpeed,
    windDirection: euclideanModulo(
      values.windDirection ?? outlook.windDirection ?? values.climate.windDirection,
      2 * Math.PI,
    ),
    gusts: values.gusts ?? outlook.gusts,
    humidity,
    cloudCover: values.cloudCover ?? Math.max(outlook.cloudCover, falling),
    gloom: Math.max(outlook.gloom ?? 0, 0.2 * falling + (0.8 * precipitation) / (precipitation + 12)),
    temperature,
    rain,
    hail,
    snow,
    sand,
    lightning: values.lightning ?? outlook.lightning ?? 0,
    visibility: values.visibility ?? (1000 * LOST) / loss,
  };
}

/** By the shorter way round. */
export function turnTowards(from: number, to: number, share: number): number {
  return euclideanModulo(from + share * (euclideanModulo(to - from + Math.PI, 2 * Math.PI) - Math.PI), 2 * Math.PI);
}

/** Cloud gathers before anything falls from it, and outlasts that. */
export function between(from: AirState, to: AirState, share: number): AirState {
  const [even, early, late] = [smoothstep(share, 0, 1), smoothstep(share, 0, 0.65), smoothstep(share, 0.35, 1)];
  const blend = (key: keyof AirState, rising = even, sinking = even): number =>
    from[key] + (to[key] - from[key]) * (to[key] > from[key] ? rising : sinking);
  return {
    windSpeed: blend('windSpeed'),
    windDirection: turnTowards(from.windDirection, to.windDirection, even),
    gusts: blend('gusts'),
    humidity: blend('humidity'),
    cloudCover: blend('cloudCover', early, late),
    gloom: blend('gloom'),
    temperature: blend('temperature'),
    rain: blend('rain', late, early),
    hail: blend('hail', late, early),
    snow: blend('snow', late, early),
    sand: blend('sand'),
    lightning: blend('lightning', late, early),
    visibility: from.visibility * (to.visibility / from.visibility) ** even,
  };
}
