import { isRightToLeft } from '../panels/model.ts';
import type { Rect } from '../panels/surface/layout.ts';
import type { Words } from '../panels/surface/words.ts';
import { COLORS, FONTS, ICONS } from '../panels/theme.ts';

export interface TextStyle {
  font?: string;
  color?: string;
  /** Which end of the text is at `x`, in the window's direction. */
  align?: 'start' | 'center' | 'end';
  /** Past this it is cut short. */
  width?: number;
  /** By its first letter unless given. */
  rightToLeft?: boolean;
}

export function inset({ x, y, width, height }: Rect, by: number): Rect {
  return { x: x + by, y: y + by, width: width - 2 * by, height: height - 2 * by };
}

/** Draws shapes and text. For a window that reads from the right, it mirrors all but the letters. */
export class Brush {
  readonly context: OffscreenCanvasRenderingContext2D;
  readonly words: Words;
  readonly #mirrored: boolean;

  /** Clears the canvas, which is to span `size`. */
  constructor(canvas: OffscreenCanvas, size: Pick<Rect, 'width' | 'height'>, words: Words, mirrored: boolean) {
    this.context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
    this.words = words;
    this.#mirrored = mirrored;
    const [across, down] = [canvas.width / size.width, canvas.height / size.height];
    this.context.reset();
    this.context.setTransform(mirrored ? -across : across, 0, 0, down, mirrored ? canvas.width : 0, 0);
    this.context.lineCap = this.context.lineJoin = 'round';
  }

  #trace({ x, y, width, height }: Rect, radius: number): void {
    this.context.beginPath();
    if (width > 0 && height > 0) this.context.roundRect(x, y, width, height, Math.max(radius, 0));
  }

  fill(rect: Rect, radius: number, color: string): void {
    this.#trace(rect, radius);
    this.context.fillStyle = color;
    this.context.fill();
  }

  /** Inside the rectangle. */
  outline(rect: Rect, radius: number, color: string, thickness: number): void {
    this.#trace(inset(rect, thickness / 2), radius - thickness / 2);
    Object.assign(this.context, { strokeStyle: color, lineWidth: thickness });
    this.context.stroke();
  }

  /** Leaves a hole, through which what is drawn behind shows. */
  erase(rect: Rect, radius: number): void {
    this.context.globalCompositeOperation = 'destination-out';
    this.fill(rect, radius, '#000');
    this.context.globalCompositeOperation = 'source-over';
  }

  within(rect: Rect, draw: () => void): void {
    this.context.save();
    this.#trace(rect, 0);
    this.context.clip();
    draw();
    this.context.restore();
  }

  /** `y` is the middle of the line. */
  text(text: string, x: number, y: number, style: TextStyle = {}): void {
    const { font = FONTS.body, color = COLORS.text, align = 'start', width, rightToLeft = isRightToLeft(text) } = style;
    const { context } = this;
    context.save();
    context.translate(x, y);
    if (this.#mirrored) context.scale(-1, 1);
    const textAlign = align === 'center' ? align : (align === 'start') === this.#mirrored ? 'right' : 'left';
    Object.assign(context, { font, fillStyle: color, textAlign, direction: rightToLeft ? 'rtl' : 'ltr' });
    // Where CSS puts the baseline.
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = context.measureText('');
    context.fillText(width === undefined ? text : this.words.shorten(text, font, width), 0, (ascent - descent) / 2);
    context.restore();
  }

  icon(name: keyof typeof ICONS, x: number, y: number, color: string): void {
    const { context } = this;
    context.save();
    context.translate(x - 10, y - 10);
    Object.assign(context, { strokeStyle: color, lineWidth: name === 'grip' ? 2.4 : 1.6 });
    context.stroke(new Path2D(ICONS[name]));
    context.restore();
  }
}
