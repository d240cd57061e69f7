import { clamp } from '../edits.ts';
import type { Rect } from './layout.ts';

/** How wide a strip at the edge counts as the scrollbar. */
export const BAR_REACH = 14;
const BAR_INSET = 8;
const LEAST_THUMB = 24;

/** How far a window's body or a list has been scrolled. */
export class Scroller {
  #offset = 0;
  #view = 0;
  #content = 0;

  get offset(): number {
    return this.#offset;
  }
  set offset(offset: number) {
    this.#offset = clamp(Math.round(offset), 0, this.most);
  }

  get most(): number {
    return Math.max(this.#content - this.#view, 0);
  }

  resize(view: number, content: number): void {
    [this.#view, this.#content] = [view, content];
    this.offset = this.#offset;
  }

  /** Goes no farther than it must to show that stretch of the content, or else its start. */
  reveal(from: number, to: number): void {
    this.offset = Math.min(Math.max(this.#offset, to - this.#view), from);
  }

  /** `travel` is how far the thumb moves from one end to the other. */
  thumb(area: Rect): Rect & { travel: number } {
    const track = area.height - 2 * BAR_INSET;
    const height = Math.min(Math.max((track * this.#view) / this.#content, LEAST_THUMB), track * 0.9);
    const travel = track - height;
    const y = area.y + BAR_INSET + (travel * this.#offset) / (this.most || 1);
    return { x: area.x + area.width - 9, y, width: 5, height, travel };
  }
}
