import { AfterLoad, type PluginContext, Preparations } from '../../core/plugin.ts';
import { Plots } from './plots.ts';

export function setUpVegetation(context: PluginContext): void {
  const plots = Plots.in(context.engine.world);
  plots.warn = context.warn;
  context.add(AfterLoad, () => plots.ready());
  context.add(Preparations, () => plots.ready());
}
