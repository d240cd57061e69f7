import type { Stopwatch } from '../../core/debugging.ts';
import type { CoreEngine } from '../../core/engine.ts';
import type { Phase } from '../../core/plugin.ts';
import { Graphics } from '../../render/graphics.ts';
import { GpuClock, type PassSample } from './gpu-clock.ts';
import { watchUploads } from './late-uploads.ts';

export interface SystemSample {
  readonly phase: Phase;
  readonly source: string;
  readonly name: string;
  ms: number;
}

/** One frame. Times are in milliseconds. */
export interface FrameSample {
  readonly start: number;
  cpu: number;
  readonly systems: Map<string, SystemSample>;
  /** Empty if the renderer sat the frame out, waiting for the GPU. */
  readonly passes: Map<string, PassSample>;
  drawn: boolean;
  /** Null until the GPU has answered. */
  gpu: { ms: number; timed: boolean } | null;
}

type Listener = (frame: FrameSample) => void;

/** An engine's stopwatch, for as long as anything listens. */
export class Recorder implements Stopwatch {
  readonly #engine: CoreEngine;
  readonly #listeners = new Set<Listener>();
  readonly #gpu = new GpuClock();
  #frame: FrameSample | null = null;
  #system: SystemSample | null = null;
  #pass: PassSample | null = null;
  #graphics: Graphics | undefined;
  #watched: { renderer: object; stop(): void } | undefined;
  #framesDrawn = 0;
  #last = 0;

  /** Returns a function that stops listening. */
  static listen(engine: CoreEngine, listener: Listener): () => void {
    const recorder = engine.stopwatch instanceof Recorder ? engine.stopwatch : new Recorder(engine);
    engine.stopwatch = recorder;
    recorder.#listeners.add(listener);
    return () => {
      if (!recorder.#listeners.delete(listener) || recorder.#listeners.size > 0) return;
      recorder.#gpu.endPass();
      recorder.#watched?.stop();
      engine.stopwatch = null;
    };
  }

  private constructor(engine: CoreEngine) {
    this.#engine = engine;
  }

  beginFrame(): void {
    this.#graphics = this.#engine.extensions(Graphics).at(-1);
    const renderer = this.#graphics?.renderer;
    if (renderer !== this.#watched?.renderer) {
      this.#watched?.stop();
      this.#watched = renderer && { renderer, stop: watchUploads(renderer, this.#uploading) };
    }
    this.#framesDrawn = this.#graphics?.stats.frames ?? 0;
    this.#last = performance.now();
    this.#frame = { start: this.#last, cpu: 0, systems: new Map(), passes: new Map(), drawn: false, gpu: null };
  }

  system(phase: Phase, source: string, name: string): void {
    if (!this.#frame) return;
    this.#lap();
    const [{ systems }, key] = [this.#frame, `${phase} ${source} ${name}`];
    this.#system = systems.get(key) ?? { phase, source, name, ms: 0 };
    systems.set(key, this.#system);
  }

  pass(name: string): void {
    // The renderer also works between frames, for `ready` and for screenshots.
    if (!this.#frame || !this.#graphics) return;
    this.#lap();
    const { passes } = this.#frame;
    this.#pass = passes.get(name) ?? { name, ms: 0, gpuMs: 0, draws: 0 };
    passes.set(name, this.#pass);
    this.#gpu.beginPass(this.#graphics, this.#pass);
  }

  readonly #uploading = (upload: () => void): void => {
    const interrupted = this.#pass?.name;
    if (interrupted) this.pass('uploads');
    upload();
    if (interrupted) this.pass(interrupted);
  };

  endFrame(): void {
    const frame = this.#frame;
    if (!frame) return;
    this.#lap();
    this.#frame = this.#system = null;
    frame.cpu = this.#last - frame.start;
    frame.drawn = (this.#graphics?.stats.frames ?? 0) !== this.#framesDrawn;
    this.#gpu.endFrame(frame.cpu, frame.drawn ? this.#graphics : undefined)?.then((gpu) => {
      frame.gpu = gpu;
    });
    for (const listener of this.#listeners) listener(frame);
  }

  #lap(): void {
    this.#gpu.endPass();
    const now = performance.now();
    if (this.#system) this.#system.ms += now - this.#last;
    if (this.#pass) this.#pass.ms += now - this.#last;
    this.#pass = null;
    this.#last = now;
  }
}
