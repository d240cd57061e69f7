import { Box3, Vector3 } from 'three';
import { baseName } from '../../files/sources/paths.ts';
import { MAP_NAMES } from '../../scene/material.ts';
import type { Writer } from '../output.ts';
import { count } from './contents.ts';
import { cornersOf, type FlatMesh, faceNormal, flatMeshes, worldPositions } from './flat.ts';

const HEADER_BYTES = 84;
const TRIANGLE_BYTES = 50;
const TRIANGLES_A_CHUNK = 20_000;
/** Further than this many times its size from the origin, a model shows the steps of single precision. */
const FARTHEST = 1000;

const trianglesOf = ({ data }: FlatMesh): number => Math.floor((data.indices?.length ?? data.positions.length / 3) / 3);

function* stlChunks(meshes: readonly FlatMesh[], total: number, box: Box3): Iterable<Uint8Array> {
  const header = new Uint8Array(HEADER_BYTES);
  // A header that starts with "solid" would be taken for text.
  header.set(new TextEncoder().encode('Binary STL from Cyclorama. Metres, Y up.'.padEnd(80)));
  new DataView(header.buffer).setUint32(80, total, true);
  yield header;
  const normal = new Float64Array(3);
  const point = new Vector3();
  let view = new DataView(new ArrayBuffer(TRIANGLES_A_CHUNK * TRIANGLE_BYTES));
  let at = 0;
  for (const mesh of meshes) {
    const [points, corners] = [worldPositions(mesh), cornersOf(mesh)];
    for (let i = 0; i < points.length; i += 3) box.expandByPoint(point.fromArray(points, i));
    for (let i = 0; i + 2 < corners.length; i += 3) {
      faceNormal(points, corners[i] * 3, corners[i + 1] * 3, corners[i + 2] * 3, normal);
      for (let axis = 0; axis < 3; axis++) {
        view.setFloat32(at + axis * 4, normal[axis], true);
        for (let k = 0; k < 3; k++)
          view.setFloat32(at + 12 + k * 12 + axis * 4, points[corners[i + k] * 3 + axis], true);
      }
      at += TRIANGLE_BYTES;
      if (at < view.byteLength) continue;
      yield new Uint8Array(view.buffer);
      view = new DataView(new ArrayBuffer(view.byteLength));
      at = 0;
    }
  }
  yield new Uint8Array(view.buffer, 0, at);
}

export const writeStl: Writer = async (job) => {
  const { warn, target } = job;
  const all = flatMeshes(job, 'STL');
  const meshes = all.filter(({ data }) => data.topology === 'triangles');
  if (meshes.length < all.length)
    warn(
      'lost-primitives',
      `STL holds only triangles, so ${count(all.length - meshes.length, 'mesh of lines or points is', 'meshes of lines or points are')} left out.`,
    );
  const isColoured = ({ data, surface }: FlatMesh): boolean =>
    Boolean(data.colors) ||
    MAP_NAMES.some((name) => surface[name]) ||
    surface.color.some((value) => value !== surface.color[0]);
  if (meshes.some(isColoured)) warn('lost-materials', 'STL holds no colours, materials or textures.');
  const total = meshes.reduce((sum, mesh) => sum + trianglesOf(mesh), 0);
  function* chunks(): Iterable<Uint8Array> {
    const box = new Box3();
    yield* stlChunks(meshes, total, box);
    const distance = box.getCenter(new Vector3()).length();
    if (total === 0 || distance <= FARTHEST * box.getSize(new Vector3()).length()) return;
    const step = Number((2 ** Math.floor(Math.log2(distance) - 23)).toPrecision(1));
    warn(
      'lost-precision',
      `STL holds single precision, so this far from the origin vertices move by up to ${step} m. glTF and OBJ keep them.`,
    );
  }
  return [{ name: baseName(target), size: HEADER_BYTES + total * TRIANGLE_BYTES, chunks }];
};
