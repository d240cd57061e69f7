// The thread behind `openStore`.
import { type MessagePort, parentPort } from 'node:worker_threads';
import { CycloramaError, messageOf } from '../core/errors.ts';
import { type LibsqlOptions, LibsqlStore } from './libsql.ts';
import type { Commit } from './store.ts';

export type Call = ['start', string, LibsqlOptions] | ['open', string] | ['commit', string, Commit] | ['close'];

export interface Outcome {
  id: number;
  result?: unknown;
  /** An error's own class does not cross threads. */
  error?: Pick<CycloramaError, 'code' | 'problem' | 'remedy' | 'file'> & { cause?: string };
}

const port = parentPort as MessagePort;
let store: LibsqlStore;

async function carryOut(call: Call): Promise<unknown> {
  if (call[0] === 'open') return store.open(call[1]);
  if (call[0] === 'commit') return store.commit(call[1], call[2]);
  if (call[0] === 'close') return store.close();
  store = await LibsqlStore.open(call[1], call[2]);
  return undefined;
}

port.on('message', async ({ id, call }: { id: number; call: Call }) => {
  try {
    port.postMessage({ id, result: await carryOut(call) } satisfies Outcome);
  } catch (error) {
    if (!(error instanceof CycloramaError)) throw error;
    const { code, problem, remedy, file, cause } = error;
    const told = { code, problem, remedy, file, cause: cause ? messageOf(cause) : undefined };
    port.postMessage({ id, error: told } satisfies Outcome);
  }
});
