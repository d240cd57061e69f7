import { cameraProjectionMatrix, cameraWorldMatrix, mix, vec2, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';

/** From an eye, relative to the origin, along a unit direction. */
export interface Ray {
  readonly from: Node<'vec3'>;
  readonly direction: Node<'vec3'>;
  readonly length: Node<'float'>;
}

const column = (...axis: [number, number, number, number]): Node<'vec4'> => cameraProjectionMatrix.mul(vec4(...axis));
/** 1 for an orthographic view, and otherwise 0. */
const parallel = (): Node<'float'> => column(0, 0, 0, 1).w;

/** To a point from the eye that is being drawn; in an orthographic view, from the plane of the eye. */
export function rayTo(
  position: Node<'vec3'>,
  pose: Node<'mat4'> = cameraWorldMatrix,
  orthographic: Node<'float'> = parallel(),
): Ray {
  const back = pose.mul(vec4(0, 0, 1, 0)).xyz.toVar();
  const offset = position.sub(pose.mul(vec4(0, 0, 0, 1)).xyz).toVar();
  const path = mix(offset, back.mul(offset.dot(back)), orthographic).toVar();
  const length = path.length().max(1e-9).toVar();
  return { from: position.sub(path).toVar(), direction: path.div(length).toVar(), length };
}

/** Through a place in clip space. It leaves depth out, which a portal's cut slants. */
export function rayThrough(clip: Node<'vec2'>, length: Node<'float'>): Ray {
  const scale = vec2(column(1, 0, 0, 0).x, column(0, 1, 0, 0).y);
  const across = clip
    .add(column(0, 0, 1, 0).xy)
    .sub(column(0, 0, 0, 1).xy)
    .div(scale)
    .toVar();
  const from = cameraWorldMatrix.mul(vec4(across.mul(parallel()), 0, 1)).xyz;
  const direction = cameraWorldMatrix.mul(vec4(across.mul(parallel().oneMinus()), -1, 0)).xyz.normalize();
  return { from: from.toVar(), direction: direction.toVar(), length };
}

/** From 0 to 1. It goes by the ray and not by the pixel, so that walls that meet have one grain. */
export function noiseOf({ from, direction }: Pick<Ray, 'from' | 'direction'>): Node<'float'> {
  const cell = direction.add(from.mul(0.05)).mul(2999).add(0.37).floor().mul(0.1031).fract().toVar();
  const mixed = cell.add(cell.dot(cell.zyx.add(31.32))).toVar();
  return mixed.x.add(mixed.y).mul(mixed.z).fract();
}
