import { inNode } from '../platform.ts';
import type { FromWorker, Port, ToWorker } from './protocol.ts';

/** A worker made from a string, which needs no file to be found and so survives every bundler. */
export interface Thread<Sent = ToWorker, Received = FromWorker> extends Port<Sent, Received> {
  onCrash(listener: (reason: string) => void): void;
  /** Whether it keeps a Node process running. */
  hold(held: boolean): void;
  stop(): void;
}

export function startThread<Sent = ToWorker, Received = FromWorker>(program: string): Thread<Sent, Received> {
  const on = { message: (_: Received) => {}, crash: (_: string) => {} };
  const listeners = {
    listen(listener: typeof on.message) {
      on.message = listener;
    },
    onCrash(listener: typeof on.crash) {
      on.crash = listener;
    },
  };
  if (inNode) {
    // The parent's flags, such as --input-type or a loader, are not meant for this program.
    const worker = new (process.getBuiltinModule('node:worker_threads').Worker)(program, { eval: true, execArgv: [] });
    worker.on('message', (message) => on.message(message));
    worker.on('error', (error) => on.crash(error.message));
    worker.on('messageerror', (error) => on.crash(error.message));
    return {
      ...listeners,
      send: (message, transfer) => worker.postMessage(message, transfer),
      hold: (held) => (held ? worker.ref() : worker.unref()),
      stop: () => void worker.terminate(),
    };
  }
  const address = URL.createObjectURL(new Blob([program], { type: 'text/javascript' }));
  const worker = new Worker(address);
  worker.onmessage = (event) => on.message(event.data);
  worker.onerror = (event) => on.crash(event.message ?? 'it could not start');
  worker.onmessageerror = () => on.crash('its result did not fit in memory');
  return {
    ...listeners,
    send: (message, transfer) => worker.postMessage(message, { transfer }),
    hold() {},
    stop() {
      worker.terminate();
      URL.revokeObjectURL(address);
    },
  };
}
