import { MathUtils, Quaternion } from 'three';
import { latin1, viewOf } from '../../../../files/images/inspect.ts';
import { checkLimit } from '../../limits.ts';
import { planeOfAngles } from '../geometry.ts';
import { MeshBuilder, type MeshReader } from './mesh.ts';

/** OpenGL's number for separate triangles. Any other mesh is one strip. */
const TRIANGLES = 4;

/** SCISS's binary: a view, vertices whose positions have Y down and whose texture coordinates have Y up, and indices. */
export const readSciss: MeshReader = (bytes, faults) => {
  if (latin1(bytes, 0, 3) !== 'SGC') throw faults.malformed('byte 0', 'it does not start as a SCISS mesh does');
  const view = viewOf(bytes);
  let at = 8;
  const next = (count: number, kind: 'getFloat32' | 'getUint32'): number[] => {
    if (at + count * 4 > bytes.length) throw faults.truncated(`byte ${bytes.length}`, 'the mesh is incomplete');
    const start = at;
    at += count * 4;
    return Array.from({ length: count }, (_, i) => view[kind](start + i * 4, true));
  };
  const rotation = new Quaternion().fromArray(next(4, 'getFloat32')).normalize();
  const [x, y, z, up, down, left, right] = next(7, 'getFloat32');
  const [first, second] = next(2, 'getUint32');
  const hasKind = bytes[3] === 2;
  const mesh = new MeshBuilder(faults);
  while (mesh.count < (hasKind ? second : first * second)) {
    const [px, py, , u, v] = next(6, 'getFloat32').map((value) => MathUtils.clamp(value, 0, 1));
    mesh.add(px, py, u, 1 - v);
  }
  const [count] = next(1, 'getUint32');
  const isStrip = !hasKind || first !== TRIANGLES;
  checkLimit('triangles', isStrip ? count : count / 3, faults);
  const indices = next(count, 'getUint32');
  const warp = mesh.finish(isStrip ? indices.slice(2).flatMap((_, i) => indices.slice(i, i + 3)) : indices);
  return { warp, projection: planeOfAngles([left, right, down, up], rotation), head: [x, y, z] };
};
