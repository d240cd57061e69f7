import { type Box3, Matrix4, Vector3 } from 'three/webgpu';
import type { ComponentValues } from '../../core/component.ts';
import type { Light } from '../../scene/components.ts';
import type { View } from '../../scene/view.ts';

export interface PlacedLight extends ComponentValues<typeof Light> {
  /** Rigid, in the world. */
  readonly pose: Matrix4;
}

/** One square of the shadow atlas, before it is given a place. */
export interface ShadowTile {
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
  /** As near and as far as the views see. */
  readonly near: number;
  readonly far: number;
  readonly casters: Box3;
  readonly receivers: Box3;
}

/** Texels left around what a tile serves, for the filter and the normal offset. */
const MARGIN = 6;
/** The least and the most that one cascade's radius is of the one before. */
const [MIN_RATIO, MAX_RATIO] = [4, 8];
/** The first cascade aims to reach this many near distances: 5 m for a person's camera. */
const FIRST_REACH = 50;
const WHOLE = [0, 0, 1, 1] as const;

/** Rounds up to a quarter of an octave, so that a size changes rarely as the eye moves. */
function coarse(length: number): number {
  return 2 ** (Math.ceil(Math.log2(Math.max(length, 1e-9)) * 4) / 4);
}

function farthest(box: Box3, point: Vector3): number {
  return box.max.clone().sub(point).max(point.clone().sub(box.min)).length();
}

/**
 * Cascades are spheres around the observer, not slices of one view, so that all eyes and walls agree. Each is cut
 * down to the casters, which gives a small scene every texel.
 */
export function cascades(light: PlacedLight, scene: ShadowScene, size: number, maxCount: number): ShadowTile[] {
  const { eye, casters, receivers } = scene;
  const reach = coarse(Math.min(farthest(receivers, eye), scene.far, light.range || Infinity));
  const nearest = receivers.distanceToPoint(eye);
  const rotation = light.pose.clone().setPosition(0, 0, 0);
  const toLight = rotation.clone().transpose();
  const centre = eye.clone().applyMatrix4(toLight);
  const [casting, receiving] = [casters, receivers].map((box) => box.clone().applyMatrix4(toLight));
  const castingWidth = Math.max(casting.max.x - casting.min.x, casting.max.y - casting.min.y);
  const depth = coarse(receiving.max.z - receiving.min.z + castingWidth * 0.01);
  const top = Math.ceil(receiving.max.z / (depth / 16) + 0.5) * (depth / 16);

  const steps = (reach / (scene.near * FIRST_REACH)) ** (1 / Math.max(1, maxCount - 1));
  const ratio = Math.min(Math.max(Math.ceil(steps), MIN_RATIO), MAX_RATIO);
  const radii = [reach];
  for (let radius = reach / ratio; radius > nearest && radii.length < maxCount; radius /= ratio) {
    // A cascade that already holds every caster can serve all distances.
    if (2 * radius >= castingWidth) continue;
    radii.unshift(radius);
  }
  return radii.map((radius) => ({
    size,
    radius,
    view(texels) {
      const low = casting.min.clone().max(centre.clone().subScalar(radius));
      const high = casting.max.clone().min(centre.clone().addScalar(radius));
      const width = coarse(Math.min(2 * radius, castingWidth)) * (1 + (2 * MARGIN) / texels);
      const snap = (value: number): number => Math.round(value / (width / texels)) * (width / texels);
      const position = new Vector3(snap((low.x + high.x) / 2), snap((low.y + high.y) / 2), top).applyMatrix4(rotation);
      const pose = rotation.clone().setPosition(position);
      return { ...square(width / 2), pose, orthographic: true, near: 0, far: depth * 1.25, viewport: WHOLE };
    },
  }));
}

function square(half: number): Pick<View, 'left' | 'right' | 'bottom' | 'top'> {
  return { left: -half, right: half, bottom: -half, top: half };
}

/** In the order that the shader counts them. */
const CUBE_AXES = [
  [1, 0, 0],
  [-1, 0, 0],
  [0, 1, 0],
  [0, -1, 0],
  [0, 0, 1],
  [0, 0, -1],
].map((axis) => new Vector3(...axis));

/** Beyond this a single perspective tile is too stretched, and a spot is treated as a point. */
const WIDEST_SPOT = Math.PI / 3;

/** One tile for a spot, or six for a point. */
export function localTiles(light: PlacedLight, scene: ShadowScene, size: number): ShadowTile[] {
  const position = new Vector3().setFromMatrixPosition(light.pose);
  const far = coarse(Math.min(light.range || Infinity, farthest(scene.receivers, position)));
  const tile = (pose: Matrix4, half: number, side: number): ShadowTile => ({
    size: side,
    radius: 0,
    view: (texels) => ({
      ...square(half * (1 + (2 * MARGIN) / texels)),
      pose,
      orthographic: false,
      near: Math.min(far / 500, 0.05),
      far,
      viewport: WHOLE,
    }),
  });
  if (light.type === 'spot' && light.outerAngle <= WIDEST_SPOT) {
    return [tile(light.pose, Math.tan(Math.max(light.outerAngle, 1e-3)), size / 2)];
  }
  return CUBE_AXES.map((axis) => {
    const up = axis.y === 0 ? new Vector3(0, 1, 0) : new Vector3(0, 0, 1);
    return tile(new Matrix4().lookAt(new Vector3(), axis, up).setPosition(position), 1, size / 4);
  });
}
