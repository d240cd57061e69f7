import { CycloramaError } from '../../core/errors.ts';
import { cacheFor } from '../../files/cache/store.ts';
import type { Link, Listener } from '../wire.ts';

/** How a client reaches one room. */
export interface Transport {
  /** `listener.closed` is also how a failure to connect is told. */
  connect(listener: Listener & { opened(): void }): Link;
  /** A base world or a pack of assets. */
  fetch(hash: string): Promise<Uint8Array>;
}

/** Smaller ones are as quick to fetch again. */
const SMALLEST_KEPT = 16_384;

/** `room` is the address of a room's page, with its final slash. */
export async function overHttp(room: URL, cached: boolean): Promise<Transport> {
  const Socket = globalThis.WebSocket ?? ((await import('ws')).WebSocket as unknown as typeof WebSocket);
  const cache = cacheFor(cached);
  const download = async (hash: string): Promise<Uint8Array> => {
    const response = await fetch(new URL(`blob/${hash}`, room));
    if (response.ok) return new Uint8Array(await response.arrayBuffer());
    throw new CycloramaError('no-blob', `the server answered ${response.status}`, { remedy: 'Join again.' });
  };
  return {
    connect(listener) {
      const socket = new Socket(new URL('socket', room).href.replace(/^http/, 'ws'));
      socket.binaryType = 'arraybuffer';
      socket.onopen = () => listener.opened();
      socket.onmessage = ({ data }) => listener.receive(new Uint8Array(data));
      socket.onerror = () => {};
      socket.onclose = () => listener.closed();
      return {
        send: (bytes) => socket.readyState === socket.OPEN && socket.send(bytes as Uint8Array<ArrayBuffer>),
        close: () => socket.close(),
        get buffered() {
          return socket.bufferedAmount;
        },
      };
    },
    async fetch(hash) {
      const key = `blob-${hash}`;
      const kept = (await cache?.((store) => store.get(key)).catch(() => undefined)) as
        | { bytes: Uint8Array }
        | undefined;
      if (kept?.bytes instanceof Uint8Array) return kept.bytes;
      const bytes = await download(hash);
      if (bytes.length >= SMALLEST_KEPT) await cache?.((store) => store.put(key, { bytes })).catch(() => {});
      return bytes;
    },
  };
}
