import {
  DepthTexture,
  FloatType,
  GreaterEqualCompare,
  LessEqualCompare,
  LinearFilter,
  RenderTarget,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';
import type { View } from '../../scene/view.ts';
import type { DrawList, DrawLists } from '../batching/draw-lists.ts';
import { ViewCamera } from '../gpu/view-camera.ts';
import type { ShadowTile } from './shadow-views.ts';

export interface PackedTile {
  readonly x: number;
  readonly y: number;
  readonly size: number;
  readonly radius: number;
  readonly view: View;
}

/** The even bits of a number, closed up. */
function evenBits(code: number): number {
  let result = 0;
  for (let bit = 0; bit < 16; bit++) result |= ((code >> (2 * bit)) & 1) << bit;
  return result;
}

/** Halves the largest tile, last first, until all take no more than `room` texels. Returns what they take. */
export function shrinkToFit(tiles: readonly ShadowTile[], room: number): number {
  let area = tiles.reduce((sum, { size }) => sum + size * size, 0);
  while (area > room) {
    const largest = tiles.reduce((best, tile) => (tile.size >= best.size ? tile : best));
    largest.size /= 2;
    area -= 3 * largest.size ** 2;
  }
  return area;
}

/** All shadows in one depth texture, redrawn only when a mesh or a tile has changed. */
export class ShadowAtlas {
  readonly depth = new DepthTexture(1, 1, FloatType);
  readonly #target = new RenderTarget(1, 1, { count: 0, depthTexture: this.depth });
  readonly #renderer: WebGPURenderer;
  readonly #camera: ViewCamera;
  readonly #maxSize: number;
  #tiles: PackedTile[] = [];
  #due: DrawList[] = [];
  #dueKey = '';
  #drawnKey = '';
  /** Whether the levels that it shows were chosen by where the eye is. */
  #byEye = false;

  constructor(renderer: WebGPURenderer, maxSize: number) {
    this.#renderer = renderer;
    this.#camera = new ViewCamera(renderer);
    this.#maxSize = maxSize;
    this.depth.compareFunction = renderer.reversedDepthBuffer ? GreaterEqualCompare : LessEqualCompare;
    this.depth.minFilter = LinearFilter;
    this.depth.magFilter = LinearFilter;
  }

  get width(): number {
    return this.#target.width;
  }

  get height(): number {
    return this.#target.height;
  }

  /** Gives each tile a place, shrinking them until all fit. Sizes are powers of two. */
  pack(tiles: readonly ShadowTile[]): PackedTile[] {
    const area = shrinkToFit(tiles, this.#maxSize ** 2);
    // Along a Z-order curve, squares taken largest first leave no gaps.
    const packed = new Map<ShadowTile, PackedTile>();
    let code = 0;
    for (const tile of tiles.toSorted((a, b) => b.size - a.size)) {
      const { size, radius } = tile;
      packed.set(tile, { x: evenBits(code), y: evenBits(code >> 1), size, radius, view: tile.view(size) });
      code += size * size;
    }
    const bits = Math.ceil(Math.log2(Math.max(area, 1)));
    const [width, height] = [2 ** Math.ceil(bits / 2), 2 ** Math.floor(bits / 2)];
    // It shrinks only when empty, since the number of cascades changes as the eye moves.
    if (width * height > this.width * this.height || area === 0) this.#target.setSize(width, height);
    this.#tiles = tiles.map((tile) => packed.get(tile) as PackedTile);
    return this.#tiles;
  }

  /** Lists what each tile draws, unless the atlas already shows just that. */
  cull(lists: DrawLists, sceneVersion: string): void {
    if (this.#tiles.length === 0) {
      this.#due = [];
      this.#dueKey = this.#drawnKey = '';
      return;
    }
    const numbers = this.#tiles.flatMap(({ x, y, size, view }) => [
      x,
      y,
      size,
      view.top,
      view.far,
      view.sector?.serial,
      ...view.pose.elements,
    ]);
    const key = (): string =>
      `${sceneVersion} ${this.width} ${this.height} ${numbers} ${this.#byEye && lists.culling.viewpointKey}`;
    this.#due = key() === this.#drawnKey ? [] : this.#tiles.map(({ view }) => lists.cull(view, 'depth'));
    if (this.#due.length > 0) this.#byEye = this.#due.some(({ byEye }) => byEye);
    this.#dueKey = key();
  }

  warm(lists: DrawLists, origin: Vec3, deadline: number): boolean {
    const cameraOf = (index: number): ViewCamera => this.#camera.show(this.#tiles[index].view, origin);
    return this.#due.every((list, index) => lists.warm(this.#renderer, this.#target, cameraOf(index), list, deadline));
  }

  draw(lists: DrawLists, origin: Vec3): void {
    const renderer = this.#renderer;
    for (const [index, list] of this.#due.entries()) {
      if (index > 0 && list.calls.length === 0) continue;
      const { x, y, size, view } = this.#tiles[index];
      this.#target.viewport.set(x, y, size, size);
      renderer.setRenderTarget(this.#target);
      // A clear takes the whole atlas, whatever the viewport.
      renderer.autoClear = index === 0;
      lists.draw(renderer, this.#camera.show(view, origin), list);
    }
    this.#due = [];
    this.#drawnKey = this.#dueKey;
  }

  dispose(): void {
    this.#target.dispose();
  }
}
