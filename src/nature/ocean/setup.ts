import type { PluginContext } from '../../core/plugin.ts';
import type { SkyEngine } from '../sky/conditions.ts';

/** The water's share of `nature()`. */
export async function setUpWater(_context: PluginContext<SkyEngine>): Promise<void> {}
