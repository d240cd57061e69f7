import type { Tile } from './tiles.ts';

export interface Font {
  readonly font: string;
  readonly weight: number;
  readonly italic: boolean;
}

/** A word as the browser shapes it. Lengths are in ems from its left end on the baseline, with Y down. */
export interface Shape {
  readonly face: Face;
  readonly text: string;
  readonly rtl: boolean;
  readonly advance: number;
  /** Around its ink. */
  readonly left: number;
  readonly top: number;
  readonly right: number;
  readonly bottom: number;
  /** For each width of outline, 0 being the letters themselves: the tiles of each level. */
  readonly tiles: Map<number, Tile[][]>;
}

export interface Face {
  readonly css: string;
  /** The baseline's distance below the middle of a line, in ems. */
  readonly drop: number;
  readonly shapes: Map<string, Shape>;
}

export interface FontEvents {
  warn(code: string, message: string): void;
  /** Has `engine.ready` wait. */
  track(work: Promise<unknown>): void;
}

/** All is shaped at this size in pixels and then scaled, so that every level of a word has the same outlines. */
const SIZE = 100;
/** Ink is cut off this many ems from the baseline, however many marks are piled up. */
const TALLEST = 4;
/** Past this many, the words that were measured are forgotten. Texts keep those that they use. */
const MAX_SHAPES = 30_000;
/** The longest side that `paint` can fill. */
export const SHEET = 512;
const UNUSED_FONT = '1px serif';

/** Measures and paints words on a 2D canvas, which knows every script and font that the browser does. */
export class Faces {
  /** Rises when fonts have arrived, and all that was measured or painted is out of date. */
  version = 0;
  readonly #events: FontEvents;
  readonly #faces = new Map<string, Face>();
  readonly #fonts: FontFaceSet = globalThis.document?.fonts ?? (globalThis as unknown as Document).fonts;
  readonly #ended = new AbortController();
  #context: OffscreenCanvasRenderingContext2D | null = null;
  #css = '';
  #shapes = 0;
  #fontCount = this.#fonts.size;
  #arrived = false;

  constructor(events: FontEvents) {
    this.#events = events;
    this.#fonts.addEventListener('loadingdone', this.#arrive, { signal: this.#ended.signal });
  }

  readonly #arrive = (): void => {
    this.#arrived = true;
  };

  /** Returns whether `version` rose. A font that is added once it has loaded sends no event, so they are counted too. */
  update(): boolean {
    if (!this.#arrived && this.#fonts.size === this.#fontCount) return false;
    this.#fontCount = this.#fonts.size;
    this.#arrived = false;
    this.#faces.clear();
    this.#context = null;
    this.version++;
    return true;
  }

  face({ font, weight, italic }: Font): Face {
    const style = `${italic ? 'italic ' : ''}${weight} ${SIZE}px`;
    const key = `${style} ${font}, sans-serif`;
    let face = this.#faces.get(key);
    if (face) return face;
    this.#use(UNUSED_FONT);
    const isValid = this.#use(key).font !== UNUSED_FONT;
    if (!isValid) {
      const message = `${JSON.stringify(font)} is not a list of CSS font families, so sans-serif stands in. Quote names that have digits or signs.`;
      this.#events.warn('bad-font', message);
    }
    const css = isValid ? key : `${style} sans-serif`;
    const { fontBoundingBoxAscent: ascent, fontBoundingBoxDescent: descent } = this.#use(css).measureText('x');
    face = { css, drop: (ascent - descent) / (2 * SIZE), shapes: new Map() };
    this.#faces.set(key, face);
    return face;
  }

  /** Has the page's fonts load what some text needs of them. */
  request({ css }: Face, text: string): void {
    if (this.#fontCount === 0 || this.#fonts.check(css, text)) return;
    const failed = (): void => this.#events.warn('bad-font', `a font of "${css}" did not load, so the next stands in`);
    this.#events.track(this.#fonts.load(css, text).then(this.#arrive, failed));
  }

  shape(face: Face, word: string, rtl: boolean): Shape {
    // The override holds the word to the direction that its paragraph gave it.
    const text = rtl ? `\u202e${word}` : word;
    let shape = face.shapes.get(text);
    if (shape) return shape;
    if (++this.#shapes > MAX_SHAPES) {
      for (const { shapes } of this.#faces.values()) shapes.clear();
      this.#faces.clear();
      this.#shapes = 0;
    }
    const metrics = this.#use(face.css, rtl).measureText(text);
    shape = {
      face,
      text,
      rtl,
      advance: metrics.width / SIZE,
      left: -metrics.actualBoundingBoxLeft / SIZE,
      right: metrics.actualBoundingBoxRight / SIZE,
      top: -Math.min(metrics.actualBoundingBoxAscent / SIZE, TALLEST),
      bottom: Math.min(metrics.actualBoundingBoxDescent / SIZE, TALLEST),
      tiles: new Map(),
    };
    face.shapes.set(text, shape);
    return shape;
  }

  /** The RGBA of a rectangle of texels, with `em` of them to the em. It is white, but for colour emoji. */
  paint(
    { face, text, rtl }: Shape,
    outline: number,
    em: number,
    [x, y, width, height]: readonly number[],
  ): Uint8ClampedArray {
    const context = this.#use(face.css, rtl);
    context.resetTransform();
    context.clearRect(0, 0, width, height);
    context.setTransform(em / SIZE, 0, 0, em / SIZE, -x, -y);
    context.fillText(text, 0, 0);
    if (outline > 0) {
      context.lineWidth = 2 * outline * SIZE;
      context.strokeText(text, 0, 0);
    }
    return context.getImageData(0, 0, width, height).data;
  }

  #use(css: string, rtl = false): OffscreenCanvasRenderingContext2D {
    if (!this.#context) {
      const context = new OffscreenCanvas(SHEET, SHEET / 4).getContext('2d', { willReadFrequently: true });
      const state = { fillStyle: 'white', strokeStyle: 'white', lineJoin: 'round', textAlign: 'left' };
      // Hinting would bend the outlines to each level's own texels.
      this.#context = Object.assign(context as OffscreenCanvasRenderingContext2D, state, {
        textRendering: 'geometricPrecision' as const,
      });
      this.#css = '';
    }
    if (css !== this.#css) this.#context.font = css;
    this.#css = css;
    this.#context.direction = rtl ? 'rtl' : 'ltr';
    return this.#context;
  }

  dispose(): void {
    this.#ended.abort();
  }
}
