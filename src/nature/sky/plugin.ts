import type { PluginContext } from '../../core/plugin.ts';
import { skylights } from '../../scene/skylight.ts';
import { drawOnDemand } from '../drawing.ts';
import { Sky, SkyDome } from './components.ts';
import { type SkyEngine, watchConditions } from './conditions.ts';
import { Skies, skiesOf } from './service.ts';

/** The sky's share of `nature()`. */
export async function setUpSky(context: PluginContext<SkyEngine>): Promise<void> {
  const { engine } = context;
  const conditions = watchConditions(engine);
  context.provide(Skies, skiesOf(engine, conditions));
  skylights.set(engine.world.store, () => {
    const daylight = conditions()?.daylight;
    if (!daylight) return null;
    const { diffuse, level, direction } = daylight;
    return { diffuse: diffuse.toArray(), direct: level.clone().sub(diffuse).toArray(), direction: direction.toArray() };
  });
  context.onDispose(() => void skylights.delete(engine.world.store));

  const isWanted = (): boolean => engine.world.queryDrawn(Sky).length + engine.world.queryDrawn(SkyDome).length > 0;
  await drawOnDemand(context, isWanted, () =>
    import('./draw/install.ts').then(
      ({ install }) =>
        () =>
          install(context, conditions),
    ),
  );
}
