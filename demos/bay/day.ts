// Time and weather.
import type { Engine } from 'cyclorama';
import { Ocean, Skies, Sky, Weather } from 'cyclorama/nature';
import { TRADE_WIND } from './props.ts';

const [LATITUDE, LONGITUDE] = [17.94, -76.84];
export const FIRST_HOUR = 17.3;
const TIME_SCALE = 8;

/** Ten weeks before the earthquake. The moon is full that night. */
export const dateAt = (hour: number): string =>
  new Date(Date.UTC(1692, 3, 1, 0, Math.round(hour * 60))).toISOString().slice(0, 16);

/** In mean solar time. */
export const hourOf = (engine: Engine): number =>
  (((engine.get(Skies).date.getTime() / 3.6e6 + LONGITUDE / 15) % 24) + 24) % 24;

export function startDay({ world }: Engine): void {
  const place = { latitude: LATITUDE, longitude: LONGITUDE };
  world.spawn(
    { name: 'sky' },
    Sky({ ...place, date: dateAt(FIRST_HOUR), timeScale: TIME_SCALE, haze: 2.2, shadowRange: 600, ground: '#77806f' }),
  );
  // With this seed the first view has the sun on it, and clouds behind the mountains.
  const climate = { temperature: 27, swing: 6, humidity: 0.72, windSpeed: 6, windDirection: TRADE_WIND };
  world.spawn(
    { name: 'weather' },
    Weather({
      preset: 'clear',
      cloudCover: 0.2,
      windSpeed: 3,
      seed: 42,
      climate,
      hour: FIRST_HOUR,
      timeScale: TIME_SCALE,
    }),
  );
  world.spawn({ name: 'sea' }, Ocean({ fetch: 35000, swell: 0.35, clarity: 30 }));
}
