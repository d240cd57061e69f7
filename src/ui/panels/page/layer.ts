import type { PanelModel } from '../model.ts';
import { element, focusedIn } from './dom.ts';
import { STYLE } from './style.ts';

type Dock = PanelModel['values']['dock'];

/** Lies over a canvas, next to it in the document. Its shadow tree keeps our styles and the page's apart. */
export class Layer {
  readonly host = element('div', { class: 'cyclorama-panels' });
  readonly root = element('div', { class: 'layer' });
  readonly docks: Record<Dock, HTMLElement>;
  readonly #canvas: HTMLElement;
  #corner = [0, 0];
  #raised = 0;

  constructor(canvas: HTMLElement) {
    this.#canvas = canvas;
    const dock = (): HTMLElement => element('div', { class: 'dock' });
    const docks = {
      'top-left': dock(),
      'bottom-left': dock(),
      center: dock(),
      'top-right': dock(),
      'bottom-right': dock(),
    };
    this.docks = docks;
    this.root.append(
      element('div', { class: 'side left' }, docks['top-left'], docks['bottom-left']),
      element('div', { class: 'side right' }, docks['top-right'], docks['bottom-right']),
      element('div', { class: 'side middle' }, docks.center),
    );
    // Unlike a style element, a constructed sheet is allowed under a strict Content-Security-Policy.
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(STYLE);
    const shadow = this.host.attachShadow({ mode: 'open' });
    shadow.adoptedStyleSheets = [sheet];
    shadow.append(this.root);
    this.host.style.cssText =
      'all: initial; position: absolute; left: 0; top: 0; overflow: clip; pointer-events: none; isolation: isolate';
    this.host.addEventListener('keydown', (event) => {
      event.stopPropagation();
      if (event.key === 'Escape' && !event.isComposing) this.giveBackFocus();
    });
  }

  /** Keeps to the canvas, wherever the page puts that. */
  follow(): void {
    const [canvas, { host }] = [this.#canvas, this];
    if (!canvas.parentNode) host.remove();
    else if (host.parentNode !== canvas.parentNode) canvas.after(host);
    const { position, visibility, zIndex } = getComputedStyle(canvas);
    const [over, now] = [canvas.getBoundingClientRect(), host.getBoundingClientRect()];
    const scale = over.width / canvas.offsetWidth || 1;
    const gaps = [over.left - now.left, over.top - now.top];
    this.#corner = this.#corner.map((at, axis) =>
      over.width > 0 && Math.abs(gaps[axis]) > 0.5 ? at + gaps[axis] / scale : at,
    );
    const [left, top, width, height] = [...this.#corner, canvas.offsetWidth, canvas.offsetHeight].map(
      (px) => `${px}px`,
    );
    const shown = canvas.offsetWidth > 0 ? visibility : 'hidden';
    const style = {
      left,
      top,
      width,
      height,
      zIndex,
      visibility: shown,
      position: position === 'fixed' ? position : 'absolute',
    };
    for (const [name, value] of Object.entries(style) as [keyof typeof style, string][])
      if (host.style[name] !== value) host.style[name] = value;
  }

  raise(window: HTMLElement): void {
    window.style.zIndex = String(++this.#raised);
  }

  giveBackFocus(): void {
    focusedIn(this.root)?.blur();
    this.#canvas.focus({ preventScroll: true });
  }

  remove(window: HTMLElement): void {
    if (focusedIn(window)) this.giveBackFocus();
    window.remove();
  }
}
