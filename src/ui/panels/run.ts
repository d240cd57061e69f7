import type { PluginContext } from '../../core/plugin.ts';
import { onceRendered } from '../../scene/once-rendered.ts';
import { Panels } from './service.ts';
import { Shows } from './shows.ts';

/** Before hands and other pointers are aimed. */
const BEFORE_POINTERS = -2000;

export async function runPanels(context: PluginContext): Promise<void> {
  const shows = new Shows(context.engine.world, (message) => context.warn('panel-too-large', message));
  context.provide(Panels, shows);
  context.onDispose(() => shows.dispose());
  context.on('input', () => shows.update(), { order: BEFORE_POINTERS });
  context.on('late', () => shows.update(), { order: Number.MAX_VALUE });
  await onceRendered(context, async () => (await import('../draw/panels.ts')).install(context, shows));
}
