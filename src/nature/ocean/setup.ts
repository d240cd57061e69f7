import { type PluginContext, Preparations } from '../../core/plugin.ts';
import { AfterRestore } from '../../saving/points.ts';
import { waters } from '../../scene/water.ts';
import { drawOnDemand } from '../drawing.ts';
import type { SkyEngine } from '../sky/conditions.ts';
import { Lake, Ocean } from './components.ts';
import { SeaSounds } from './sounds.ts';
import { Waters } from './waters.ts';

/** The water's share of `nature()`. */
export async function setUpWater(context: PluginContext<SkyEngine>): Promise<void> {
  const { engine } = context;
  const { store } = engine.world;
  const all = Waters.of(engine);
  waters.set(store, (drawn) => all.now(drawn));
  context.onDispose(() => void waters.delete(store));

  const sounds = new SeaSounds(engine);
  // After cameras have been placed, and before the listener hears.
  context.on('late', () => sounds.update(), { order: 1900 });
  context.add(Preparations, () => sounds.prepare());
  context.add(AfterRestore, () => sounds.reset());
  context.onDispose(() => sounds.reset());

  const isWanted = (): boolean => engine.world.queryDrawn(Ocean).length + engine.world.queryDrawn(Lake).length > 0;
  await drawOnDemand(context, isWanted, () =>
    import('./draw/install.ts').then(
      ({ install }) =>
        () =>
          install(context),
    ),
  );
}
