// Finds what is to work a stylus.
import type { ComponentValues } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import { type DeviceSource, DeviceSources } from '../devices/source.ts';
import { immersionOf } from '../display/immersion.ts';
import type { Watched } from '../input/rig/view.ts';
import { Surface } from '../input/surface.ts';
import { Stylus } from './components.ts';
import { type Holder, nodeHolder } from './holder.ts';
import { MouseHolder } from './mouse.ts';
import type { StylusDevice } from './service.ts';

export type StylusValues = ComponentValues<typeof Stylus>;

/** In the room's metres, from a controller's grip to the tip. */
const HAND_TO_TIP = 0.08;

export function forceSourceOf(engine: Watched): DeviceSource | undefined {
  return engine.extensions(DeviceSources).find(({ roles, openLoop }) => roles.stylus && openLoop);
}

/** Null if what it asks for is not there. */
export function deviceFor(engine: Watched, { device, follows }: StylusValues): StylusDevice | null {
  const present = {
    node: follows !== null,
    force: forceSourceOf(engine) !== undefined,
    rightHand: immersionOf(engine) !== null,
    mouse: engine.extensions(Surface).length > 0,
    leftHand: immersionOf(engine) !== null,
  };
  return (
    (Object.keys(present) as StylusDevice[]).find((kind) => present[kind] && [kind, 'auto'].includes(device)) ?? null
  );
}

/** A force device has none: the loop hears it directly. */
export function holderFor(engine: Watched, stylus: Node, device: StylusDevice): Holder | null {
  if (device === 'force') return null;
  if (device === 'mouse') return new MouseHolder(engine, stylus, engine.get(Surface));
  if (device === 'node') return nodeHolder(stylus, () => stylus.get(Stylus)?.follows ?? null);
  return nodeHolder(stylus, () => immersionOf(engine)?.[device] ?? null, HAND_TO_TIP);
}
