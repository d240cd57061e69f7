import { element } from '../../widgets/dom.ts';
import { time } from '../format.ts';
import { KEPT_FRAMES, type Profiler } from '../profile/profiler.ts';
import { legendOf, setText } from './parts.ts';

const COLORS = { cpu: '#8ab8ff', gpu: '#f2c46d', budget: '#a5abb6' };

/** A bar for each frame's time on the main thread, and a mark for its time on the GPU. */
export class FrameGraph {
  readonly #canvas = element('canvas', { role: 'img', 'aria-label': `The times of the last ${KEPT_FRAMES} frames` });
  readonly #top = element('span', { class: 'top' });
  readonly root = element(
    'figure',
    { class: 'frames' },
    this.#canvas,
    this.#top,
    legendOf([
      ['Main thread', COLORS.cpu],
      ['GPU', COLORS.gpu],
      ['Budget', COLORS.budget],
    ]),
  );

  draw(history: Profiler['history'], budget: number): void {
    const canvas = this.#canvas;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) =>
      Math.round(side * devicePixelRatio),
    );
    const context = Object.assign(canvas, { width, height }).getContext('2d');
    if (!context) return;
    // One long frame must not flatten the rest.
    const times = history.map(({ cpuMs, gpuMs }) => Math.max(cpuMs, gpuMs ?? 0)).sort((a, b) => a - b);
    const top = budget * 2 ** Math.max(Math.ceil(Math.log2((times[Math.floor(times.length * 0.98)] ?? 0) / budget)), 1);
    setText(this.#top, `${time(top)} ms`);
    const [step, line] = [width / KEPT_FRAMES, Math.ceil(devicePixelRatio)];
    const heightOf = (ms: number): number => Math.min(Math.max((height * ms) / top, line), height);
    for (const [index, { cpuMs, gpuMs }] of history.entries()) {
      const from = width - (history.length - index) * step;
      const [left, across] = [Math.round(from), Math.max(Math.round(from + step) - Math.round(from), 1)];
      context.fillStyle = COLORS.cpu;
      context.fillRect(left, height - heightOf(cpuMs), across, height);
      context.fillStyle = COLORS.gpu;
      if (gpuMs !== null) context.fillRect(left, height - heightOf(gpuMs), across, 3 * line);
    }
    context.fillStyle = COLORS.budget;
    for (let x = 0; x < width; x += 6 * line)
      context.fillRect(x, Math.round(height - heightOf(budget)), 3 * line, line);
  }
}
