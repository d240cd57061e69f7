import { button, element } from '../../widgets/dom.ts';
import { icon } from '../../widgets/icons.ts';

const SIDES = ['right', 'bottom'] as const;
type Side = (typeof SIDES)[number];

/** In CSS pixels: the panel's least size, what it leaves of the window, and a press of an arrow key. */
const [LEAST, SPARED, NUDGE] = [{ right: 340, bottom: 200 }, 80, 32];

/**
 * Keeps the panel at the right or the bottom of the window, at a size that the user can change. A page can make room
 * for it with the CSS variables `--cyclorama-debug-right` and `--cyclorama-debug-bottom`.
 */
export class Dock {
  readonly grip = element('div', { class: 'grip', role: 'separator', tabindex: '0', 'aria-label': "The panel's size" });
  readonly button = button({}, () => this.#flip(), icon('dock'));
  readonly #frame: HTMLElement;
  readonly #sizes: Partial<Record<Side, number>> = {};
  #chosen: Side | undefined;
  #shown = '';

  constructor(frame: HTMLElement) {
    this.#frame = frame;
    const { grip } = this;
    grip.addEventListener('pointerdown', ({ pointerId }) => grip.setPointerCapture(pointerId));
    grip.addEventListener('pointermove', ({ pointerId, clientX, clientY }) => {
      if (grip.hasPointerCapture(pointerId)) this.#resize(this.#room - (this.#side === 'right' ? clientX : clientY));
    });
    grip.addEventListener('keydown', (event) => {
      const by = { ArrowLeft: NUDGE, ArrowUp: NUDGE, ArrowRight: -NUDGE, ArrowDown: -NUDGE }[event.key];
      if (by === undefined) return;
      event.preventDefault();
      this.#resize(this.#size + by);
    });
  }

  get #side(): Side {
    return this.#chosen ?? (innerWidth > innerHeight ? 'right' : 'bottom');
  }

  get #room(): number {
    return this.#side === 'right' ? innerWidth : innerHeight;
  }

  get #size(): number {
    const side = this.#side;
    const wanted = this.#sizes[side] ?? (side === 'right' ? 440 : 0.46 * innerHeight);
    return Math.round(Math.min(Math.max(wanted, LEAST[side]), this.#room - SPARED));
  }

  #flip(): void {
    this.#chosen = this.#side === 'right' ? 'bottom' : 'right';
    this.refresh();
  }

  #resize(size: number): void {
    this.#sizes[this.#side] = size;
    this.refresh();
  }

  refresh(): void {
    const [side, size, room] = [this.#side, this.#size, this.#room];
    if (this.#shown === `${side} ${size} ${room}`) return;
    this.release();
    this.#shown = `${side} ${size} ${room}`;
    this.#frame.dataset.side = side;
    this.#frame.style.setProperty('--size', `${size}px`);
    document.documentElement.style.setProperty(`--cyclorama-debug-${side}`, `${size}px`);
    this.button.title = this.button.ariaLabel = `Move to the ${side === 'right' ? 'bottom' : 'right'}`;
    this.grip.ariaOrientation = side === 'right' ? 'vertical' : 'horizontal';
    this.grip.ariaValueNow = `${Math.round((100 * size) / room)}`;
  }

  release(): void {
    this.#shown = '';
    for (const side of SIDES) document.documentElement.style.removeProperty(`--cyclorama-debug-${side}`);
  }
}
