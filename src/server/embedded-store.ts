import { Worker } from 'node:worker_threads';
import { CycloramaError, messageOf } from '../core/errors.ts';
import { makeDataFolder } from './data-folder.ts';
import type { LibsqlOptions } from './libsql.ts';
import type { Store } from './store.ts';
import type { Call, Outcome } from './store-worker.ts';

/**
 * Opens the store in `folder`, which is made if need be. One process has it at a time. It works on a thread of its own, so
 * that poses and voices flow while the disk syncs.
 */
export async function openStore(folder: string, options: LibsqlOptions = {}): Promise<Store> {
  await makeDataFolder(folder);
  const worker = new Worker(new URL('./store-worker.js', import.meta.url), { execArgv: [] });
  const waiting = new Map<number, (outcome: Omit<Outcome, 'id'>) => void>();
  let calls = 0;
  let ended: Outcome['error'];
  const end = (why: string): void => {
    ended ??= { code: 'store-failed', problem: `the store ${why}`, remedy: 'Start the server again.', file: folder };
    for (const settle of waiting.values()) settle({ error: ended });
  };
  worker.on('message', (outcome: Outcome) => waiting.get(outcome.id)?.(outcome));
  worker.on('error', (error) => end(`has stopped (${messageOf(error)})`));
  worker.on('exit', () => end('is closed'));

  async function ask<T>(...call: Call): Promise<T> {
    const id = ++calls;
    const { result, error } = await new Promise<Omit<Outcome, 'id'>>((settle) => {
      if (ended) return settle({ error: ended });
      waiting.set(id, settle);
      worker.postMessage({ id, call });
    });
    waiting.delete(id);
    if (error) throw new CycloramaError(error.code, error.problem, error);
    return result as T;
  }

  await ask('start', folder, options).catch(async (error) => {
    await worker.terminate();
    throw error;
  });
  return {
    open: (room) => ask('open', room),
    commit: (room, commit) => ask('commit', room, commit),
    async close() {
      if (!ended) await ask('close');
      await worker.terminate();
    },
  };
}
