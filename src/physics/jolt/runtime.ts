import type JoltModule from 'jolt-physics';
import { growHeap, IMPORTS, linkListener, type Modules, PAGE } from './linking.ts';

export type { JoltModule as Jolt };

export type JoltApi = typeof JoltModule & {
  _webidl_malloc(bytes: number): number;
  _webidl_free(address: number): void;
  refreshViews(): void;
};

/** One engine's own instance of Jolt. Its heap grows, so read `api.HEAPF32` and the like afresh after each call. */
export interface Runtime {
  readonly api: JoltApi;
  readonly modules: Modules;
  readonly memory: WebAssembly.Memory;
  /** The most bytes that the heap may have. */
  readonly limit: number;
  /** Where the listener's functions are in Jolt's table. */
  readonly listener: ReturnType<typeof linkListener>;
  /** Runs a thread that Jolt has made. */
  onThread(thread: number, entry: number, argument: number): void;
}

export const MEGABYTE = 2 ** 20;
const FIRST_PAGES = 256;

let compiled: Promise<Modules> | undefined;

async function compile(encoded: string): Promise<WebAssembly.Module> {
  const text = atob(encoded);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return WebAssembly.compile(bytes);
}

/** `limit` is in bytes, and a whole number of pages. */
export async function startJolt(limit: number): Promise<Runtime> {
  const build = await import('./build.generated.ts');
  compiled ??= Promise.all([compile(build.wasm), compile(build.listener)]).then(([jolt, listener]) => ({
    jolt,
    listener,
  }));
  const modules = await compiled;
  // Any page may make a shared memory. Only handing it to a worker needs cross-origin isolation.
  const memory = new WebAssembly.Memory({ initial: FIRST_PAGES, maximum: limit / PAGE, shared: true });
  const runtime = { modules, memory, limit, onThread: (_thread: number, _entry: number, _argument: number) => {} };
  const provided = {
    [IMPORTS.awaitMail]: () => {},
    [IMPORTS.cores]: () => 17,
    [IMPORTS.heapLimit]: () => limit,
    [IMPORTS.createThread](thread: number, _attributes: number, entry: number, argument: number): number {
      runtime.onThread(thread, entry, argument);
      return 0;
    },
    [IMPORTS.growHeap](bytes: number): boolean {
      const grown = growHeap(memory, bytes >>> 0, limit);
      api.refreshViews();
      return grown;
    },
  };
  const api = { memory } as unknown as JoltApi;
  const own = await WebAssembly.instantiate(modules.listener, { env: { memory } });
  const jolt = await new Promise<WebAssembly.Instance>((resolve, reject) => {
    const instantiateWasm = (imports: WebAssembly.Imports, use: (instance: WebAssembly.Instance) => void): void => {
      WebAssembly.instantiate(modules.jolt, { a: { ...imports.a, ...provided } }).then((instance) => {
        use(instance);
        bound.then(() => resolve(instance));
      }, reject);
    };
    const bound = build.bind(Object.assign(api, { instantiateWasm })).catch(reject);
  });
  return Object.assign(runtime, { api, listener: linkListener(jolt, own) });
}
