// An atlas is a square of tiles. Each shows the mesh from one direction, and the directions are an unfolded octahedron.
import { float, vec2, vec3 } from 'three/tsl';
import { type Node, Vector3, Vector4, type WebGPURenderer } from 'three/webgpu';
import type { Geometry } from '../../geometry/geometry.ts';
import type { StyleVariant } from '../shading/variant.ts';

/** Tiles along each side. An odd number has the horizon and both poles among its views. */
export const TILES = 13;
/** Texels along each side of a tile. */
export const TILE_SIZE = 32;

/**
 * What an atlas holds, each layer multiplied by coverage so that it filters rightly. Colour is with coverage, the normal
 * with depth, and then come roughness, metal and occlusion, and emission. Only maps and vertex colours are baked:
 * a material's constants and a slot's tint are applied when drawing, so slots that differ in them share the atlas.
 */
export type Layer = 'color' | 'normal' | 'finish' | 'emission';

export function layersOf({ maps }: StyleVariant): Layer[] {
  const has = (pattern: RegExp): boolean => maps.some(({ name }) => pattern.test(name));
  const layers: Layer[] = ['color', 'normal'];
  if (has(/^(roughness|metallic|occlusion)Map/)) layers.push('finish');
  if (has(/^emissiveMap/)) layers.push('emission');
  return layers;
}

/** The centre and radius of the sphere that each tile spans. */
export function sphereOf({ bounds, values: { positions } }: Geometry): Vector4 {
  const centre = new Vector3(...(bounds?.min ?? [])).lerp(new Vector3(...(bounds?.max ?? [])), 0.5);
  const point = new Vector3();
  let squared = 0;
  for (let i = 0; i < positions.length; i += 3)
    squared = Math.max(squared, point.fromArray(positions, i).distanceToSquared(centre));
  return new Vector4(centre.x, centre.y, centre.z, Math.sqrt(squared));
}

function fold(point: Node<'vec2'>): Node<'vec2'> {
  return point.yx.abs().oneMinus().mul(point.step(0).mul(2).sub(1));
}

/** Where a direction falls among the tiles, from 0 to `TILES` - 1. */
export function tileOf(direction: Node<'vec3'>): Node<'vec2'> {
  const flat = direction.xz.div(direction.abs().dot(vec3(1))).toVar();
  return direction.y
    .lessThan(0)
    .select(fold(flat), flat)
    .add(1)
    .mul((TILES - 1) / 2);
}

export interface Axes {
  right: Node<'vec3'>;
  up: Node<'vec3'>;
  /** Towards the viewer. */
  back: Node<'vec3'>;
}

export function axesFacing(back: Node<'vec3'>): Axes {
  const level = vec3(back.z, 0, back.x.negate()).toVar();
  const right = level
    .dot(level)
    .greaterThan(1e-6)
    .select(level, vec3(1, 0, 0))
    .normalize()
    .toVar();
  return { right, up: back.cross(right).toVar(), back };
}

export function axesOfTile(tile: Node<'vec2'>): Axes {
  const flat = tile
    .mul(2 / (TILES - 1))
    .sub(1)
    .toVar();
  const height = float(1).sub(flat.x.abs()).sub(flat.y.abs()).toVar();
  const across = height.lessThan(0).select(fold(flat), flat).toVar();
  return axesFacing(vec3(across.x, height, across.y).normalize().toVar());
}

export function inAxes({ right, up, back }: Axes, vector: Node<'vec3'>): Node<'vec3'> {
  return vec3(right.dot(vector), up.dot(vector), back.dot(vector));
}

export const isWebGl = ({ backend }: WebGPURenderer): boolean => 'isWebGLBackend' in backend;

/** The texture coordinates of a place in a drawn target, given from its bottom left. */
export function uvInTarget(place: Node<'vec2'>, webGl: boolean): Node<'vec2'> {
  return webGl ? place : vec2(place.x, place.y.oneMinus());
}
