import type { Canvas, Device } from './gpu/device.ts';

export interface CanvasSize {
  /** In the canvas's own pixels. */
  readonly width: number;
  readonly height: number;
  /** Of those for each CSS pixel. */
  readonly density: number;
}

/** In CSS pixels, or null if it is not on a page. */
function sizeOnPage(canvas: Canvas): readonly [number, number] | null {
  const { clientWidth = 0, clientHeight = 0 } = canvas as Partial<HTMLCanvasElement>;
  return clientWidth > 0 && clientHeight > 0 ? [clientWidth, clientHeight] : null;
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
    return sizeOnPage(this.#canvas) ?? this.#sizeOffPage;
  }

  get #sizeOffPage(): readonly [number, number] {
    const canvas = this.#canvas;
    return this.#setByOthers ? [canvas.width || 1, canvas.height || 1] : this.#shown;
  }

  get #setByOthers(): boolean {
    return this.#canvas.width !== this.#fitted[0] || this.#canvas.height !== this.#fitted[1];
  }

  fit({ renderer, maxTextureSize }: Device, maxPixelRatio: number, scale: number): CanvasSize & { resized: boolean } {
    const canvas = this.#canvas;
    const onPage = sizeOnPage(canvas);
    this.#shown = onPage ?? this.#sizeOffPage;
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
      if (onPage && 'style' in canvas) {
        if (Math.abs(canvas.clientWidth - shownWidth) > 1) canvas.style.width = `${shownWidth}px`;
        if (Math.abs(canvas.clientHeight - shownHeight) > 1) canvas.style.height = `${shownHeight}px`;
      }
    }
    return { width, height, density, resized };
  }
}
