import type { Vec2 } from '../../../core/math.ts';
import type { Box } from '../../cover.ts';
import { clamp } from '../edits.ts';
import type { PanelModel } from '../model.ts';
import type { Layer } from './layer.ts';
import { PanelWindow } from './window.ts';

/** A window over the picture. It stays in its dock until it is moved. */
export class Floating {
  readonly window: PanelWindow;
  readonly #layer: Layer;
  readonly #resized = new ResizeObserver(() => this.#keepOnScreen());
  #dock = '';
  /** Of its top left corner, where the user put it. */
  #place: Vec2 | null;

  constructor(layer: Layer, model: PanelModel, place: Vec2 | null) {
    this.#layer = layer;
    this.#place = place;
    this.window = new PanelWindow(model, (right, down) => this.#moveFrom(this.#corner, right, down));
    const { element, bar } = this.window;
    bar.addEventListener('pointerdown', (event) => this.#drag(event));
    for (const name of ['pointerdown', 'focusin']) element.addEventListener(name, () => layer.raise(element));
    for (const watched of [element, layer.host]) this.#resized.observe(watched);
  }

  get place(): Vec2 | null {
    return this.#place;
  }

  get box(): Box {
    const [[left, top], { offsetWidth, offsetHeight }] = [this.#corner, this.window.element];
    return { left, top, right: left + offsetWidth, bottom: top + offsetHeight };
  }

  get #corner(): Vec2 {
    return [this.window.element.offsetLeft, this.window.element.offsetTop];
  }

  update(model: PanelModel): void {
    const { dock } = model.values;
    const redocked = dock !== this.#dock;
    if (redocked && this.#dock) this.#place = null;
    if (redocked) this.#layer.docks[dock].append(this.window.element);
    this.#dock = dock;
    this.window.update(model);
    if (redocked) this.#keepOnScreen();
  }

  #drag(down: PointerEvent): void {
    const { bar, closer, folder, model } = this.window;
    const isOnButton = [closer, folder].some((button) => button.contains(down.target as Element));
    if (!model.values.movable || down.button !== 0 || isOnButton) return;
    const [start, ended] = [this.#corner, new AbortController()];
    const on = (name: 'pointermove' | 'lostpointercapture', run: (event: PointerEvent) => void): void =>
      bar.addEventListener(name, (event) => event.pointerId === down.pointerId && run(event), { signal: ended.signal });
    bar.setPointerCapture(down.pointerId);
    on('pointermove', ({ clientX, clientY }) => this.#moveFrom(start, clientX - down.clientX, clientY - down.clientY));
    on('lostpointercapture', () => ended.abort());
  }

  #moveFrom([left, top]: Vec2, right: number, down: number): void {
    this.#place = [left + right, top + down];
    this.#keepOnScreen();
  }

  #keepOnScreen(): void {
    const [{ element }, { host }, place] = [this.window, this.#layer, this.#place];
    element.classList.toggle('moved', place !== null);
    element.style.left = place ? `${clamp(place[0], 0, host.offsetWidth - element.offsetWidth)}px` : '';
    element.style.top = place ? `${clamp(place[1], 0, host.offsetHeight - element.offsetHeight)}px` : '';
  }

  dispose(): void {
    this.#resized.disconnect();
    this.#layer.remove(this.window.element);
  }
}
