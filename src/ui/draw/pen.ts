import { Vector3 } from 'three/webgpu';
import type { Block, Style } from './blocks.ts';
import type { Faces, Shape } from './faces.ts';
import type { Lens } from './lens.ts';
import type { Quads, Sheet, Spot } from './quads.ts';
import { FIELD_LEVEL, levelFor, type Tile, tilesOf } from './tiles.ts';

/** A field is magnified at most so many times. Its corners are then rounded by about a pixel. */
const MAGNIFICATION = 2.5;
/** At a grazing angle, tiles are chosen at most so many times finer than the short way needs: the shader's taps cover that. */
const ANISOTROPY = 6;
/** A block that spans fewer pixels than this, and less than this share of its distance, has one level for all its words. */
const [SMALL, SHALLOW] = [300, 0.1];
/** Text fades out between these sizes, in pixels to the em. */
export const [FAINT, UNSEEN] = [0.8, 0.4];

/** Turns blocks into quads, with each word's tiles as fine as it is seen. */
export class Pen {
  /** Whether something had to wait for a later frame. */
  behind = false;
  /** Divides the size that tiles are chosen for, while the atlas cannot hold them. */
  coarseness = 1;
  readonly #quads: Quads;
  readonly #faces: Faces;
  readonly #point = new Vector3();
  #budget = Infinity;
  /** It is set by the frame's first piece of work. */
  #deadline: number | null = null;
  #lens!: Lens;
  #sheet!: Sheet;
  /** Of the sheet: the metres in an em, and the eye's height above it, or the cosine of its slant with no perspective. */
  #em = 0;
  #height = 0;
  /** The pixels to the em that the box that was last looked at needs of its tiles. */
  #pixels = 0;
  /** Of the word in hand. It is a record, since numbers that are passed as arguments are allocated. */
  readonly #spot: Spot = { x: 0, y: 0, bleed: 0 };

  constructor(quads: Quads, faces: Faces) {
    this.#quads = quads;
    this.#faces = faces;
  }

  /** Past `budget` milliseconds of work, coarser tiles stand in for those that are not painted. */
  begin(budget: number): void {
    this.#budget = budget;
    this.#deadline = null;
    this.behind = false;
  }

  /** Whether there is time for more work in this frame. */
  get hasTime(): boolean {
    this.#deadline ??= performance.now() + this.#budget;
    const isLate = performance.now() > this.#deadline;
    this.behind ||= isLate;
    return !isLate;
  }

  /** Grants the budget once more. */
  extend(): void {
    this.#deadline = null;
  }

  /** `sheet` is in ems. With `grid`, the pixels in an em, baselines fall between rows of pixels. */
  write(lens: Lens, sheet: Sheet, block: Block, style: Style, fade: number, grid = 0): void {
    const { origin, across, down } = sheet;
    const quads = this.#quads;
    const opacity = fade * style.opacity;
    this.#lens = lens;
    this.#sheet = sheet;
    this.#em = Math.sqrt(Math.max(across.lengthSq(), down.lengthSq()));
    const normal = this.#point.crossVectors(across, down).normalize();
    this.#height = Math.abs(lens.view.orthographic ? normal.z : normal.dot(origin));
    if (!(this.#height > 0)) return;
    if (style.background && this.#look(0, 0, block.width, block.height)) {
      // It fades later than its letters, which keeps dimmed ones readable.
      quads.ink(sheet, style.background, fade * (2 - fade) * style.opacity * style.backgroundOpacity);
      quads.box(0, 0, snap(block.width, grid), snap(block.height, grid), style.cornerRadius, this.#spot.bleed);
    }
    const level = this.#commonLevel(block);
    // All outlines go first, or one would cover the letter before it.
    if (style.outline > 0) {
      quads.ink(sheet, style.outlineColor, opacity);
      this.#words(block, style.outline, grid, level);
    }
    quads.ink(sheet, style.color, opacity);
    this.#words(block, 0, grid, level);
  }

  /** -1 if each word has to be looked at. */
  #commonLevel({ width, height }: Block): number {
    const { origin, across, down } = this.#sheet;
    const spread = Math.abs(across.z) * width + Math.abs(down.z) * height;
    const span = this.#em * (width + height) * this.#lens.pixelsPerMetre(-origin.z);
    if (span > SMALL || spread > -SHALLOW * origin.z || !this.#look(0, 0, width, height)) return -1;
    const level = levelFor(this.#pixels);
    return level < FIELD_LEVEL ? level : -1;
  }

  /** Returns whether a box on the sheet may be in view, and notes how large it is seen. */
  #look(left: number, top: number, right: number, bottom: number): boolean {
    const { origin, across, down } = this.#sheet;
    const lens = this.#lens;
    const width = right - left;
    const height = bottom - top;
    const middle = this.#point
      .copy(origin)
      .addScaledVector(across, left + width / 2)
      .addScaledVector(down, top + height / 2);
    if (!lens.sees(middle, (this.#em * (width + height)) / 2)) return false;
    const spread = (Math.abs(across.z) * width + Math.abs(down.z) * height) / 2;
    const nearest = -middle.z - spread;
    const farthest = -middle.z + spread;
    this.#pixels =
      (this.#em * lens.pixelsPerMetre(nearest) * Math.min(1, ANISOTROPY * this.#slant(nearest))) / this.coarseness;
    this.#spot.bleed = Math.min(1 / (this.#em * lens.pixelsPerMetre(farthest) * this.#slant(farthest)), 2);
    return true;
  }

  /** The short way of a pixel on the sheet over its long way. */
  #slant(depth: number): number {
    return Math.min(1, this.#lens.view.orthographic ? this.#height : this.#height / Math.max(depth, this.#height));
  }

  #words({ words }: Block, outline: number, grid: number, common: number): void {
    for (let index = 0; index < words.length; index++) {
      const word = words[index];
      const { shape } = word;
      if (shape.right <= shape.left) continue;
      this.#spot.x = word.x;
      this.#spot.y = snap(word.y, grid);
      const level = common < 0 ? this.#levelOf(shape, outline) : common;
      if (level >= 0) this.#word(shape, outline, level);
    }
  }

  /** -1 if it is out of view. */
  #levelOf({ left, top, right, bottom }: Shape, outline: number): number {
    const { x, y } = this.#spot;
    const isSeen = this.#look(x + left - outline, y + top - outline, x + right + outline, y + bottom + outline);
    return isSeen ? levelFor(this.#pixels) : -1;
  }

  #word(shape: Shape, outline: number, level: number): void {
    const wanted = tilesOf(shape, outline, level);
    if (!this.#paint(wanted)) {
      const standIns = shape.tiles.get(outline)?.findLast((tiles) => tiles?.every(({ kind }) => kind !== null));
      for (const tile of standIns ?? []) this.#put(tile);
    } else if (level < FIELD_LEVEL) for (const tile of wanted) this.#put(tile);
    else for (const tile of wanted) this.#refine(tile);
  }

  #refine(tile: Tile): void {
    const [{ box, em }, { x, y }] = [tile, this.#spot];
    if (!this.#look(x + box[0] / em, y + box[1] / em, x + box[2] / em, y + box[3] / em)) return;
    const children = this.#pixels > MAGNIFICATION * em ? tile.children : null;
    if (children && this.#paint(children)) for (const child of children) this.#refine(child);
    else this.#put(tile);
  }

  #put(tile: Tile): void {
    tile.used = this.#quads.frame;
    this.#quads.tile(tile, this.#spot);
  }

  /** Returns whether all are painted. */
  #paint(tiles: readonly Tile[]): boolean {
    for (const tile of tiles) {
      tile.used = this.#quads.frame;
      if (tile.kind !== null) continue;
      if (!this.hasTime) return false;
      tile.paint(this.#faces);
      this.#quads.keep(tile);
    }
    return true;
  }
}

function snap(length: number, grid: number): number {
  return grid > 0 ? Math.round(length * grid) / grid : length;
}
