import type { WebGPURenderer } from 'three/webgpu';

interface Counted {
  usedTimes: number;
}

interface Pipeline extends Counted {
  vertexProgram?: Counted;
  fragmentProgram?: Counted;
}

/** The part of three's `Pipelines` that it does not publish. */
interface Internals {
  caches: Map<string, Pipeline>;
  get(user: object): { pipeline?: Pipeline };
  delete(user: object): void;
  getForRender(user: object, promises: Promise<void>[]): void;
  updateForRender?(user: object): void;
}

/** three frees a pipeline with the last object that has drawn with it, and builds it again for the next. This holds them. */
export class HeldPipelines {
  /** Resolves when those that are being built in the background are ready. Until then, three leaves out what needs one. */
  pending: Promise<unknown> | null = null;
  readonly #internals: Internals;
  readonly #holders = new Map<Pipeline, object>();

  constructor(renderer: WebGPURenderer) {
    this.#internals = (renderer as unknown as { _pipelines: Internals })._pipelines;
  }

  /** Runs some draws, and then holds every pipeline that there is. `inBackground`, they do not wait for the driver. */
  after(draw: () => void, inBackground: boolean): void {
    const [internals, promises] = [this.#internals, [] as Promise<void>[]];
    if (inBackground) internals.updateForRender = (user) => internals.getForRender(user, promises);
    try {
      draw();
    } finally {
      delete internals.updateForRender;
      this.#holdAll();
    }
    if (promises.length === 0) return;
    const pending = Promise.all([this.pending, ...promises]).finally(() => {
      if (this.pending === pending) this.pending = null;
    });
    this.pending = pending;
  }

  #holdAll(): void {
    for (const pipeline of this.#internals.caches.values()) {
      const { vertexProgram, fragmentProgram } = pipeline;
      if (this.#holders.has(pipeline) || !vertexProgram || !fragmentProgram) continue;
      const holder = {};
      for (const part of [pipeline, vertexProgram, fragmentProgram]) part.usedTimes++;
      this.#internals.get(holder).pipeline = pipeline;
      this.#holders.set(pipeline, holder);
    }
  }

  release(): void {
    const holders = [...this.#holders.values()];
    const release = (): void => {
      for (const holder of holders) this.#internals.delete(holder);
    };
    this.#holders.clear();
    if (this.pending) void this.pending.then(release);
    else release();
  }
}
