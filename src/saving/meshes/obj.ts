import { Color, SRGBColorSpace } from 'three';
import { baseName, withoutExtension } from '../../files/sources/paths.ts';
import { CORNERS } from '../../geometry/geometry.ts';
import type { TextureUse } from '../../scene/material.ts';
import type { Writer } from '../output.ts';
import { TextChunks } from '../text.ts';
import { cornersOf, type FlatMesh, flatMeshes, worldNormals, worldPositions } from './flat.ts';
import { Names } from './images.ts';
import { leadingMap, MaterialLibrary } from './mtl.ts';

const STATEMENTS = { triangles: 'f', lines: 'l', points: 'p' };
/** Roughly, for showing progress. */
const BYTES = { position: 32, normal: 28, uv: 20, corner: 16 };

const rounded = (value: number, steps: number): number => Math.round(value * steps) / steps;

/** Steps to a metre that keep all of single precision across a mesh, wherever it lies. */
function stepsFor(points: Float64Array): number {
  let reach = 0;
  for (let i = 3; i < points.length; i++) reach = Math.max(reach, Math.abs(points[i] - points[i % 3]));
  return 10 ** Math.min(Math.max(7 - Math.floor(Math.log10(reach || 1e-3)), 0), 22);
}

function coordinatesOf({ data: { uvs, uvs1 } }: FlatMesh, map: TextureUse | undefined): ArrayLike<number> | undefined {
  const set = (map?.uvSet === 1 && uvs1) || uvs;
  if (!set || !map) return set;
  const { offset, rotation, scale } = map;
  const [cosine, sine] = [Math.cos(rotation), Math.sin(rotation)];
  return Float64Array.from(set, (_, i) => {
    const [u, v] = [set[i - (i % 2)] * scale[0], set[i - (i % 2) + 1] * scale[1]];
    return i % 2 === 0 ? offset[0] + cosine * u + sine * v : offset[1] - sine * u + cosine * v;
  });
}

function* objChunks(meshes: readonly FlatMesh[], library: MaterialLibrary): Iterable<Uint8Array> {
  const out = new TextChunks();
  const names = new Names();
  const [color, srgb] = [new Color(), { r: 0, g: 0, b: 0 }];
  // Some readers want a colour on every vertex or on none.
  const isColoured = meshes.some(({ data }) => data.colors);
  let [firstVertex, firstUv, firstNormal] = [1, 1, 1];
  out.add(`# From Cyclorama. Metres, Y up.\nmtllib ${library.fileName}\n`);
  for (const mesh of meshes) {
    const { topology, colors } = mesh.data;
    const points = worldPositions(mesh);
    const count = points.length / 3;
    const uvs = topology === 'triangles' ? coordinatesOf(mesh, leadingMap(mesh.surface)) : undefined;
    const normals = topology === 'triangles' && mesh.data.normals ? worldNormals(mesh, mesh.data.normals) : undefined;
    const steps = stepsFor(points);
    if (!mesh.continues) out.add(`o ${names.take(mesh.name, 'mesh')}\n`);
    for (let i = 0; i < count; i++) {
      let line = `v ${rounded(points[i * 3], steps)} ${rounded(points[i * 3 + 1], steps)} ${rounded(points[i * 3 + 2], steps)}`;
      if (colors) {
        const { r, g, b } = color.fromArray(colors, i * 4).getRGB(srgb, SRGBColorSpace);
        line += ` ${rounded(Math.min(r, 1), 1e4)} ${rounded(Math.min(g, 1), 1e4)} ${rounded(Math.min(b, 1), 1e4)}`;
      } else if (isColoured) line += ' 1 1 1';
      out.add(`${line}\n`);
      if (out.isFull) yield* out.take();
    }
    for (let i = 0; uvs && i < count * 2; i += 2) {
      out.add(`vt ${rounded(uvs[i], 1e6) || 0} ${rounded(1 - uvs[i + 1], 1e6) || 0}\n`);
      if (out.isFull) yield* out.take();
    }
    for (let i = 0; normals && i < count * 3; i += 3) {
      out.add(`vn ${rounded(normals[i], 1e4)} ${rounded(normals[i + 1], 1e4)} ${rounded(normals[i + 2], 1e4)}\n`);
      if (out.isFull) yield* out.take();
    }
    out.add(`usemtl ${library.nameOf(mesh.surface)}\ns ${normals ? 1 : 'off'}\n`);
    const corners = cornersOf(mesh);
    for (let i = 0, size = CORNERS[topology]; i + size <= corners.length; i += size) {
      let line = STATEMENTS[topology];
      for (let k = i; k < i + size; k++) {
        line += ` ${firstVertex + corners[k]}`;
        if (uvs || normals) line += uvs ? `/${firstUv + corners[k]}` : '/';
        if (normals) line += `/${firstNormal + corners[k]}`;
      }
      out.add(`${line}\n`);
      if (out.isFull) yield* out.take();
    }
    firstVertex += count;
    firstUv += uvs ? count : 0;
    firstNormal += normals ? count : 0;
  }
  yield* out.take();
}

export const writeObj: Writer = async (job) => {
  const name = baseName(job.target);
  const meshes = flatMeshes(job, 'OBJ');
  // Readers disagree about spaces in the names of libraries and images.
  const library = new MaterialLibrary(new Names().take(withoutExtension(name), 'materials'), job.warn);
  let size = 0;
  for (const { surface, data } of meshes) {
    library.nameOf(surface);
    const vertices = data.positions.length / 3;
    size += vertices * (BYTES.position + (data.normals ? BYTES.normal : 0) + (data.uvs ? BYTES.uv : 0));
    size += (data.indices?.length ?? vertices) * BYTES.corner;
  }
  return [...(await library.files(job.options.signal)), { name, size, chunks: () => objChunks(meshes, library) }];
};
