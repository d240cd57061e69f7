import type { PluginContext } from '../../../core/plugin.ts';
import { PartMakers } from '../../../render/parts/part.ts';
import { headOf } from '../../head.ts';
import type { SkyEngine } from '../../sky/conditions.ts';
import { Wakes } from '../wakes.ts';
import { Waters } from '../waters.ts';
import { WaterPart } from './part.ts';

export function install(context: PluginContext<SkyEngine>): void {
  const { engine } = context;
  const wakes = new Wakes(engine);
  context.on('late', () => wakes.update(() => Waters.of(engine).now(true), headOf(engine)), { order: 1900 });
  context.add(PartMakers, (tools) => new WaterPart(tools, wakes));
}
