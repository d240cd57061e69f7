import { cameraProjectionMatrix, positionView, vec4 } from 'three/tsl';
import type { Node } from 'three/webgpu';
import type { ShaderData } from '../shading/shared.ts';

/** 1 in a view with perspective, and 0 in an orthographic one. */
export const perspective = (): Node<'float'> => cameraProjectionMatrix.mul(vec4(0, 0, -1, 0)).w;

/** Metres in a CSS pixel: at one metre from the eye, if there is perspective. */
export function pixelSize(data: ShaderData): Node<'float'> {
  return data.pixel.y.div(cameraProjectionMatrix.mul(vec4(0, 1, 0, 0)).y.abs());
}

/** The vertex in clip space, brought nearer by the width of some pixels. Its place in the picture stays. */
export function lifted(data: ShaderData, pixels: Node<'float'>): Node<'vec4'> {
  const lift = pixelSize(data).mul(pixels);
  const share = lift.mul(perspective());
  return cameraProjectionMatrix.mul(vec4(positionView.xy, positionView.z.add(lift).sub(share), share.exp()));
}
