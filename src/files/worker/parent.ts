import { inNode } from '../platform.ts';
import type { Port } from './protocol.ts';

/** Copying small buffers is quicker than a transfer list of many thousands. */
const SMALLEST_TRANSFER = 32_768;

/** Inside a worker, the way to the thread that started it. */
export function parentPort<Sent, Received>(): Port<Sent, Received> {
  const port = inNode ? process.getBuiltinModule('node:worker_threads').parentPort : undefined;
  if (port)
    return { send: (message, transfer) => port.postMessage(message, transfer), listen: (on) => port.on('message', on) };
  return {
    send: (message, transfer) => self.postMessage(message, { transfer }),
    listen: (on) => self.addEventListener('message', (event) => on((event as MessageEvent).data)),
  };
}

/** The buffers worth moving, of the arrays that these objects hold. */
export function largeBuffers(holders: readonly object[]): ArrayBuffer[] {
  const buffers = new Set<ArrayBuffer>();
  for (const holder of holders) {
    for (const value of Object.values(holder)) {
      if (ArrayBuffer.isView(value) && value.buffer.byteLength >= SMALLEST_TRANSFER)
        buffers.add(value.buffer as ArrayBuffer);
    }
  }
  return [...buffers];
}
