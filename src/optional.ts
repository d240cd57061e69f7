import { AGENT_COMPONENTS, FloorMap, NAVIGATING, Signpost } from './agents/components.ts';
import { AUDIO_COMPONENTS, SOUNDING } from './audio/components.ts';
import { BEHAVIOR_COMPONENTS } from './behavior/components/index.ts';
import { CAMERA_COMPONENTS } from './cameras/components.ts';
import type { ComponentType } from './core/component.ts';
import type { CoreEngine } from './core/engine.ts';
import { Components, type Plugin } from './core/plugin.ts';
import { DEVICE_COMPONENTS } from './devices/components.ts';
import { LOCAL_DEVICE_COMPONENTS } from './devices/local-components.ts';
import { Stylus } from './haptics/components.ts';
import { RIG_COMPONENTS, Rig } from './input/rig/components.ts';
import { Ocean, WATER_COMPONENTS } from './nature/ocean/components.ts';
import { SKY_COMPONENTS } from './nature/sky/components.ts';
import { Terrain } from './nature/terrain/components.ts';
import { HEIGHTMAP_KIND } from './nature/terrain/heightmap.ts';
import { Vegetation } from './nature/vegetation/components.ts';
import { WEATHER_COMPONENTS } from './nature/weather/components.ts';
import { NET_COMPONENTS } from './net/components.ts';
import { PARTICLE_COMPONENTS } from './particles/components.ts';
import { MOVERS, PHYSICS_COMPONENTS } from './physics/components/index.ts';
import { PoolBinding } from './pool/components.ts';
import { Measurement, PRESENT_COMPONENTS, Slide } from './present/components.ts';
import { Replay } from './replay/service.ts';
import { AssetKinds, Generators } from './saving/points.ts';
import { CutHandles } from './scene/inside.ts';
import { pattern } from './scene/patterns.ts';
import { Wind } from './scene/wind.ts';
import { SCRIPT_KIND, Script } from './scripts/components.ts';
import { UI_COMPONENTS } from './ui/components.ts';
import { X3D_COMPONENTS } from './x3d/components.ts';

/** A plugin in a subpath. Every engine knows its components, so that files open and save whole without it. */
interface OptionalPlugin {
  /** Of the plugin, its function and its subpath. */
  readonly name: string;
  readonly components: readonly ComponentType[];
  /** Those that are of no use without it. */
  readonly needing: readonly ComponentType[];
  /** Others' that do more with it. The commands add it for those too, but its lack is no cause for a warning. */
  readonly wanting?: readonly ComponentType[];
}

const BEHAVING = [...BEHAVIOR_COMPONENTS, ...X3D_COMPONENTS];
const NATURAL = [Terrain, Vegetation, ...SKY_COMPONENTS, ...WATER_COMPONENTS, ...WEATHER_COMPONENTS];

const OPTIONAL_PLUGINS = [
  { name: 'physics', components: PHYSICS_COMPONENTS, needing: MOVERS },
  { name: 'input', components: RIG_COMPONENTS, needing: [Rig] },
  { name: 'cameras', components: CAMERA_COMPONENTS, needing: CAMERA_COMPONENTS },
  {
    name: 'ui',
    components: UI_COMPONENTS,
    needing: [...UI_COMPONENTS, Signpost, FloorMap, Measurement],
    wanting: [Slide],
  },
  { name: 'particles', components: PARTICLE_COMPONENTS, needing: PARTICLE_COMPONENTS },
  { name: 'audio', components: AUDIO_COMPONENTS, needing: SOUNDING, wanting: [Ocean, ...WEATHER_COMPONENTS] },
  {
    name: 'devices',
    components: [...DEVICE_COMPONENTS, ...LOCAL_DEVICE_COMPONENTS],
    needing: [...DEVICE_COMPONENTS, ...LOCAL_DEVICE_COMPONENTS],
  },
  { name: 'behavior', components: BEHAVING, needing: BEHAVING },
  { name: 'haptics', components: [Stylus], needing: [Stylus] },
  { name: 'handles', components: [CutHandles], needing: [CutHandles] },
  { name: 'pool', components: [PoolBinding], needing: [PoolBinding] },
  { name: 'scripts', components: [Script], needing: [Script] },
  { name: 'agents', components: AGENT_COMPONENTS, needing: NAVIGATING },
  { name: 'nature', components: [...NATURAL, Wind], needing: NATURAL },
  { name: 'present', components: PRESENT_COMPONENTS, needing: PRESENT_COMPONENTS },
  { name: 'net', components: NET_COMPONENTS, needing: [] },
] as const satisfies readonly OptionalPlugin[];

export type OptionalName = (typeof OPTIONAL_PLUGINS)[number]['name'];

/** The plugins that the world has components for, or its replay will have, and the engine lacks. */
export function missingPlugins(engine: CoreEngine, onlyNeeded = false): OptionalName[] {
  const { components } = engine.world.store;
  const recorded = engine.extensions(Replay).at(-1)?.run.components;
  const isUsed = (type: ComponentType): boolean =>
    Boolean(components.get(type)?.size || recorded?.has(type.schema.name));
  return OPTIONAL_PLUGINS.filter(
    ({ name, needing, wanting = [] }: OptionalPlugin) =>
      (needing.some(isUsed) || (!onlyNeeded && wanting.some(isUsed))) && !engine.plugins.includes(name),
  ).map(({ name }) => name);
}

/** @internal Engines whose host adds missing plugins as they are needed, so that nobody has to be told. */
export const supplied = new WeakSet<CoreEngine>();

/** A replay simulates nothing, and lacks only these. */
const SHOWING: readonly OptionalName[] = ['ui', 'particles', 'audio', 'nature'];

/** Frames between looks for missing plugins. */
const INTERVAL = 30;

export const optionalComponents: Plugin = {
  name: 'optional components',
  setup(context) {
    for (const { components } of OPTIONAL_PLUGINS) for (const type of components) context.add(Components, type);
    context.add(Generators, pattern);
    context.add(AssetKinds, SCRIPT_KIND);
    context.add(AssetKinds, HEIGHTMAP_KIND);
    context.on('input', () => {
      if (context.engine.clock.frame % INTERVAL !== 0 || supplied.has(context.engine)) return;
      const isReplay = context.engine.plugins.includes('replay');
      for (const name of missingPlugins(context.engine, true)) {
        if (isReplay && !SHOWING.includes(name)) continue;
        context.warn(
          'missing-plugin',
          `The world has components for the plugin "${name}", which are kept but have no effect. Add ${name}() from "cyclorama/${name}".`,
        );
      }
    });
  },
};
