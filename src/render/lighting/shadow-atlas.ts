import { positionGeometry, vec4 } from 'three/tsl';
import {
  AlwaysDepth,
  DepthTexture,
  DoubleSide,
  FloatType,
  GreaterEqualCompare,
  LessEqualCompare,
  LinearFilter,
  Mesh,
  NodeMaterial,
  PlaneGeometry,
  RenderTarget,
  type WebGPURenderer,
} from 'three/webgpu';
import type { Vec3 } from '../../core/math.ts';
import type { View } from '../../scene/view.ts';
import type { DrawList, DrawLists } from '../batching/draw-lists.ts';
import { ViewCamera } from '../gpu/view-camera.ts';
import type { ShadowTile } from './shadow-views.ts';

export interface PackedTile {
  readonly key: string;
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

/** What a place in the atlas was last drawn from. */
interface Shown {
  readonly view: string;
  readonly casters: string;
  /** The scene's version at which `casters` was last found to hold. */
  scene: string;
  /** Where the eye was, if that chose the levels that it shows. */
  readonly eye: string | null;
}

export interface ShadowChanges {
  readonly version: string;
  signature(view: View): string;
}

/** All shadows in one depth texture. A tile keeps its place, and is redrawn only when its view or a caster in that has changed. */
export class ShadowAtlas {
  readonly depth = new DepthTexture(1, 1, FloatType);
  /** How many tiles the last frame drew. */
  drawn = 0;
  readonly #target = new RenderTarget(1, 1, { count: 0, depthTexture: this.depth });
  readonly #renderer: WebGPURenderer;
  readonly #camera: ViewCamera;
  readonly #maxSize: number;
  /** Clears one tile, since a clear takes the whole atlas whatever the viewport. */
  readonly eraser: Mesh<PlaneGeometry, NodeMaterial>;
  #tiles: PackedTile[] = [];
  /** Where each tile starts along a Z-order curve, by its name and size. */
  #codes = new Map<string, number>();
  #shown = new Map<string, Shown>();
  #due: { tile: PackedTile; list: DrawList; shown: Shown }[] = [];

  constructor(renderer: WebGPURenderer, maxSize: number) {
    this.#renderer = renderer;
    this.#camera = new ViewCamera(renderer);
    this.#maxSize = maxSize;
    this.depth.compareFunction = renderer.reversedDepthBuffer ? GreaterEqualCompare : LessEqualCompare;
    this.depth.minFilter = LinearFilter;
    this.depth.magFilter = LinearFilter;
    const material = Object.assign(new NodeMaterial(), { side: DoubleSide, depthFunc: AlwaysDepth });
    material.vertexNode = vec4(positionGeometry.xy, renderer.reversedDepthBuffer ? 0 : 1, 1);
    this.eraser = Object.assign(new Mesh(new PlaneGeometry(2, 2), material), { frustumCulled: false });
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
    const bits = Math.ceil(Math.log2(Math.max(area, 1)));
    // It shrinks only when empty, since the number of cascades changes as the eye moves.
    if (2 ** bits > this.width * this.height || area === 0) {
      this.#target.setSize(2 ** Math.ceil(bits / 2), 2 ** Math.floor(bits / 2));
      this.#shown.clear();
    }
    const room = this.width * this.height;
    this.#codes = arrange(tiles, this.#codes, room) ?? (arrange(tiles, new Map(), room) as Map<string, number>);
    this.#tiles = tiles.map((tile) => {
      const [{ size, radius }, code] = [tile, this.#codes.get(keyOf(tile)) as number];
      return { key: `${code} ${size}`, x: evenBits(code), y: evenBits(code >> 1), size, radius, view: tile.view(size) };
    });
    return this.#tiles;
  }

  /** Lists what each tile draws, unless the atlas already shows just that. */
  cull(lists: DrawLists, { version: scene, signature }: ShadowChanges): void {
    const before = this.#shown;
    this.#due = [];
    if (this.#tiles.length + before.size === 0) return;
    this.#shown = new Map();
    for (const tile of this.#tiles) {
      const [last, { top, near, far, sector, pose }] = [before.get(tile.key), tile.view];
      const [view, eye] = [`${top} ${near} ${far} ${sector?.serial} ${pose.elements}`, lists.culling.viewpointKey];
      const stands = last?.view === view && (last.eye ?? eye) === eye;
      const casters = stands && last.scene === scene ? last.casters : signature(tile.view);
      if (stands && last.casters === casters) this.#shown.set(tile.key, Object.assign(last, { scene }));
      else {
        const list = lists.cull(tile.view, 'depth');
        this.#due.push({ tile, list, shown: { view, casters, scene, eye: list.byEye ? eye : null } });
      }
    }
  }

  warm(lists: DrawLists, origin: Vec3, deadline: number): boolean {
    return this.#due.every(({ tile, list }) =>
      lists.warm(this.#renderer, this.#target, this.#camera.show(tile.view, origin), list, deadline),
    );
  }

  draw(lists: DrawLists, origin: Vec3): void {
    const renderer = this.#renderer;
    const isWhole = this.#shown.size === 0;
    this.drawn = this.#due.length;
    for (const [index, { tile, list, shown }] of this.#due.splice(0).entries()) {
      const { x, y, size, view, key } = tile;
      this.#shown.set(key, shown);
      if (isWhole && index > 0 && list.calls.length === 0) continue;
      this.#target.viewport.set(x, y, size, size);
      renderer.setRenderTarget(this.#target);
      renderer.autoClear = isWhole && index === 0;
      lists.draw(renderer, this.#camera.show(view, origin), list, undefined, isWhole ? undefined : this.eraser);
    }
  }

  dispose(): void {
    for (const part of [this.#target, this.eraser.geometry, this.eraser.material]) part.dispose();
  }
}

const keyOf = ({ name, size }: ShadowTile): string => `${name} ${size}`;

/** Leaves tiles where they were, and fits new ones between. With none kept, squares taken largest first leave no gaps. */
function arrange(
  tiles: readonly ShadowTile[],
  before: ReadonlyMap<string, number>,
  room: number,
): Map<string, number> | null {
  const [codes, taken] = [new Map<string, number>(), [] as [from: number, to: number][]];
  const isNew = (tile: ShadowTile): number => Number(!before.has(keyOf(tile)));
  for (const tile of tiles.toSorted((a, b) => isNew(a) - isNew(b) || b.size - a.size)) {
    const area = tile.size ** 2;
    let code = before.get(keyOf(tile)) ?? 0;
    if (isNew(tile))
      for (const [from, to] of taken.sort(([a], [b]) => a - b))
        if (from < code + area && to > code) code = Math.ceil(to / area) * area;
    if (code + area > room) return null;
    codes.set(keyOf(tile), code);
    taken.push([code, code + area]);
  }
  return codes;
}
