import type { Engine } from '../../index.ts';

const adding = new WeakMap<Engine, Promise<void>>();

/** Adds the plugin `display()`, unless the engine has it or is getting it. */
export function addDisplay(engine: Engine): Promise<void> {
  const add = async (): Promise<void> => {
    const { display } = await import('../../display/plugin.ts');
    if (!engine.disposed && !engine.plugins.includes('display')) await engine.use(display());
  };
  if (!adding.has(engine)) adding.set(engine, add());
  return adding.get(engine) as Promise<void>;
}
