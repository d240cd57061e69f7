import { listen } from '../../cli/server/http.ts';
import { field, invalid } from '../../core/fields.ts';
import type { DeviceSource } from '../../devices/source.ts';
import { checkOptions } from '../../picking/scope.ts';
import { BRIDGE_PATH, DeviceBridge } from './bridge.ts';

export interface ServeDevicesOptions {
  /** Any free one unless given. */
  port?: number;
  /** Of the pages that may connect, as in `http://localhost:5173`. */
  origins?: readonly string[];
}

export interface ServedDevices {
  /** For `connectDevices`. */
  readonly url: string;
  /** It leaves the source open. */
  close(): void;
}

/** Bridges a source to pages on this machine. */
export async function serveDevices(source: DeviceSource, options: ServeDevicesOptions = {}): Promise<ServedDevices> {
  checkOptions('serveDevices options', options, ['port', 'origins']);
  if (typeof source?.listen !== 'function') throw invalid('source', 'a source of reports', source);
  const port = field.number({ min: 0, max: 65_535, integer: true }).parse(options.port ?? 0, 'port');
  const origins = field
    .list(field.string())
    .parse(options.origins ?? [], 'origins')
    .map((given) => {
      const origin = URL.parse(given)?.origin;
      if (!origin?.startsWith('http')) throw invalid('origins', 'addresses such as http://localhost:5173', given);
      return origin;
    });
  const bridge = new DeviceBridge(source);
  const listener = await listen(async () => undefined, port, {
    origins,
    upgrade: ({ pathname }, ...connection) => (pathname === BRIDGE_PATH ? bridge.upgrade(...connection) : 404),
  }).catch((error) => {
    bridge.close();
    throw error;
  });
  return {
    url: `${listener.url}devices/`,
    close() {
      bridge.close();
      listener.close();
    },
  };
}
