import { vec4 } from 'three/tsl';
import type { Node, WebGPURenderer } from 'three/webgpu';
import { project } from './quads.ts';

/** To clip space. While `isFarthest` is 1, what lies past the far plane is drawn on that, as the sky is. */
export function projectDistant(renderer: WebGPURenderer, point: Node<'vec3'>, isFarthest: Node<'float'>): Node<'vec4'> {
  const clip = project(point).toVar();
  const held = renderer.reversedDepthBuffer ? clip.z.max(clip.w.mul(1e-12)) : clip.z.min(clip.w.mul(0.999999));
  return vec4(clip.xy, isFarthest.greaterThan(0).and(clip.w.greaterThan(0)).select(held, clip.z), clip.w);
}
