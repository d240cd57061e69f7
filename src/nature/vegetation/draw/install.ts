import type { PluginContext } from '../../../core/plugin.ts';
import { PartMakers } from '../../../render/parts/part.ts';
import { PlantsPart } from './part.ts';

export function install(context: Pick<PluginContext, 'add'>): void {
  context.add(PartMakers, (tools) => new PlantsPart(tools));
}
