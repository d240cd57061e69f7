import { CycloramaError } from '../core/errors.ts';
import { untilAborted } from '../files/abort.ts';
import { startThread } from '../files/worker/thread.ts';
import { type FromWorker, MOST_POINTS, POINT, resultSize, type ToWorker, type TracedScene } from './protocol.ts';

export interface Tracing {
  readonly threads: number;
  readonly signal: AbortSignal;
  onProgress(share: number): void;
}

/** A few hundredths of a second of work. */
const PATHS_A_MESSAGE = 2 ** 16;
/** Each thread has a copy of the scene, and together they stay within this. */
const MOST_BYTES = 2 ** 32;

/** The light at each point, laid out as `resultSize` says. */
export async function trace(scene: TracedScene, points: Float32Array, tracing: Tracing): Promise<Float32Array> {
  const { code } = await import('./worker.generated.ts');
  const [count, size] = [points.length / POINT, resultSize(scene.layers)];
  const batch = Math.min(MOST_POINTS, Math.ceil(PATHS_A_MESSAGE / scene.samples));
  const fitting = Math.ceil(MOST_BYTES / (scene.triangles.byteLength + scene.packs.byteLength));
  const length = Math.min(tracing.threads, fitting, Math.ceil(count / batch));
  const threads = Array.from({ length }, () => startThread<ToWorker, FromWorker>(code));
  const results = new Float32Array(count * size);
  let [sent, done] = [0, 0];
  const finished = new Promise<void>((resolve, reject) => {
    for (const thread of threads) {
      const waiting: number[] = [];
      const send = (): void => {
        if (sent >= count) return;
        waiting.push(sent);
        thread.send({ points: points.slice(sent * POINT, (sent + batch) * POINT), seed: sent });
        sent += batch;
      };
      thread.onCrash((reason) => {
        const remedy = 'The scene may not fit in memory; a Content-Security-Policy must allow blob: workers.';
        reject(new CycloramaError('worker-failed', `the path tracer stopped (${reason})`, { remedy }));
      });
      thread.listen((result) => {
        results.set(result, (waiting.shift() as number) * size);
        done += result.length / size;
        send();
        try {
          tracing.onProgress(done / count);
        } catch (error) {
          reject(error);
        }
        if (done === count) resolve();
      });
      thread.send({ scene });
      // Two at a time, so that it never waits for the next.
      send();
      send();
    }
  });
  try {
    await untilAborted(tracing.signal, finished);
  } finally {
    for (const thread of threads) thread.stop();
  }
  return results;
}
