// Starts the haptic thread, and sees that no force outlives it or the process.
import { messageOf } from '../core/errors.ts';
import { inNode } from '../files/platform.ts';
import { startThread, type Thread } from '../files/worker/thread.ts';
import { type ForceDevice, Halt, type LoopPort } from './port.ts';

/** In milliseconds: how long the loop gets to send its stops, and how long a server gets to be reached after a crash. */
const [LAST_WORDS, RESCUE] = [250, 3000];
/** The last is Ctrl-Z, after which the link would stay open, and the server would keep its last surface. */
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGTSTP'] as const;

/** Returns a function that ends the watch. A signal still does what it would have done. */
function beforeProcessEnds(halt: () => void): () => void {
  const signalled = (signal: NodeJS.Signals): void => {
    halt();
    if (process.listenerCount(signal) === 0) process.kill(process.pid, signal);
  };
  process.on('exit', halt);
  for (const signal of SIGNALS) process.prependListener(signal, signalled);
  return () => {
    process.off('exit', halt);
    for (const signal of SIGNALS) process.off(signal, signalled);
  };
}

/** A server stops its forces only when its last client goes, and this process may have another link to it. */
async function rescue(device: ForceDevice): Promise<void> {
  const { VrpnStylus } = await import('./loop/vrpn-stylus.ts');
  const end = (): void => {
    clearTimeout(timer);
    void stylus.close();
  };
  const stylus = new VrpnStylus(device, Date.now, end);
  const timer = setTimeout(end, RESCUE);
}

/** @internal */
export function startLoop(device: ForceDevice | null): LoopPort {
  const flag = inNode && device ? new Int32Array(new SharedArrayBuffer(4)) : null;
  const on = { message: (_: unknown) => {}, end: (_: string) => {} };
  const early: [unknown, ArrayBuffer[] | undefined][] = [];
  let thread: Thread<unknown, unknown> | undefined;
  let isOver = false;
  const close = (): void => {
    if (isOver) return;
    isOver = true;
    unwatch?.();
    if (thread && flag && device && Atomics.compareExchange(flag, 0, Halt.Running, Halt.Asked) === Halt.Running)
      if (Atomics.wait(flag, 0, Halt.Asked, LAST_WORDS) === 'timed-out') void rescue(device);
    thread?.stop();
  };
  const end = (reason: string): void => {
    if (isOver) return;
    close();
    on.end(reason);
  };
  const unwatch = flag && beforeProcessEnds(() => end('the process was stopped'));
  import('./worker.generated.ts')
    .then(({ code }) => {
      if (isOver) return;
      thread = startThread(code);
      thread.listen((message) => isOver || on.message(message));
      thread.onCrash(end);
      thread.hold(false);
      thread.send({ device, halt: flag?.buffer ?? null });
      for (const [message, transfer] of early.splice(0)) thread.send(message, transfer);
    })
    .catch((error) => end(messageOf(error)));
  return {
    isLocal: true,
    send(message, transfer) {
      if (thread) thread.send(message, transfer);
      else if (!isOver) early.push([message, transfer]);
    },
    listen: (message) => void Object.assign(on, { message }),
    onEnd: (listener) => void Object.assign(on, { end: listener }),
    close,
  };
}
