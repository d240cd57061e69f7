import type { PluginContext } from '../../core/plugin.ts';
import type { SkyEngine } from '../sky/conditions.ts';

/** The weather's share of `nature()`. */
export async function setUpWeather(_context: PluginContext<SkyEngine>): Promise<void> {}
