import type { Plugin } from '../core/plugin.ts';
import type { Watched } from '../input/rig/view.ts';
import { checkOptions } from '../picking/scope.ts';
import { installLocalDevices } from './local/install.ts';
import { Devices } from './service.ts';
import type { DeviceSource } from './source.ts';
import { Lab } from './tracking/lab.ts';
import { moveTracked } from './tracking/tracked.ts';

export interface DevicesOptions {
  /** Closing it is left to you. */
  source?: DeviceSource;
  /** Whether the roles' head and hands are this engine's user's from the start. True unless given. */
  embodied?: boolean;
}

/** Before the plugin `input` reads actions; before hands act; and once the person's room is placed. */
const ORDER = { poll: -2e9, place: -1300, carry: 1160 };

/** Lab devices: it lists them, and gives them to the action map, the rig, `Tracked` nodes and the pool. */
export function devices(options: DevicesOptions = {}): Plugin<Watched> {
  checkOptions('devices options', options, ['source', 'embodied']);
  return {
    name: 'devices',
    needs: ['input'],
    after: ['pool', 'display'],
    setup(context) {
      const { engine } = context;
      const lab = new Lab(context, options.embodied ?? true);
      context.provide(Devices, lab);
      context.onDispose(() => lab.close());
      context.on('input', () => lab.poll(), { order: ORDER.poll });
      context.on('input', () => lab.placePerson(), { order: ORDER.place });
      context.on('input', () => moveTracked(engine, lab, 'parent'), { order: ORDER.place });
      context.on('late', () => moveTracked(engine, lab, 'person'), { order: ORDER.carry });
      installLocalDevices(context, lab);
      if (options.source) lab.add(options.source);
    },
  };
}
