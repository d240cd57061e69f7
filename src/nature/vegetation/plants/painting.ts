import type { Vec2, Vec3 } from '../../../core/math.ts';
import { Texture } from '../../../scene/texture.ts';
import type { Outline } from './builder.ts';

/** The sRGB grey that leaves are painted about, and that lies between them, so that filtering draws no dark rim. */
export const LEAF_GREY = 0.8;

/** In texels: what is about one pixel, where a plant is last drawn as a mesh. It divides each painting's sides. */
const BLOCK = 32;

export interface Stroke {
  /** In pixels, from the middle of the bottom edge, with Y up. */
  readonly from: Vec2;
  /** In radians clockwise from up, and how far it has turned by its end. */
  readonly angle: number;
  readonly bend?: number;
  readonly length: number;
  readonly width: number;
  /** Its share of `width` along its length. */
  readonly profile: (along: number) => number;
  /** In sRGB. */
  readonly color: Vec3;
  /** How much lighter one half is than the other, as a folded leaf's is. */
  readonly crease?: number;
}

export const tapering = (along: number): number => 1 - 0.75 * along;
export const pointed = (along: number): number => Math.min(1, 0.5 + 4 * along) * (1 - along ** 2.5);
export const oval = (along: number): number => Math.sin(Math.PI * along ** 0.8) ** 0.8;

/** Where a stroke is at a share of its length. */
export function pointOn({ from, angle, bend = 0, length }: Stroke, along: number): Vec2 {
  const half = (bend * along) / 2;
  const chord = length * along * (half === 0 ? 1 : Math.sin(half) / half);
  return [from[0] + chord * Math.sin(angle + half), from[1] + chord * Math.cos(angle + half)];
}

export function widthAt(outline: Outline, along: number): number {
  const next = outline.findIndex(([at]) => at > along);
  if (next < 1) return 0;
  const [[from, low], [to, high]] = [outline[next - 1], outline[next]];
  return low + ((high - low) * (along - from)) / (to - from);
}

/** The cut-out picture on a card. */
export class Painting {
  readonly width: number;
  readonly height: number;
  readonly #outline: Outline;
  readonly #data: Uint8ClampedArray;

  constructor(width: number, height: number, outline: Outline) {
    this.width = width;
    this.height = height;
    this.#outline = outline;
    this.#data = new Uint8ClampedArray(width * height * 4).fill(255 * LEAF_GREY);
    for (let at = 3; at < this.#data.length; at += 4) this.#data[at] = 0;
  }

  /** Whether a point is on the card, by at least `margin` pixels. */
  holds([x, y]: Vec2, margin = 1): boolean {
    return (
      y + margin < this.height && Math.abs(x) + margin < (widthAt(this.#outline, y / this.height) * this.width) / 2
    );
  }

  /** The stroke, cut short where it would leave the card. */
  fitted(stroke: Stroke, margin = 1): Stroke {
    let share = 1;
    while (share > 0.1 && !this.holds(pointOn(stroke, share), margin)) share -= 0.04;
    return { ...stroke, length: stroke.length * share, bend: (stroke.bend ?? 0) * share };
  }

  paint({ from, angle, bend = 0, length, width, profile, color, crease = 0 }: Stroke): void {
    const data = this.#data;
    const count = Math.ceil(length / 0.7);
    let x = from[0] + this.width / 2;
    let y = this.height - from[1];
    for (let step = 0; step < count; step++) {
      const along = (step + 0.5) / count;
      const sin = Math.sin(angle + bend * along);
      const cos = Math.cos(angle + bend * along);
      const half = (profile(along) * width) / 2;
      x += (sin * length) / count;
      y -= (cos * length) / count;
      for (let out = -half - 0.4; out < half + 0.7; out += 0.7) {
        const column = Math.floor(x + out * cos);
        const row = Math.floor(y + out * sin);
        if (column < 0 || row < 0 || column >= this.width || row >= this.height) continue;
        const off = (column + 0.5 - x) * cos + (row + 0.5 - y) * sin;
        const cover = Math.min(half - Math.abs(off) + 0.5, 1);
        const at = (row * this.width + column) * 4;
        if (cover <= 0 || (cover < 0.5 && data[at + 3] > 127)) continue;
        const light = 255 * (0.9 + 0.16 * along + (off > 0 ? crease : -crease));
        data[at] = color[0] * light;
        data[at + 1] = color[1] * light;
        data[at + 2] = color[2] * light;
        data[at + 3] = Math.max(data[at + 3], 255 * cover);
      }
    }
  }

  /** The alpha that leaves as much of it covered from afar, where texels are averaged, as from close by. */
  cutoff(): number {
    const { width, height } = this;
    const blocks = new Float32Array((width / BLOCK) * (height / BLOCK));
    for (let y = 0; y < height; y++)
      for (let x = 0, first = Math.floor(y / BLOCK) * (width / BLOCK); x < width; x++)
        blocks[first + Math.floor(x / BLOCK)] += this.#data[(y * width + x) * 4 + 3] / (255 * BLOCK * BLOCK);
    const covered = blocks.reduce((sum, share) => sum + share);
    return Math.min(Math.max(0.9 * blocks.sort()[blocks.length - Math.ceil(covered)], 0.2), 0.5);
  }

  texture(): Texture {
    const pixels = { width: this.width, height: this.height, data: this.#data };
    return new Texture({ pixels, wrapU: 'clamp', wrapV: 'clamp' });
  }
}
