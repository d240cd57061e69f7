import type { Engine, Plugin } from '../../index.ts';
import { missingPlugins, type OptionalName, supplied } from '../../optional.ts';

export const LOADERS: Record<OptionalName, () => Promise<Plugin>> = {
  agents: async () => (await import('../../agents/index.ts')).agents(),
  audio: async () => (await import('../../audio/index.ts')).audio(),
  physics: async () => (await import('../../physics/index.ts')).physics(),
  input: async () => (await import('../../input/index.ts')).input({ storage: 'cyclorama:bindings' }),
  particles: async () => (await import('../../particles/index.ts')).particles(),
  cameras: async () => (await import('../../cameras/index.ts')).cameras(),
  devices: async () => (await import('../../devices/plugin.ts')).devices(),
  behavior: async () => (await import('../../behavior/index.ts')).behavior(),
  haptics: async () => (await import('../../haptics/index.ts')).haptics(),
  handles: async () => (await import('../../handles/index.ts')).handles(),
  present: async () => (await import('../../present/index.ts')).present(),
  pool: async () => (await import('../../pool/index.ts')).pool(),
  scripts: async () => (await import('../../scripts/index.ts')).scripts(),
  nature: async () => (await import('../../nature/index.ts')).nature(),
  net: async () => (await import('../../net/index.ts')).net(),
  ui: async () => (await import('../../ui/index.ts')).ui(),
};

const installing = new WeakMap<Engine, Map<OptionalName, Promise<void>>>();

/** Adds an optional plugin, unless the engine has it or is getting it. */
export function addPlugin(engine: Engine, name: OptionalName): Promise<void> {
  const own = installing.get(engine) ?? new Map<OptionalName, Promise<void>>();
  installing.set(engine, own);
  const install = async (): Promise<void> => {
    const plugin = await LOADERS[name]();
    for (const needed of plugin.needs ?? []) await addPlugin(engine, needed as OptionalName);
    if (!engine.disposed && !engine.plugins.includes(name)) await engine.use(plugin);
  };
  if (!own.has(name)) own.set(name, install());
  return own.get(name) as Promise<void>;
}

/** Adds the plugins that the world has components for. */
export async function addMissingPlugins(engine: Engine): Promise<void> {
  supplied.add(engine);
  for (const name of missingPlugins(engine)) await addPlugin(engine, name);
}
