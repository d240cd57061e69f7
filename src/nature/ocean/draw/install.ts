import type { PluginContext } from '../../../core/plugin.ts';
import { PartMakers } from '../../../render/parts/part.ts';
import type { SkyEngine } from '../../sky/conditions.ts';
import { Wakes } from '../wakes.ts';
import { Waters } from '../waters.ts';
import { WaterPart } from './part.ts';

export function install(context: PluginContext<SkyEngine>): void {
  const { engine } = context;
  const wakes = new Wakes(engine);
  context.on('late', () => {
    const { display, camera } = engine.observer;
    const m = camera?.drawnMatrix;
    wakes.update(() => Waters.of(engine).now(true), display?.head() ?? (m ? [m[12], m[13], m[14]] : [0, 0, 0]));
  });
  context.add(PartMakers, (tools) => new WaterPart(tools, wakes));
}
