import { HalfFloatType, LinearMipmapLinearFilter, RenderTarget, Vector3, type Vector4 } from 'three/webgpu';
import type { Geometry } from '../../geometry/geometry.ts';
import type { Style } from '../batching/styles.ts';
import { type Layer, layersOf, sphereOf, TILE_SIZE, TILES } from './layout.ts';

const SIDE = TILES * TILE_SIZE;

/** Four half floats a texel, and a third more for the mipmaps. */
export function bytesOf(style: Style): number {
  return Math.ceil((layersOf(style.variant).length * SIDE ** 2 * 8 * 4) / 3);
}

export function layeredTarget(layers: number, width: number, height: number, depthBuffer: boolean): RenderTarget {
  return new RenderTarget(width, height, { type: HalfFloatType, count: layers, depthBuffer });
}

/** The views of one geometry in one style. */
export class Atlas {
  readonly style: Style;
  readonly geometry: Geometry;
  readonly layers: readonly Layer[];
  readonly sphere: Vector4;
  /** Half of each side of the geometry's box, in radii. */
  readonly reach: Vector3;
  readonly target: RenderTarget;
  /** Where in the table of materials the constants that shape the views are read. */
  material = 0;
  rowsBaked = 0;

  constructor(style: Style, geometry: Geometry) {
    this.style = style;
    this.geometry = geometry;
    this.layers = layersOf(style.variant);
    this.sphere = sphereOf(geometry);
    this.reach = new Vector3(...(geometry.bounds?.max ?? [])).sub(this.sphere).divideScalar(this.sphere.w);
    this.target = layeredTarget(this.layers.length, SIDE, SIDE, false);
    for (const texture of this.target.textures) {
      Object.assign(texture, { generateMipmaps: true, minFilter: LinearMipmapLinearFilter });
    }
  }

  get baked(): boolean {
    return this.rowsBaked === TILES;
  }
}
