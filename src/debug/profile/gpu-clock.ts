import { GPUTimer } from 'three/webgpu';
import type { Graphics } from '../../render/graphics.ts';

export interface PassSample {
  readonly name: string;
  /** On the main thread. */
  ms: number;
  gpuMs: number;
  draws: number;
}

/** These draw nothing, and a query on WebGL2 costs a flush. */
const UNDRAWN = ['changes', 'culling', 'lights'];

/** Times passes with the backend's timer queries. Where there are none, it times the wait for each frame. */
export class GpuClock {
  #open: { graphics: Graphics; pass: PassSample; timer: GPUTimer; draws: number } | null = null;
  #answers: Promise<number | null>[] = [];
  /** The main thread's time in all frames so far, and when the GPU last finished one. */
  #busy = 0;
  #finished = { at: 0, busy: 0 };

  beginPass(graphics: Graphics, pass: PassSample): void {
    if (UNDRAWN.includes(pass.name)) return;
    const { renderer } = graphics;
    this.#open = { graphics, pass, timer: new GPUTimer(renderer), draws: renderer.info.render.drawCalls };
    this.#open.timer.begin();
  }

  endPass(): void {
    if (!this.#open) return;
    const { graphics, pass, timer, draws } = this.#open;
    this.#open = null;
    pass.draws += Math.max(graphics.renderer.info.render.drawCalls - draws, 0);
    this.#answers.push(
      timer.end().then((timing) => {
        pass.gpuMs += timing?.delta ?? 0;
        return timing?.delta ?? null;
      }),
    );
  }

  /** Give the renderer if the frame was drawn. */
  endFrame(cpu: number, graphics?: Graphics): Promise<{ ms: number; timed: boolean } | null> | null {
    this.#busy += cpu;
    const answers = this.#answers.splice(0);
    if (!graphics) return null;
    const backend = graphics.renderer.backend as unknown as { hasTimestamp: boolean };
    if (!backend.hasTimestamp) return this.#waitFor(graphics).then((ms) => ({ ms, timed: false }));
    return Promise.all(answers).then((times) =>
      times.includes(null) ? null : { ms: times.reduce<number>((sum, ms) => sum + (ms ?? 0), 0), timed: true },
    );
  }

  /** Earlier frames in the queue, and later ones that hold the thread, would both lengthen the wait. They are taken off. */
  async #waitFor(graphics: Graphics): Promise<number> {
    const submitted = { at: performance.now(), busy: this.#busy };
    await graphics.finished();
    const from = this.#finished.at > submitted.at ? this.#finished : submitted;
    this.#finished = { at: performance.now(), busy: this.#busy };
    return Math.max(this.#finished.at - from.at - (this.#busy - from.busy), 0);
  }
}
