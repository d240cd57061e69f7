import type { CoreEngine } from '../core/engine.ts';
import { Installations, type PluginContext } from '../core/plugin.ts';

/** Drawings are installed in the order that they were asked for, not as they arrive, since pictures depend on it. */
const latest = new WeakMap<CoreEngine, Promise<void>>();

/**
 * Fetches a feature's drawing once there is a renderer and the world has a use for it, so that other programs never pay for it.
 * `load` resolves to what installs it.
 */
export function drawOnDemand(
  context: PluginContext<CoreEngine>,
  isWanted: () => boolean,
  load: () => Promise<() => void>,
): Promise<void> | undefined {
  const { engine } = context;
  let [installing, removed]: [Promise<void> | undefined, boolean] = [undefined, false];
  const check = (): Promise<void> | undefined => {
    if (installing || !engine.plugins.includes('renderer') || !isWanted()) return;
    const turn = Promise.all([load(), latest.get(engine)]);
    installing = engine.track(turn.then(([install]) => (removed ? undefined : install())));
    latest.set(
      engine,
      installing.catch(() => {}),
    );
    return installing;
  };
  context.on('late', () => void check()?.catch((error) => engine.reporter.error(error, 'nature')));
  context.add(Installations, check);
  context.onDispose(() => {
    removed = true;
  });
  return check();
}
