// Keeps a worker to 1,000 steps a second, with its sockets and messages served in between.
import { inNode } from '../../files/platform.ts';

/** In milliseconds. */
const PERIOD = 1;
/** Steps that were missed by less than this are made up. */
const BACKLOG = 3;

/** Timers are too coarse. Any worker can wait on a memory of its own, even where it could not share one. */
const bed = new Int32Array(new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true }).buffer);

function sleep(milliseconds: number): number {
  const start = performance.now();
  Atomics.wait(bed, 0, 0, milliseconds);
  return performance.now() - start;
}

function afterEvents(run: () => void): () => void {
  if (inNode) return () => void setImmediate(run);
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = run;
  return () => port2.postMessage(0);
}

/** `step` gets the time at which the next is due, and returns whether there is to be one. */
export function keepPace(step: (next: number) => boolean): void {
  // Where the shortest sleep is longer than a step, as on some systems, it spins.
  const canSleep = Math.min(sleep(0.2), sleep(0.2), sleep(0.2)) < 2 * PERIOD;
  let due = performance.now();
  const again = afterEvents(() => {
    const now = performance.now();
    if (now >= due) {
      due = Math.max(due, now - BACKLOG) + PERIOD;
      if (!step(due)) return;
    }
    const spare = due - performance.now();
    if (canSleep && spare > 0) sleep(spare);
    again();
  });
  again();
}
