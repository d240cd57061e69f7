import type { CoreEngine } from '../../core/engine.ts';
import { Installations, type PluginContext, Preparations } from '../../core/plugin.ts';
import { lands } from '../../scene/land.ts';
import type { Observer } from '../../scene/observer.ts';
import { Terrain } from './components.ts';
import { Terrains } from './lands.ts';

/** Makes terrain solid and findable, and loads its drawing once there is both a renderer and a terrain. */
export function setUpTerrain(context: PluginContext<CoreEngine & { readonly observer: Observer }>): void {
  const { engine } = context;
  const { world } = engine;
  let drawing: Promise<(() => Promise<void>) | undefined> | undefined;
  let hasEnded = false;
  const check = (): void => {
    if (drawing || !engine.plugins.includes('renderer') || world.queryDrawn(Terrain).length === 0) return;
    drawing = engine.track(
      import('./draw/drawing.ts').then(({ install }) => (hasEnded ? undefined : install(context, engine.observer))),
    );
    drawing.catch((error) => engine.reporter.error(error, 'nature'));
  };
  lands.set(world.store, Terrains.in(world));
  context.on('late', check);
  context.add(Installations, check);
  context.add(Preparations, async () => (await drawing)?.());
  context.onDispose(() => {
    hasEnded = true;
    lands.delete(world.store);
  });
}
