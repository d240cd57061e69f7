// Many quads in one draw, placed wholly by their shader.
import { cameraProjectionMatrix, cameraViewMatrix, float, instanceIndex, positionGeometry, vec4 } from 'three/tsl';
import { BufferAttribute, InstancedBufferGeometry, type Node } from 'three/webgpu';
import { type FarMesh, farMesh } from '../../../render/atmosphere/far.ts';

/** Software rasterisers and some GPUs are slow at instances of four vertices. */
const TOGETHER = 256;

/** From -1 to 1. */
export const corner = positionGeometry.xy;
export const quadNumber = float(instanceIndex).mul(TOGETHER).add(positionGeometry.z);

export const project = (point: Node<'vec3'>): Node<'vec4'> =>
  cameraProjectionMatrix.mul(cameraViewMatrix.mul(vec4(point, 1)));

/** `fragment` has been multiplied by its alpha. */
export function quads(vertex: Node<'vec4'>, fragment: Node<'vec4'>): FarMesh {
  const [positions, indices]: number[][] = [[], []];
  for (let i = 0; i < TOGETHER; i++) {
    positions.push(-1, -1, i, 1, -1, i, 1, 1, i, -1, 1, i);
    indices.push(...[0, 1, 2, 0, 2, 3].map((at) => 4 * i + at));
  }
  const geometry = new InstancedBufferGeometry().setIndex(indices);
  geometry.setAttribute('position', new BufferAttribute(new Float32Array(positions), 3));
  geometry.instanceCount = 1;
  return farMesh(geometry, vertex, fragment);
}

/** Has at least so many drawn, and returns how many triangles that is. */
export function setCount({ geometry }: FarMesh, count: number): number {
  (geometry as InstancedBufferGeometry).instanceCount = Math.max(1, Math.ceil(count / TOGETHER));
  return 2 * TOGETHER * Math.ceil(count / TOGETHER);
}
