import { type Box3, Matrix4, Sphere, Vector3 } from 'three/webgpu';
import type { ComponentValues } from '../../core/component.ts';
import type { Node } from '../../core/node.ts';
import type { Light } from '../../scene/components.ts';
import type { View } from '../../scene/view.ts';

export interface PlacedLight extends ComponentValues<typeof Light> {
  readonly node: Node;
  /** Whether it is the sun or moon of its node's sky, and no `Light`. */
  readonly fromSky?: boolean;
  /** None of it gets through the clouds, so its shadows are not drawn. */
  readonly veiled?: boolean;
  /** Rigid, in the world. */
  readonly pose: Matrix4;
  readonly position: Vector3;
  readonly sector: Node | null;
}

/** One square of the shadow atlas, before it is given a place. */
export interface ShadowTile {
  /** The same from frame to frame. */
  readonly name?: string;
  /** Texels a side. */
  size: number;
  /** A cascade serves what is within this distance of the observer. */
  readonly radius: number;
  /** Made late, since a cascade is snapped to texels and packing may shrink it. */
  view(size: number): View;
}

/** In world coordinates. */
export interface ShadowScene {
  readonly eye: Vector3;
  readonly views: readonly View[];
  readonly casters: Box3;
  readonly receivers: Box3;
}

/** Texels left around what a tile serves, for the filter and the normal offset. */
export const MARGIN = 6;

/** Rounds up to a quarter of an octave, so that a size changes rarely as the eye moves. */
export function coarse(length: number): number {
  return 2 ** (Math.ceil(Math.log2(Math.max(length, 1e-9)) * 4) / 4);
}

export function farthest(box: Box3, point: Vector3): number {
  return box.max.clone().sub(point).max(point.clone().sub(box.min)).length();
}

export function square(half: number): Pick<View, 'left' | 'right' | 'bottom' | 'top' | 'viewport'> {
  return { left: -half, right: half, bottom: -half, top: half, viewport: [0, 0, 1, 1] };
}

/** In the order that the shader counts them. */
export const CUBE_AXES = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
].map((axis) => new Vector3(...axis));

export function facing(position: Vector3, axis: Vector3): Matrix4 {
  const up = Math.abs(axis.y) < 0.9 ? new Vector3(0, 1, 0) : new Vector3(0, 0, 1);
  return new Matrix4().lookAt(new Vector3(), axis, up).setPosition(position);
}

/** Beyond this a single perspective tile is too stretched, and a spot is treated as a point. */
const WIDEST_SPOT = Math.PI / 3;

/** One tile for a spot, or for a light that has all casters to one side; otherwise six. */
export function localTiles(light: PlacedLight, scene: ShadowScene, size: number): ShadowTile[] {
  const { position } = light;
  const far = coarse(Math.min(light.range || Infinity, farthest(scene.receivers, position)));
  const tile = (pose: Matrix4, half: number, side: number): ShadowTile => ({
    size: side,
    radius: 0,
    view: (texels) => ({
      ...square(half * (1 + (2 * MARGIN) / texels)),
      pose,
      orthographic: false,
      near: Math.max(Math.min(far / 500, 0.05), coarse(scene.casters.distanceToPoint(position)) / 4),
      far,
    }),
  });
  if (light.type === 'spot' && light.outerAngle <= WIDEST_SPOT) {
    return [tile(light.pose, Math.tan(Math.max(light.outerAngle, 1e-3)), size / 2)];
  }
  const { center, radius } = scene.casters.getBoundingSphere(new Sphere());
  const sine = coarse(radius / center.distanceTo(position));
  if (sine < Math.sin(WIDEST_SPOT))
    return [tile(facing(position, center.sub(position).normalize()), Math.tan(Math.asin(sine)), size / 2)];
  return CUBE_AXES.map((axis) => tile(facing(position, axis), 1, size / 4));
}
