import type { Resident } from './atlas.ts';
import { distanceField } from './distance-field.ts';
import { type Faces, SHEET, type Shape } from './faces.ts';

/** What a quad shows. The last three are read from an atlas. */
export const Kind = { Empty: 0, Box: 1, Solid: 2, Coverage: 3, Field: 4, Color: 5 } as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** Texels that are kept around a tile's own, for filters that reach past its edge. */
export const APRON = 4;
const SIDE = SHEET / 4 - 2 * APRON;
/** Level 0 has this many texels to the em, and each further level twice as many. */
const COARSEST = 4;
/** From this level on, tiles hold distances, and split into finer ones where they are seen large. */
export const FIELD_LEVEL = 5;
const FINEST_EM = 16_384;
/** Colour emoji are often bitmaps, which gain nothing from more. */
const FINEST_COLOR_EM = 256;
const MAY_HAVE_COLOR = /\p{Extended_Pictographic}|\p{RI}|\u20e3/u;

/** The level for text of so many pixels to the em. Coverage is drawn shrunk, by a half or more. */
export function levelFor(pixels: number): number {
  return Math.max(0, Math.min(Math.ceil(Math.log2((1.5 * pixels) / COARSEST)), FIELD_LEVEL));
}

/** A rectangle of one word's picture at one size. It is painted when it is first seen. */
export class Tile implements Resident {
  /** Null while it is not painted. */
  kind: Kind | null = null;
  texels: Uint8Array | null = null;
  atlasX = -1;
  atlasY = -1;
  used = -1;
  #children: Tile[] | null = null;
  readonly shape: Shape;
  readonly outline: number;
  /** Texels to the em. */
  readonly em: number;
  /** Left, top, right and bottom, in texels from the word's origin: its own, and the whole picture's. */
  readonly box: readonly number[];
  readonly whole: readonly number[];

  constructor(shape: Shape, outline: number, em: number, box: readonly number[], whole: readonly number[]) {
    this.shape = shape;
    this.outline = outline;
    this.em = em;
    this.box = box;
    this.whole = whole;
  }

  get width(): number {
    return this.box[2] - this.box[0] + 2 * APRON;
  }

  get height(): number {
    return this.box[3] - this.box[1] + 2 * APRON;
  }

  /** The same rectangle, twice as fine. Null if that would show no more. */
  get children(): Tile[] | null {
    const { kind, em } = this;
    if (!(kind === Kind.Field ? em < FINEST_EM : kind === Kind.Color && em < FINEST_COLOR_EM)) return null;
    const [box, whole] = [this.box, this.whole].map((edges) => edges.map((edge) => 2 * edge));
    this.#children ??= cut(box, SIDE).map((part) => new Tile(this.shape, this.outline, 2 * em, part, whole));
    return this.#children;
  }

  paint(faces: Faces): void {
    const { shape, em, box, width, height } = this;
    const rgba = faces.paint(shape, this.outline, em, [box[0] - APRON, box[1] - APRON, width, height]);
    if (MAY_HAVE_COLOR.test(shape.text) && rgba.some((value, at) => value < 240 && at % 4 < 3 && rgba[at | 3] > 32)) {
      // A picture has no outline.
      this.kind = this.outline > 0 ? Kind.Empty : Kind.Color;
      if (this.outline === 0)
        this.texels = Uint8Array.from(rgba, (value, at) => (at % 4 < 3 ? (value * rgba[at | 3] + 127) / 255 : value));
      return;
    }
    const coverage = new Uint8Array(width * height);
    let sum = 0;
    for (let at = 0; at < coverage.length; at++) {
      coverage[at] = rgba[4 * at + 3];
      sum += coverage[at];
    }
    if (sum === 0 || sum === 255 * coverage.length) this.kind = sum === 0 ? Kind.Empty : Kind.Solid;
    else if (em < COARSEST << FIELD_LEVEL) [this.kind, this.texels] = [Kind.Coverage, coverage];
    else [this.kind, this.texels] = [Kind.Field, distanceField(coverage, width, height)];
  }

  evict(): void {
    this.kind = this.texels = this.#children = null;
    this.atlasX = this.atlasY = -1;
  }
}

/** The tiles of a whole word at a level up to `FIELD_LEVEL`. */
export function tilesOf(shape: Shape, outline: number, level: number): Tile[] {
  let levels = shape.tiles.get(outline);
  if (!levels) {
    levels = [];
    // An outline that is animated would otherwise leave one entry for each frame.
    if (shape.tiles.size > 16) shape.tiles.clear();
    shape.tiles.set(outline, levels);
  }
  levels[level] ??= cutWord(shape, outline, level);
  return levels[level];
}

function cutWord(shape: Shape, outline: number, level: number): Tile[] {
  const em = COARSEST << level;
  const margin = 1 + (outline + 0.02) * em;
  const low = [shape.left, shape.top].map((edge) => Math.floor(edge * em - margin));
  const whole = [...low, ...[shape.right, shape.bottom].map((edge) => Math.ceil(edge * em + margin))];
  const parts = cut(whole, level < FIELD_LEVEL ? SHEET - 2 * APRON : SIDE);
  return parts.map((part) => new Tile(shape, outline, em, part, whole));
}

function cut([left, top, right, bottom]: readonly number[], widest: number): number[][] {
  const parts: number[][] = [];
  for (let y = top; y < bottom; y += SIDE)
    for (let x = left; x < right; x += widest)
      parts.push([x, y, Math.min(x + widest, right), Math.min(y + SIDE, bottom)]);
  return parts;
}
