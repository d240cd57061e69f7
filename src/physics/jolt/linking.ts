// What the main thread and Jolt's own threads both do to start. The short names are those of the pinned build's minified code.

export interface Modules {
  readonly jolt: WebAssembly.Module;
  readonly listener: WebAssembly.Module;
}

/** What Jolt imports that we provide. */
export const IMPORTS = {
  createThread: 'x',
  awaitMail: 'j',
  cores: 'n',
  heapLimit: 'm',
  growHeap: 'u',
  now: 'c',
  memory: 'a',
} as const;

export const EXPORTS = {
  table: 'G',
  limitStack: 'JEa',
  setStack: 'KEa',
  startThread: 'BEa',
  startStorage: 'zEa',
} as const;

export const PAGE = 65536;

/** Grows the heap to at least that size, if it may. */
export function growHeap(memory: WebAssembly.Memory, bytes: number, limit: number): boolean {
  const STEP = 256 * PAGE;
  if (bytes > limit) return false;
  try {
    // Growing by nothing is how a thread learns that another has grown it.
    const missing = Math.min(Math.ceil(bytes / STEP) * STEP, limit) / PAGE - memory.grow(0);
    if (missing > 0) memory.grow(missing);
    return true;
  } catch {
    return false;
  }
}

/** Puts our listener's functions in Jolt's table, and returns where they are. That is the same in each thread. */
export function linkListener(
  jolt: WebAssembly.Instance,
  listener: WebAssembly.Instance,
): Record<'accept' | 'touch' | 'ignore', number> {
  const table = jolt.exports[EXPORTS.table] as WebAssembly.Table;
  const add = (name: string): number => table.grow(1, listener.exports[name]);
  return { accept: add('accept'), touch: add('touch'), ignore: add('ignore') };
}

export type ToThread =
  | { modules: Modules; memory: WebAssembly.Memory; limit: number; readyAt: number }
  | { thread: number; entry: number; argument: number };
