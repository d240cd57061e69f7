import { insetsOf } from '../../cover.ts';
import type { PanelModel } from '../model.ts';
import { SIZES } from '../theme.ts';
import { element, focusedIn } from './dom.ts';
import { STYLE } from './style.ts';

type Dock = PanelModel['values']['dock'];

/** Pixels around the docks. */
const MARGIN = 12;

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
      'all: initial; position: absolute; left: 0; top: 0; overflow: clip; pointer-events: none; isolation: isolate; container-type: size';
    this.host.addEventListener('keydown', (event) => {
      event.stopPropagation();
      if (event.key === 'Escape' && !event.isComposing) this.giveBackFocus();
    });
  }

  /** Keeps to the canvas, wherever the page puts that. `docked` are the windows that have not been moved. */
  follow(docked: readonly PanelModel[]): void {
    const [canvas, { host }] = [this.#canvas, this];
    if (!canvas.parentNode) host.remove();
    else if (host.parentNode !== canvas.parentNode) canvas.after(host);
    const computed = getComputedStyle(canvas);
    const { position, visibility, zIndex } = computed;
    const padding = insetsOf(computed).map((inset) => inset + MARGIN);
    const room = canvas.offsetWidth - padding[1] - padding[3];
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
    this.root.style.padding = padding.map((px) => `${px}px`).join(' ');
    this.root.classList.toggle('narrow', sidesOverlap(docked, room));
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

function sidesOverlap(docked: readonly PanelModel[], room: number): boolean {
  const [left, right] = ['left', 'right'].map((side) =>
    docked.reduce((widest, { values }) => Math.max(widest, values.dock.endsWith(side) ? values.width : 0), 0),
  );
  return left > 0 && right > 0 && left + SIZES.gap + right > room;
}
