import type { PluginContext } from '../../core/plugin.ts';
import { weathers } from '../../scene/weather.ts';
import type { SkyEngine } from '../sky/conditions.ts';
import { courseIn } from './courses.ts';
import { Weathers, weathersOf } from './service.ts';

/** The weather's share of `nature()`. */
export async function setUpWeather(context: PluginContext<SkyEngine>): Promise<void> {
  const { engine } = context;
  const { world, clock } = engine;
  context.provide(Weathers, weathersOf(engine));
  weathers.set(world.store, { clock, sourceIn: (sector, drawn) => courseIn(engine, sector, drawn) });
  context.onDispose(() => void weathers.delete(world.store));
}
