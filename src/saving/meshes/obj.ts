import { Color, SRGBColorSpace } from 'three';
import { clamp } from '../../files/model-data.ts';
import { baseName } from '../../files/sources/paths.ts';
import { CORNERS } from '../../geometry/geometry.ts';
import type { TextureUse } from '../../scene/material.ts';
import type { Writer } from '../output.ts';
import { MOST_PLACES, TextChunks } from '../text.ts';
import { cornersOf, type FlatMesh, flatMeshes, worldNormals, worldPositions } from './flat.ts';
import { leadingMap, MaterialLibrary } from './mtl.ts';
import { Names, sideStem } from './names.ts';

const STATEMENTS = { triangles: '\nf ', lines: '\nl ', points: '\np ' };
/** Roughly, for showing progress. */
const BYTES = { position: 32, normal: 28, uv: 20, corner: 16 };

/** The decimal places that keep all of single precision across a mesh, wherever it lies. */
function placesFor(points: Float64Array): number {
  let reach = 0;
  for (let i = 3; i < points.length; i++) reach = Math.max(reach, Math.abs(points[i] - points[i % 3]));
  return clamp(7 - Math.floor(Math.log10(reach || 1e-3)), 0, MOST_PLACES);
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
  const number = (before: string, value: number, places = 0): void => {
    out.add(before);
    out.addNumber(value, places);
  };
  let [firstVertex, firstUv, firstNormal] = [1, 1, 1];
  // Each statement starts by ending the line before it.
  out.add(`# From Cyclorama. Metres, Y up.\nmtllib ${library.fileName}`);
  for (const mesh of meshes) {
    const { topology, colors } = mesh.data;
    const points = worldPositions(mesh);
    const count = points.length / 3;
    const uvs = topology === 'triangles' ? coordinatesOf(mesh, leadingMap(mesh.surface)) : undefined;
    const normals = topology === 'triangles' && mesh.data.normals ? worldNormals(mesh, mesh.data.normals) : undefined;
    const places = placesFor(points);
    if (!mesh.continues) out.add(`\no ${names.take(mesh.name, 'mesh')}`);
    for (let i = 0; i < count; i++) {
      for (let axis = 0; axis < 3; axis++) number(axis === 0 ? '\nv ' : ' ', points[i * 3 + axis], places);
      if (colors) {
        const { r, g, b } = color.fromArray(colors, i * 4).getRGB(srgb, SRGBColorSpace);
        for (const channel of [r, g, b]) number(' ', clamp(channel), 4);
      } else if (isColoured) out.add(' 1 1 1');
      if (out.isFull) yield* out.takeFull();
    }
    for (let i = 0; uvs && i < count * 2; i += 2) {
      number('\nvt ', uvs[i], 6);
      number(' ', 1 - uvs[i + 1], 6);
      if (out.isFull) yield* out.takeFull();
    }
    for (let i = 0; normals && i < count * 3; i++) {
      number(i % 3 === 0 ? '\nvn ' : ' ', normals[i], 4);
      if (out.isFull) yield* out.takeFull();
    }
    out.add(`\nusemtl ${library.nameOf(mesh.surface)}\ns ${normals ? 1 : 'off'}`);
    const [corners, size, statement] = [cornersOf(mesh), CORNERS[topology], STATEMENTS[topology]];
    for (let i = 0, end = corners.length - (corners.length % size); i < end; i++) {
      number(i % size === 0 ? statement : ' ', firstVertex + corners[i]);
      if (uvs) number('/', firstUv + corners[i]);
      if (normals) number(uvs ? '/' : '//', firstNormal + corners[i]);
      if (out.isFull) yield* out.takeFull();
    }
    firstVertex += count;
    firstUv += uvs ? count : 0;
    firstNormal += normals ? count : 0;
  }
  out.add('\n');
  yield* out.take();
}

export const writeObj: Writer = async (job) => {
  const name = baseName(job.target);
  const meshes = flatMeshes(job, 'OBJ');
  const library = new MaterialLibrary(sideStem(name), job.warn);
  let size = 0;
  for (const { surface, data } of meshes) {
    library.nameOf(surface);
    const vertices = data.positions.length / 3;
    size += vertices * (BYTES.position + (data.normals ? BYTES.normal : 0) + (data.uvs ? BYTES.uv : 0));
    size += (data.indices?.length ?? vertices) * BYTES.corner;
  }
  return [...(await library.files(job.options.signal)), { name, size, chunks: () => objChunks(meshes, library) }];
};
