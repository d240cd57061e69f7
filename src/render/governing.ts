import type { Engine } from '../engine.ts';
import { FULL_QUALITY, Governor, type Trade } from './governor.ts';

/** Times frames for the governor. */
export class Governing {
  readonly governor = new Governor();
  readonly #engine: Engine;
  #frameStart = 0;
  #gpuMs = 0;
  #pose: readonly number[] | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** Call it before any other system. */
  beginFrame(): void {
    this.#frameStart = performance.now();
  }

  /** What the next frame gives up. */
  trade(): Trade {
    const { governor } = this;
    if (!governor.enabled) return FULL_QUALITY;
    // A camera that starts to move will go on, so its first frame should not be a slow one.
    const [pose, before] = [this.#engine.observer.camera?.drawnMatrix, this.#pose];
    if (before && pose?.some((value, i) => !Object.is(value, before[i]))) governor.wake();
    this.#pose = pose;
    return governor.trade;
  }

  /** `finished` resolves when the GPU has drawn the frame. */
  async drew(cpu: number, finished: Promise<void>): Promise<void> {
    const now = performance.now();
    this.governor.drew(now, { busy: now - this.#frameStart, cpu, gpu: this.#gpuMs });
    await finished;
    this.#gpuMs = performance.now() - now;
  }
}
