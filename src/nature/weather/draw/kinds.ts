// The kinds of thing that fall, and how many of each are drawn.
import type { Vec3 } from '../../../core/math.ts';
import type { WeatherState } from '../../../scene/weather.ts';

interface Kind {
  count(state: WeatherState): number;
  /** Metres a second downwards, and the share of the wind that carries it. */
  readonly fall: number;
  readonly blown: number;
  /** In metres: its radius, and how far it flutters. */
  readonly radius: number;
  readonly flutter: number;
  /** The seconds of its path that the eye sees as one streak. */
  readonly blur: number;
  readonly color: Vec3;
  readonly opacity: number;
}

const most = (count: number, amount: number, half: number): number => (count * amount) / (amount + half);

export const KINDS: readonly Kind[] = [
  {
    count: ({ rain }) => most(36000, rain, 12),
    fall: 9,
    blown: 0.35,
    radius: 0.0014,
    flutter: 0,
    blur: 1 / 32,
    color: [1.25, 1.3, 1.38],
    opacity: 0.42,
  },
  {
    count: ({ hail }) => most(16000, hail, 12),
    fall: 14,
    blown: 0.25,
    radius: 0.006,
    flutter: 0,
    blur: 1 / 300,
    color: [1.5, 1.5, 1.55],
    opacity: 1,
  },
  {
    count: ({ snow }) => most(60000, snow, 2),
    fall: 1.1,
    blown: 0.6,
    radius: 0.007,
    flutter: 0.12,
    blur: 1 / 150,
    color: [1.35, 1.35, 1.38],
    opacity: 1,
  },
  {
    count: ({ sand }) => 20000 * sand,
    fall: 0.6,
    blown: 0.8,
    radius: 0.003,
    flutter: 0.2,
    blur: 1 / 45,
    color: [0.42, 0.29, 0.17],
    opacity: 0.4,
  },
];

export const splashesOf = ({ rain, hail }: WeatherState): number => most(9000, rain + hail, 12);
export const isFalling = (state: WeatherState): boolean => KINDS.some(({ count }) => count(state) >= 1);
