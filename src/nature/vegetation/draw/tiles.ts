// The views of a plant in an atlas. They lie on a half octahedron, whose rim is the horizon.
import { float, mix, vec2, vec3 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import { type Axes, axesFacing } from '../../../render/impostors/layout.ts';

export const TILES = 7;
export const TILE_SIZE = 64;
/** Rings crowd towards the horizon, which most plants are seen from, the less that this is. */
const SPREAD = 0.45;

/** Where a direction falls among the tiles, from 0 to `TILES` - 1. Those from below take the rim's. */
export function tileOf({ x, y, z }: Node<'vec3'>): Node<'vec2'> {
  const root = float((1 + SPREAD) ** 2)
    .sub(y.saturate().mul(4 * SPREAD))
    .sqrt();
  const ring = root.sub(1 - SPREAD).div(2 * SPREAD);
  return vec2(x.add(z), x.sub(z))
    .mul(ring.div(x.abs().add(z.abs()).max(1e-6)))
    .add(1)
    .mul((TILES - 1) / 2);
}

export function axesOfTile(tile: Node<'vec2'>): Axes {
  const { x: u, y: v } = tile
    .mul(2 / (TILES - 1))
    .sub(1)
    .toVar();
  const rise = u.abs().max(v.abs()).oneMinus().toVar();
  const y = rise.mul(rise.mul(-SPREAD).add(1 + SPREAD)).toVar();
  const way = vec2(u.add(v), u.sub(v)).toVar();
  const level = way.mul(y.pow2().oneMinus().max(0).div(way.dot(way).max(1e-6)).sqrt()).toVar();
  return axesFacing(vec3(level.x, y, level.y).toVar());
}

/** Half the width and height of a view. `extent` is a radius, half a height, a middle, and a shape from 0, a ball, to 1, a drum. */
export function halvesOf(extent: Node<'vec4'>, back: Node<'vec3'>): Node<'vec2'> {
  const parts = vec2(extent.x.mul(back.y.abs()), extent.y.mul(back.xz.length())).toVar();
  return vec2(extent.x, mix(parts.length(), parts.x.add(parts.y), extent.w)).toVar();
}

/** A depth in an atlas counts from -1 to 1 of this. */
export const depthOf = (extent: Node<'vec4'>): Node<'float'> => extent.xy.length();
