import { Installations, type PluginContext } from '../core/plugin.ts';

/**
 * Runs `install` once the engine has a renderer, so that a headless one never loads a feature's drawing. Give the plugin
 * `after: ['renderer']`, and await this in its set-up: the first frame then has it.
 */
export async function onceRendered(context: PluginContext, install: () => Promise<void>): Promise<void> {
  const { engine } = context;
  let installing: Promise<void> | undefined;
  const check = (): Promise<void> | undefined => {
    if (installing || !engine.plugins.includes('renderer')) return;
    installing = engine.track(install());
    return installing;
  };
  context.on('input', check);
  context.add(Installations, check);
  await check();
}
