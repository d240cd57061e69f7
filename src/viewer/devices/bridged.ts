import type { DeviceSource } from '../../devices/source.ts';

let connecting: Promise<DeviceSource> | undefined;

/** The command's devices. One link serves each scene that the page opens. */
export function bridgedDevices(key?: string): Promise<DeviceSource> {
  connecting ??= import('../../devices/bridge/connect.ts').then(({ connectDevices }) =>
    connectDevices('devices/', { key }),
  );
  return connecting;
}
