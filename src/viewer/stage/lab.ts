import { Devices } from '../../devices/service.ts';
import type { DeviceSource } from '../../devices/source.ts';
import type { Engine } from '../../index.ts';
import { addPlugin } from './plugins.ts';

/** Has an engine hear a command's devices. They are nobody's head and hands yet, since the stage has to be set first. */
export async function addLab(engine: Engine, source: DeviceSource): Promise<Devices> {
  await addPlugin(engine, 'devices');
  const devices = engine.get(Devices);
  devices.embodied = false;
  devices.add(source);
  return devices;
}
