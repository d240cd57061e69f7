import type { PluginContext } from '../../core/plugin.ts';
import { waters } from '../../scene/water.ts';
import { drawOnDemand } from '../drawing.ts';
import type { SkyEngine } from '../sky/conditions.ts';
import { Lake, Ocean } from './components.ts';
import { Waters } from './waters.ts';

/** The water's share of `nature()`. */
export async function setUpWater(context: PluginContext<SkyEngine>): Promise<void> {
  const { engine } = context;
  const { store } = engine.world;
  const all = Waters.of(engine);
  waters.set(store, (drawn) => all.now(drawn));
  context.onDispose(() => void waters.delete(store));

  const isWanted = (): boolean => engine.world.queryDrawn(Ocean).length + engine.world.queryDrawn(Lake).length > 0;
  await drawOnDemand(context, isWanted, () =>
    import('./draw/install.ts').then(
      ({ install }) =>
        () =>
          install(context),
    ),
  );
}
