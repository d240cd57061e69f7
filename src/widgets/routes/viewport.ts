import { MathUtils } from 'three';
import { element } from '../dom.ts';
import type { Box, Point } from './layout.ts';

const ZOOM = { least: 0.15, legible: 0.75, most: 2 };
const MARGIN = 14;

/** A window on a sheet that pans and zooms. */
export class Viewport {
  readonly sheet = element('div', { class: 'sheet' });
  readonly root = element('div', { class: 'field' }, this.sheet);
  /** The user has panned or zoomed, so the view is no longer fitted for them. */
  steered = false;
  #origin: Point = { x: 0, y: 0 };
  #scale = 1;

  get scale(): number {
    return this.#scale;
  }

  #place(x: number, y: number, scale = this.#scale): void {
    [this.#origin, this.#scale] = [{ x, y }, scale];
    this.sheet.style.transform = `translate(${Math.round(x)}px, ${Math.round(y)}px) scale(${scale})`;
    this.root.style.backgroundPosition = `${x}px ${y}px`;
  }

  /** From the window's pixels to the sheet's. */
  toSheet({ x, y }: Point): Point {
    const { left, top } = this.root.getBoundingClientRect();
    return { x: (x - left - this.#origin.x) / this.#scale, y: (y - top - this.#origin.y) / this.#scale };
  }

  pan(right: number, down: number): void {
    this.steered = true;
    this.#place(this.#origin.x + right, this.#origin.y + down);
  }

  /** `about` is in the window, and stays put. It is the middle unless given. */
  zoom(factor: number, about?: Point): void {
    const { left, top, width, height } = this.root.getBoundingClientRect();
    const { x, y } = this.toSheet(about ?? { x: left + width / 2, y: top + height / 2 });
    const scale = MathUtils.clamp(this.#scale * factor, ZOOM.least, ZOOM.most);
    this.steered = true;
    this.#place(this.#origin.x + x * (this.#scale - scale), this.#origin.y + y * (this.#scale - scale), scale);
  }

  /** Shows all of `box`. With a `subject`, the text stays legible, and what does not fit is cut off around that. */
  fit(box: Box, subject?: Box): void {
    const { clientWidth, clientHeight } = this.root;
    const fits = Math.min((clientWidth - 2 * MARGIN) / box.width, (clientHeight - 2 * MARGIN) / box.height);
    const scale = MathUtils.clamp(fits, subject ? ZOOM.legible : ZOOM.least, 1);
    const start = (room: number, at: 'x' | 'y', size: 'width' | 'height'): number => {
      const centred = (one: Box): number => (room - one[size] * scale) / 2 - one[at] * scale;
      const [last, first] = [room - MARGIN - (box[at] + box[size]) * scale, MARGIN - box[at] * scale];
      if (!subject || last >= first) return centred(box);
      return MathUtils.clamp(Math.max(centred(subject), MARGIN - subject[at] * scale), last, first);
    };
    this.#place(start(clientWidth, 'x', 'width'), start(clientHeight, 'y', 'height'), scale);
  }

  /** Pans by the least that brings a part of the window into view, its top left corner first. */
  reveal({ left, top, right, bottom }: DOMRect): void {
    const own = this.root.getBoundingClientRect();
    const shift = (low: number, high: number): number => Math.max(Math.min(high - MARGIN, 0), low + MARGIN);
    this.#place(
      this.#origin.x + shift(own.left - left, own.right - right),
      this.#origin.y + shift(own.top - top, own.bottom - bottom),
    );
  }
}
