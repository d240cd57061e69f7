import type { Canvas, Device } from './gpu/device.ts';

export interface CanvasSize {
  /** In the canvas's own pixels. */
  readonly width: number;
  readonly height: number;
  /** Of those for each CSS pixel. */
  readonly density: number;
}

function isOnPage(canvas: Canvas): canvas is HTMLCanvasElement {
  return 'clientWidth' in canvas && canvas.clientWidth > 0 && canvas.clientHeight > 0;
}

/** Keeps a canvas's pixels in step with its size on the page. */
export class CanvasFitter {
  readonly #canvas: Canvas;
  /** In CSS pixels. A canvas that is not on a page keeps the size that it last had. */
  #shown: readonly [number, number] = [1, 1];
  /** The pixels that we last gave it. */
  #fitted: readonly [number, number] = [-1, -1];

  constructor(canvas: Canvas) {
    this.#canvas = canvas;
  }

  /** In CSS pixels. */
  get shown(): readonly [number, number] {
    const canvas = this.#canvas;
    if (isOnPage(canvas)) return [canvas.clientWidth, canvas.clientHeight];
    return this.#setByOthers ? [canvas.width || 1, canvas.height || 1] : this.#shown;
  }

  get #setByOthers(): boolean {
    return this.#canvas.width !== this.#fitted[0] || this.#canvas.height !== this.#fitted[1];
  }

  fit({ renderer, maxTextureSize }: Device, maxPixelRatio: number, scale: number): CanvasSize & { resized: boolean } {
    const canvas = this.#canvas;
    const onPage = isOnPage(canvas);
    this.#shown = this.shown;
    const [shownWidth, shownHeight] = this.#shown;
    const ratio = onPage ? Math.min(devicePixelRatio, maxPixelRatio) : 1;
    const density = Math.min(ratio * scale, maxTextureSize / Math.max(shownWidth, shownHeight));
    const width = Math.max(1, Math.round(shownWidth * density));
    const height = Math.max(1, Math.round(shownHeight * density));
    const resized = this.#setByOthers || width !== canvas.width || height !== canvas.height;
    if (resized) {
      renderer.setSize(width, height, false);
      this.#fitted = [width, height];
      // With no size from CSS a canvas shows at its pixel size, and would grow at each frame.
      if (onPage && Math.abs(canvas.clientWidth - shownWidth) > 1) canvas.style.width = `${shownWidth}px`;
      if (onPage && Math.abs(canvas.clientHeight - shownHeight) > 1) canvas.style.height = `${shownHeight}px`;
    }
    return { width, height, density, resized };
  }
}
