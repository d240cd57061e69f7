import { clamp } from '../../files/model-data.ts';
import { remember } from '../../files/remember.ts';
import type { GeometryData } from '../../geometry/geometry.ts';
import { faceNormal } from '../meshes/flat.ts';
import { Names } from '../meshes/names.ts';
import type { OutputFile } from '../output.ts';
import { MOST_PLACES, TextChunks } from '../text.ts';
import { srgbOf } from './colors.ts';
import { escaped } from './xml.ts';

const OPERATIONS = { triangles: 'triangle_list', lines: 'line_list', points: 'point_list' };
/** Roughly, for showing progress. */
const BYTES = { vertex: 70, normal: 48, uv: 36, color: 50, corner: 14 };

interface MeshEntry {
  /** As a scene refers to it: without `.xml`. */
  reference: string;
  material: string;
  /** A mesh that is only collided with needs no normals. */
  isDrawn: boolean;
}

/** OGRE reads no faces for lines and points, and lights nothing that has no normals, so those get a vertex a corner. */
const isUnrolled = ({ topology, normals }: GeometryData, { isDrawn }: MeshEntry): boolean =>
  topology !== 'triangles' || (isDrawn && !normals);

function* meshChunks(data: GeometryData, entry: MeshEntry): Iterable<Uint8Array> {
  const { topology, positions, origin, normals, colors, indices, uvs1 } = data;
  const out = new TextChunks();
  const corners = indices?.length ?? positions.length / 3;
  const unrolls = isUnrolled(data, entry);
  const count = unrolls ? corners : positions.length / 3;
  const vertexAt = (corner: number): number => (indices ? indices[corner] : corner);
  const sets = [data.uvs ?? uvs1, uvs1].filter((set) => set !== undefined);
  const hasNormals = normals !== undefined || (topology === 'triangles' && entry.isDrawn);
  const reach = positions.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const places = clamp(8 - Math.floor(Math.log10(reach || 1)), 0, MOST_PLACES);
  const number = (before: string, value: number, decimals = 0): void => {
    out.add(before);
    out.addNumber(value, decimals);
  };
  out.add(`<mesh>\n<submeshes>\n<submesh material="${escaped(entry.material)}" usesharedvertices="false"`);
  out.add(` use32bitindexes="${count > 65_535}" operationtype="${OPERATIONS[topology]}">\n`);
  const faces = topology === 'triangles' ? Math.floor(corners / 3) : 0;
  if (faces > 0) out.add(`<faces count="${faces}">\n`);
  for (let i = 0; i < faces * 3; i++) {
    number(['<face v1="', '" v2="', '" v3="'][i % 3], unrolls ? i : vertexAt(i));
    if (i % 3 === 2) out.add('"/>\n');
    if (out.isFull) yield* out.takeFull();
  }
  if (faces > 0) out.add('</faces>\n');
  out.add(`<geometry vertexcount="${count}">\n<vertexbuffer positions="true" normals="${hasNormals}"`);
  out.add(` colours_diffuse="${colors !== undefined}" texture_coords="${sets.length}">\n`);
  const normal = new Float64Array(3);
  for (let i = 0; i < count; i++) {
    const vertex = unrolls ? vertexAt(i) : i;
    out.add('<vertex>');
    for (let axis = 0; axis < 3; axis++)
      number(['<position x="', '" y="', '" z="'][axis], origin[axis] + positions[vertex * 3 + axis], places);
    if (hasNormals && !normals && i % 3 === 0)
      faceNormal(positions, vertex * 3, vertexAt(i + 1) * 3, vertexAt(i + 2) * 3, normal);
    for (let axis = 0; hasNormals && axis < 3; axis++)
      number(['"/><normal x="', '" y="', '" z="'][axis], normals ? normals[vertex * 3 + axis] : normal[axis], 6);
    if (colors) {
      const [r, g, b, alpha] = colors.subarray(vertex * 4, vertex * 4 + 4);
      for (const [at, value] of [...srgbOf([r, g, b]), alpha].entries())
        number(at === 0 ? '"/><colour_diffuse value="' : ' ', clamp(value), 5);
    }
    for (const set of sets) {
      number('"/><texcoord u="', set[vertex * 2], 7);
      number('" v="', set[vertex * 2 + 1], 7);
    }
    out.add('"/></vertex>\n');
    if (out.isFull) yield* out.takeFull();
  }
  out.add('</vertexbuffer>\n</geometry>\n</submesh>\n</submeshes>\n</mesh>\n');
  yield* out.take();
}

/** A file for each geometry, in one folder. */
export class MeshFiles {
  readonly #folder: string;
  readonly #names = new Names();
  readonly #entries = new Map<GeometryData, MeshEntry>();

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** `material` is given if it is drawn. The file has the first that it is given. */
  add(data: GeometryData, name: string, material?: string): Readonly<MeshEntry> {
    const entry = remember(this.#entries, data, () => ({
      reference: `${this.#folder}/${this.#names.take(name, 'mesh')}.mesh`,
      material: 'BaseWhite',
      isDrawn: false,
    }));
    if (material !== undefined && !entry.isDrawn) Object.assign(entry, { material, isDrawn: true });
    return entry;
  }

  files(): OutputFile[] {
    return [...this.#entries].map(([data, entry]) => {
      const corners = data.indices?.length ?? data.positions.length / 3;
      const each =
        BYTES.vertex + (entry.isDrawn ? BYTES.normal : 0) + (data.uvs ? BYTES.uv : 0) + (data.colors ? BYTES.color : 0);
      const size = (isUnrolled(data, entry) ? corners : data.positions.length / 3) * each + corners * BYTES.corner;
      return { name: `${entry.reference}.xml`, size, chunks: () => meshChunks(data, entry) };
    });
  }
}
