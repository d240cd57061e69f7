import type { CoreEngine } from '../../core/engine.ts';
import { Physics } from '../../physics/service.ts';
import { Graphics } from '../../render/graphics.ts';

/** In bytes. Null where there is no such thing, or no way to ask. */
export interface Memory {
  /** Of the whole page or process. Only Chromium and Node tell. */
  readonly heap: number | null;
  /** The WebAssembly memory that holds the world's transforms, bounds and index. */
  readonly world: number;
  /** What is in use of the WebAssembly heap of physics. */
  readonly physics: number | null;
  /** On the GPU, with render targets and tables. */
  readonly textures: number | null;
  readonly geometry: number | null;
}

export function memoryOf(engine: CoreEngine): Memory {
  const gpu = engine.extensions(Graphics).at(-1)?.renderer.info.memory;
  const inPage = (performance as { memory?: { usedJSHeapSize: number } }).memory;
  return {
    heap: inPage?.usedJSHeapSize ?? globalThis.process?.memoryUsage?.().heapUsed ?? null,
    world: engine.world.store.tree.arena.kernels.memory.buffer.byteLength,
    physics: engine.extensions(Physics).at(-1)?.statistics.memory ?? null,
    textures: gpu?.texturesSize ?? null,
    geometry: gpu ? gpu.attributesSize + gpu.indexAttributesSize : null,
  };
}
