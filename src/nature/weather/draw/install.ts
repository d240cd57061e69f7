import type { PluginContext } from '../../../core/plugin.ts';
import { PartMakers } from '../../../render/parts/part.ts';
import { WeatherPart } from './part.ts';

export function install(context: Pick<PluginContext, 'add'>): void {
  context.add(PartMakers, (tools) => new WeatherPart(tools));
}
