// The pictures of the docs. `node scripts/bay-pictures.mjs` draws them.
import type { Engine } from 'cyclorama';
import { Skies, type WEATHER_PRESETS, Weathers } from 'cyclorama/nature';
import { dateAt } from './day.ts';

interface Setting {
  readonly camera: string;
  readonly hour?: number;
  readonly cloudCover?: number;
  readonly windSpeed?: number;
  readonly weather?: (typeof WEATHER_PRESETS)[number];
}

/** The `--time` that they are drawn at. */
const SECONDS = 4;

export const PICTURES = {
  opening: { camera: 'on foot' },
  dawn: { camera: 'harbour', hour: 6 },
  noon: { camera: 'from the air', hour: 13, cloudCover: 0.04, windSpeed: 6 },
  dusk: { camera: 'quay', hour: 17.95 },
  night: { camera: 'harbour', hour: 20.1, cloudCover: 0.1 },
  storm: { camera: 'roadstead', hour: 15, weather: 'thunderstorm' },
  underwater: { camera: 'reef', hour: 11, cloudCover: 0 },
} satisfies Record<string, Setting>;

export function setScene(engine: Engine, name: keyof typeof PICTURES): void {
  const { camera, hour, weather, ...air }: Setting = PICTURES[name];
  engine.observer.camera = engine.world.find(camera) ?? null;
  if (hour !== undefined) engine.get(Skies).setDate(dateAt(hour));
  if (Object.keys(air).length > 0) engine.get(Weathers).set(air);
  if (!weather) return;
  engine.get(Weathers).set(weather);
  engine.clock.after(SECONDS - 0.05, () => engine.get(Weathers).strike([1250, 0, -150]));
}
