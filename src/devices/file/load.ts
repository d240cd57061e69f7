import type { LoadInput, SourceOptions } from '../../files/sources/source.ts';
import type { DeviceSetup } from './setup.ts';

export interface LoadDevicesOptions extends SourceOptions {
  signal?: AbortSignal;
  /** Is told what is ignored in the file. */
  onWarning?(message: string): void;
}

/** Opens a device file, an SGCT configuration or a recording, told apart by their content. No address in it is contacted. */
export async function loadDevices(input: LoadInput, options: LoadDevicesOptions = {}): Promise<DeviceSetup> {
  return (await import('./read.ts')).readDevices(input, options);
}
