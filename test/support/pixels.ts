import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { decode } from 'fast-png';
import { PROJECT } from './needs.ts';

export type Rgb = [number, number, number];

/** A decoded PNG. Colours are 8-bit sRGB, and (0, 0) is the top left. */
export class Picture {
  readonly width: number;
  readonly height: number;
  readonly png: Uint8Array;
  readonly #data: ArrayLike<number>;
  readonly #channels: number;

  constructor(png: Uint8Array | number[]) {
    this.png = Uint8Array.from(png);
    const image = decode(this.png);
    this.width = image.width;
    this.height = image.height;
    this.#data = image.data;
    this.#channels = image.channels;
  }

  at(x: number, y: number): Rgb {
    if (!(x >= 0 && y >= 0 && x < this.width && y < this.height)) throw new RangeError(`no pixel at ${x}, ${y}`);
    const start = (Math.floor(y) * this.width + Math.floor(x)) * this.#channels;
    return [this.#data[start], this.#data[start + 1], this.#data[start + 2]];
  }

  get centre(): Rgb {
    return this.at(this.width / 2, this.height / 2);
  }

  /** The share of pixels that pass, from 0 to 1. */
  share(passes: (colour: Rgb, x: number, y: number) => boolean): number {
    let count = 0;
    for (let y = 0; y < this.height; y++) for (let x = 0; x < this.width; x++) if (passes(this.at(x, y), x, y)) count++;
    return count / (this.width * this.height);
  }

  /** The box round the pixels that pass, edges included. */
  box(passes: (colour: Rgb) => boolean) {
    const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
    this.share((colour, x, y) => {
      if (!passes(colour)) return false;
      box.left = Math.min(box.left, x);
      box.top = Math.min(box.top, y);
      box.right = Math.max(box.right, x);
      box.bottom = Math.max(box.bottom, y);
      return true;
    });
    return box;
  }

  /** The share of pixels that differ from `other` by more than `tolerance` in some channel. */
  difference(other: Picture, tolerance = 8): number {
    if (other.width !== this.width || other.height !== this.height) return 1;
    return this.share((colour, x, y) => colourDistance(colour, other.at(x, y)) > tolerance);
  }

  /** Writes `.cache/pictures/NAME.png`, for a person to look at. */
  save(name: string): this {
    const folder = join(PROJECT, '.cache', 'pictures');
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${name}.png`), this.png);
    return this;
  }
}

/** The largest difference in any channel. */
export function colourDistance(a: readonly number[], b: readonly number[]): number {
  return Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]));
}

/** A linear value from 0 to 1 as an 8-bit sRGB one (IEC 61966-2-1). */
export function toSrgb(linear: number): number {
  return 255 * (linear <= 0.0031308 ? 12.92 * linear : 1.055 * linear ** (1 / 2.4) - 0.055);
}
