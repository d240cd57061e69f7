import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { buildSync } from 'esbuild';
import { onTestFinished } from 'vitest';
import { PROJECT } from '../support/needs.ts';

let library: string | undefined;

/** Runs `work(lib, data)` in a real thread, where `lib` is `cyclorama/pool`. It can use no outer variable. */
export function inThread(work, data, transfer = []) {
  const options = { bundle: true, write: false, platform: 'node', format: 'iife', globalName: 'lib' } as const;
  library ??= buildSync({ entryPoints: [`${PROJECT}/src/pool/index.ts`], ...options }).outputFiles[0].text;
  const code = `${library}; const { parentPort, workerData } = require('node:worker_threads');
    const alive = setInterval(() => {}, 1000);
    Promise.resolve((${work})(lib, workerData)).then((result) => parentPort.postMessage(result));`;
  const worker = new Worker(code, { eval: true, workerData: data, transferList: transfer, execArgv: [] });
  onTestFinished(() => worker.terminate());
  return Object.assign(
    once(worker, 'message').then(([result]) => result),
    { worker },
  );
}
