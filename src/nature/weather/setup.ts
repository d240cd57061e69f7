import { type PluginContext, Preparations } from '../../core/plugin.ts';
import { AfterRestore } from '../../saving/points.ts';
import { weathers } from '../../scene/weather.ts';
import { drawOnDemand } from '../drawing.ts';
import type { SkyEngine } from '../sky/conditions.ts';
import { WEATHER_COMPONENTS } from './components.ts';
import { courseIn } from './courses.ts';
import { Weathers, weathersOf } from './service.ts';
import { WeatherSounds } from './sounds.ts';

/** The weather's share of `nature()`. */
export async function setUpWeather(context: PluginContext<SkyEngine>): Promise<void> {
  const { engine } = context;
  const { world, clock } = engine;
  context.provide(Weathers, weathersOf(engine));
  weathers.set(world.store, { clock, sourceIn: (sector, drawn) => courseIn(engine, sector, drawn) });
  context.onDispose(() => void weathers.delete(world.store));

  const sounds = new WeatherSounds(engine);
  // After cameras have been placed, and before the listener hears.
  context.on('late', ({ dt }) => sounds.update(dt), { order: 1900 });
  context.add(Preparations, () => sounds.prepare());
  context.add(AfterRestore, () => sounds.reset());
  context.onDispose(() => sounds.reset());

  const isWanted = (): boolean => WEATHER_COMPONENTS.some((type) => world.queryDrawn(type).length > 0);
  await drawOnDemand(context, isWanted, () =>
    import('./draw/install.ts').then(
      ({ install }) =>
        () =>
          install(context),
    ),
  );
}
