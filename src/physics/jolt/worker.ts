// One thread of Jolt's job system. It shares the heap, and once it runs, never comes back to JavaScript.
import { parentPort } from '../../files/worker/parent.ts';
import { EXPORTS, growHeap, IMPORTS, linkListener, type ToThread } from './linking.ts';

/** Bytes into Emscripten's record of a thread. */
const STACK_TOP = 48;
const STACK_SIZE = 52;

const port = parentPort<'ready', ToThread>();
let jolt: WebAssembly.Instance;
let heap: WebAssembly.Memory;

port.listen((message) => {
  if ('modules' in message) {
    const { modules, memory, limit, readyAt } = message;
    const unused = WebAssembly.Module.imports(modules.jolt).map(({ name }) => [name, () => 0]);
    const provided = {
      [IMPORTS.memory]: memory,
      [IMPORTS.now]: () => performance.timeOrigin + performance.now(),
      [IMPORTS.growHeap]: (bytes: number) => growHeap(memory, bytes >>> 0, limit),
    };
    heap = memory;
    jolt = new WebAssembly.Instance(modules.jolt, { a: { ...Object.fromEntries(unused), ...provided } });
    linkListener(jolt, new WebAssembly.Instance(modules.listener, { env: { memory } }));
    Atomics.add(new Int32Array(memory.buffer), readyAt / 4, 1);
    port.send('ready');
    return;
  }
  const { thread, entry, argument } = message;
  const call = (name: string, ...args: number[]): unknown => (jolt.exports[name] as CallableFunction)(...args);
  heap.grow(0);
  const words = new Uint32Array(heap.buffer);
  const top = words[(thread + STACK_TOP) / 4];
  call(EXPORTS.limitStack, top, top - words[(thread + STACK_SIZE) / 4]);
  call(EXPORTS.setStack, top);
  call(EXPORTS.startThread, thread, 0, 0, 1, 0, 0);
  call(EXPORTS.startStorage);
  (jolt.exports[EXPORTS.table] as WebAssembly.Table).get(entry)(argument);
});
