import type { Node } from '../../core/node.ts';
import type { Engine } from '../../engine.ts';
import { Surface } from '../../input/surface.ts';
import { pick } from '../../picking/pixels.ts';
import { button, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';

/** Takes the next click or tap on the picture. A sheet over the canvas keeps it from the application. */
export class Picker {
  readonly button = button(
    { 'aria-label': 'Pick in the picture', title: 'Pick in the picture', 'aria-pressed': 'false' },
    () => (this.sheet.hidden ? this.#begin() : this.end()),
    icon('pick'),
  );
  readonly sheet = element(
    'div',
    { class: 'sheet', hidden: '' },
    element('p', { class: 'surface' }, 'Click or tap a part'),
  );
  readonly #engine: Engine;

  constructor(engine: Engine, picked: (node: Node | null) => void) {
    this.#engine = engine;
    this.sheet.addEventListener('click', ({ clientX, clientY }) => {
      const { left = 0, top = 0 } = this.#canvas?.getBoundingClientRect() ?? {};
      this.end();
      picked(pick(engine, clientX - left, clientY - top)?.node ?? null);
    });
  }

  get #canvas(): HTMLElement | undefined {
    return this.#engine.extensions(Surface).at(-1);
  }

  #begin(): void {
    this.sheet.hidden = false;
    this.button.ariaPressed = 'true';
    this.refresh();
  }

  end(): void {
    this.sheet.hidden = true;
    this.button.ariaPressed = 'false';
  }

  refresh(): void {
    const canvas = this.#canvas;
    this.button.toggleAttribute('hidden', !canvas);
    if (!canvas || this.sheet.hidden) return;
    const box = canvas.getBoundingClientRect();
    for (const side of ['left', 'top', 'width', 'height'] as const) this.sheet.style[side] = `${box[side]}px`;
  }
}
