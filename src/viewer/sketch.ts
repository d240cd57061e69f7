import { unheard } from '../audio/service.ts';
import type { Engine } from '../index.ts';
import { Graphics } from '../render/index.ts';
import { element } from '../widgets/dom.ts';

const ROUGH = { detail: 1, shadows: 1, resolution: 0.5 };

/** A rough first picture. It is shown on a canvas of its own, since the scene's goes blank while the rest is prepared. */
export class Sketch {
  readonly #engine: Engine;

  /** From now until `show`, the engine prepares only what the sketch needs. */
  constructor(engine: Engine) {
    this.#engine = engine;
    Object.assign(engine.get(Graphics), { sketching: true, imposed: ROUGH });
    // Sounds take seconds to synthesise. A plugin that was added while unheard would stay so.
    if (engine.plugins.includes('audio')) unheard.add(engine);
  }

  static remove(canvas: HTMLCanvasElement): void {
    if (canvas.nextElementSibling?.matches('.sketch')) canvas.nextElementSibling.remove();
  }

  async show(canvas: HTMLCanvasElement): Promise<void> {
    await this.#engine.ready();
    this.#engine.step(0);
    const copy = element('canvas', { class: 'sketch', width: `${canvas.width}`, height: `${canvas.height}` });
    copy.getContext('2d', { willReadFrequently: true })?.drawImage(canvas, 0, 0);
    canvas.after(copy);
    Object.assign(this.#engine.get(Graphics), { sketching: false, imposed: null });
    unheard.delete(this.#engine);
    // The page is composed by the same device, so more work for that would hold the picture back.
    await new Promise((resolve) => {
      requestAnimationFrame(() => requestAnimationFrame(resolve));
      setTimeout(resolve, 500);
    });
  }
}
