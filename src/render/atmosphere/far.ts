// What is endlessly far is drawn after solid things, only where none of them is.
import { Fn, float, positionGeometry, varying, vec4 } from 'three/tsl';
import {
  type BufferGeometry,
  CustomBlending,
  DoubleSide,
  Mesh,
  type Node,
  NodeMaterial,
  OneFactor,
  OneMinusSrcAlphaFactor,
  PlaneGeometry,
  type WebGPURenderer,
  ZeroFactor,
} from 'three/webgpu';
import { type Ray, rayThrough } from './rays.ts';

export type FarMesh = Mesh<BufferGeometry, NodeMaterial>;

export const farDepth = (renderer: WebGPURenderer): number => (renderer.reversedDepthBuffer ? 0 : 1);

/** The fragment's colour has been multiplied by its alpha. It is tone-mapped, unless it is `exact`. */
export function farMesh(
  geometry: BufferGeometry,
  vertexNode: Node<'vec4'>,
  fragmentNode: Node<'vec4'>,
  exact = false,
): FarMesh {
  const material = Object.assign(new NodeMaterial(), {
    ...{ vertexNode, fragmentNode, transparent: true, depthWrite: false, side: DoubleSide, forceSinglePass: true },
    ...{ blending: CustomBlending, blendSrc: OneFactor, blendDst: OneMinusSrcAlphaFactor },
    ...{ blendSrcAlpha: exact ? OneFactor : ZeroFactor, blendDstAlpha: OneMinusSrcAlphaFactor },
  });
  return Object.assign(new Mesh(geometry, material), { frustumCulled: false });
}

/** One that covers the view. */
export function farSheet(renderer: WebGPURenderer, shader: (ray: Ray) => Node<'vec4'>, exact = false): FarMesh {
  const fragment = Fn(() => shader(rayThrough(varying(positionGeometry.xy), float(1))))();
  return farMesh(new PlaneGeometry(2, 2), vec4(positionGeometry.xy, farDepth(renderer), 1), fragment, exact);
}

export function dropFar({ geometry, material }: FarMesh): void {
  geometry.dispose();
  material.dispose();
}
