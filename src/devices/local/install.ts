import type { PluginContext } from '../../core/plugin.ts';
import type { Watched } from '../../input/rig/view.ts';
import { installGloves } from '../gloves/install.ts';
import { installJoysticks } from '../joysticks/install.ts';
import type { Devices } from '../service.ts';
import { installSpaceMouse } from '../spacemouse/install.ts';

/** The devices that a page reaches by itself, and gloves. */
export function installLocalDevices(context: PluginContext<Watched>, devices: Devices): void {
  installSpaceMouse(context, devices);
  installJoysticks(context, devices);
  installGloves(context, devices);
}
