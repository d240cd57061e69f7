import { inNode } from '../../files/platform.ts';
import { startThread, type Thread } from '../../files/worker/thread.ts';
import { INTERFACE_JOBS } from './layout.ts';
import type { ToThread } from './linking.ts';
import type { Jolt, Runtime } from './runtime.ts';
import { code } from './worker.generated.ts';

/** Past this, Jolt's jobs gain little, and the page's other workers need cores too. */
const MOST = 7;

/** How many threads can help here. */
export function usableThreads(wanted?: number): number {
  if (inNode) return wanted ?? Math.min(process.getBuiltinModule('node:os').availableParallelism() - 1, MOST);
  return globalThis.crossOriginIsolated ? (wanted ?? Math.min(navigator.hardwareConcurrency - 1, MOST)) : 0;
}

/** Workers that join a running simulation once they have started. Jolt's results do not depend on their number. */
export class Threads {
  /** Settles when they have all started, or one has failed to. */
  readonly started: Promise<void>;
  working = 0;
  readonly #runtime: Runtime;
  readonly #workers: Thread<ToThread, 'ready'>[];
  /** They count themselves in the heap, since a program that steps in a loop never gets their messages. */
  readonly #readyAt: number;

  constructor(runtime: Runtime, count: number, onFailure: (reason: string) => void) {
    const { api, modules, memory, limit } = runtime;
    this.#runtime = runtime;
    this.#readyAt = api._webidl_malloc(4);
    api.HEAP32[this.#readyAt / 4] = 0;
    this.#workers = Array.from({ length: count }, () => startThread<ToThread, 'ready'>(code));
    const start = (worker: Thread<ToThread, 'ready'>): Promise<unknown> =>
      new Promise((resolve, reject) => {
        worker.listen(resolve);
        worker.onCrash(reject);
        worker.send({ modules, memory, limit, readyAt: this.#readyAt });
      }).finally(() => worker.hold(false));
    this.started = Promise.all(this.#workers.map(start)).then(() => {}, onFailure);
  }

  get isReady(): boolean {
    return Atomics.load(new Int32Array(this.#runtime.memory.buffer), this.#readyAt / 4) === this.#workers.length;
  }

  /** Has them run the jobs of `jolt` from now on. `makeInterface` makes one with so many threads. */
  join(jolt: Jolt.JoltInterface, makeInterface: (threads: number) => Jolt.JoltInterface): void {
    const { api } = this.#runtime;
    this.#runtime.onThread = (thread, entry, argument) =>
      this.#workers[this.working++].send({ thread, entry, argument });
    // A job system cannot be given more threads, and comes only as part of an interface.
    const donor = api.getPointer(makeInterface(this.#workers.length));
    api.HEAPU32[(api.getPointer(jolt) + INTERFACE_JOBS) / 4] = api.HEAPU32[(donor + INTERFACE_JOBS) / 4];
  }

  stop(): void {
    for (const worker of this.#workers) worker.stop();
  }
}
