import { AfterLoad, type PluginContext, Preparations } from '../../core/plugin.ts';
import { stands } from '../../scene/land.ts';
import { drawOnDemand } from '../drawing.ts';
import { Vegetation } from './components.ts';
import { Plots } from './plots.ts';
import { TrunkStands } from './stands.ts';

/** Makes trunks solid and findable. */
function setUpTrunks(context: PluginContext): void {
  const { world } = context.engine;
  const trunks = new TrunkStands(world);
  stands.set(world.store, trunks);
  context.onDispose(() => {
    stands.delete(world.store);
    trunks.dispose();
  });
}

export async function setUpVegetation(context: PluginContext): Promise<void> {
  const plots = Plots.in(context.engine.world);
  plots.warn = context.warn;
  setUpTrunks(context);
  context.add(AfterLoad, () => plots.ready());
  context.add(Preparations, async () => {
    const decoding = plots.awaited();
    if (decoding) await context.engine.track(decoding);
  });
  const load = (): Promise<() => void> =>
    import('./draw/install.ts').then(
      ({ install }) =>
        () =>
          install(context),
    );
  return drawOnDemand(context, () => context.engine.world.queryDrawn(Vegetation).length > 0, load);
}
