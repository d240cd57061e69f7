import { gathered } from '../../geometry/gather.ts';
import { ATTRIBUTE_SIZES } from '../../geometry/geometry.ts';
import { weld } from '../../geometry/weld.ts';
import type { IndexedMesh, MeshData } from './protocol.ts';
import { cross } from './triangles.ts';

/** Values nearer than this are one. Tangents follow from the rest, so only their sign counts. */
const TOLERANCES = { normals: 2e-3, tangents: 1.9, uvs: 1e-5, uvs1: 1e-5, colors: 2e-3, motion: 1e-6 };
export const SIZES = { ...ATTRIBUTE_SIZES, motion: 3, sources: 1 };
/** Bounds the search where thousands of different vertices meet, as at the tip of a cone. */
const MOST_TWINS_TRIED = 16;
/** The simplifier's mark for a vertex whose seam must stay. */
const PROTECT = 2;

/** A mesh as the simplifier needs it. */
export interface Joined {
  mesh: IndexedMesh;
  /** For each vertex, the first at the same place. */
  places: Uint32Array;
  /** Marks the vertices on the seams of textures. */
  seams: Uint8Array;
  /** Its normals were those of its faces. They are left out, to be made again for the new faces. */
  faceted: boolean;
}

/** Joins equal vertices and drops triangles with no area. Overwrites the positions. */
export function join(data: MeshData): Joined {
  const { positions } = data;
  const count = positions.length / 3;
  const corners = data.indices ? Uint32Array.from(data.indices) : new Uint32Array(count).map((_, vertex) => vertex);
  const places = weld(positions);
  for (let i = 0; i < positions.length; i++) positions[i] = positions[places[Math.floor(i / 3)] * 3 + (i % 3)];
  const faceted = hasFaceNormals(data, corners);
  const sources = data.motion && new Uint32Array(count).map((_, vertex) => vertex);
  const mesh = { ...data, sources, normals: faceted ? undefined : data.normals };

  const compared = (Object.keys(TOLERANCES) as (keyof typeof TOLERANCES)[]).filter((name) => mesh[name]);
  const textures = compared.filter((name) => name.startsWith('uvs'));
  const agree = (names: typeof compared, a: number, b: number): boolean => {
    for (const name of names) {
      const values = mesh[name] as Float32Array;
      const size = SIZES[name];
      const tolerance = TOLERANCES[name];
      for (let i = 0; i < size; i++)
        if (Math.abs(values[a * size + i] - values[b * size + i]) > tolerance) return false;
    }
    return true;
  };
  const kept = new Int32Array(count).fill(-1);
  const lastAtPlace = new Int32Array(count).fill(-1);
  const previous = new Int32Array(count);
  const onSeam = new Uint8Array(count);
  const keep = (vertex: number): number => {
    const place = places[vertex];
    for (
      let twin = lastAtPlace[place], tried = 0;
      twin >= 0 && tried < MOST_TWINS_TRIED;
      twin = previous[twin], tried++
    ) {
      if (agree(compared, vertex, twin)) return twin;
      if (!agree(textures, vertex, twin)) onSeam[place] = PROTECT;
    }
    previous[vertex] = lastAtPlace[place];
    lastAtPlace[place] = vertex;
    return vertex;
  };
  const normal = new Float64Array(3);
  let length = 0;
  for (let at = 0; at + 2 < corners.length; at += 3) {
    if (!(cross(positions, corners, at, normal) > 0)) continue;
    for (let corner = at; corner < at + 3; corner++) {
      const vertex = corners[corner];
      if (kept[vertex] < 0) kept[vertex] = keep(vertex);
      corners[length++] = kept[vertex];
    }
  }
  const { indices, used } = renumber(corners.subarray(0, length), count);
  const joined = { ...gather(mesh, used), indices };
  const firsts = new Int32Array(count).fill(-1);
  for (let vertex = used.length - 1; vertex >= 0; vertex--) firsts[places[used[vertex]]] = vertex;
  return {
    mesh: joined,
    places: used.map((vertex) => firsts[places[vertex]]),
    seams: Uint8Array.from(used, (vertex) => onSeam[places[vertex]]),
    faceted,
  };
}

/** The triangles with just the vertices that they use. */
export function extract({ mesh, faceted }: Joined, triangles: Uint32Array): MeshData {
  const { indices, used } = faceted
    ? { indices: triangles.map((_, corner) => corner), used: triangles }
    : renumber(triangles, mesh.positions.length / 3);
  const data = gather(mesh, used);
  if (faceted) {
    data.normals = new Float32Array(triangles.length * 3);
    const normal = new Float64Array(3);
    for (let at = 0; at < triangles.length; at += 3) {
      const length = cross(mesh.positions, triangles, at, normal) || 1;
      for (let i = 0; i < 9; i++) data.normals[at * 3 + i] = normal[i % 3] / length;
    }
  }
  return { ...data, indices: used.length < 65535 ? new Uint16Array(indices) : indices };
}

function hasFaceNormals({ positions, normals }: MeshData, corners: Uint32Array): boolean {
  if (!normals) return false;
  const face = new Float64Array(3);
  for (let at = 0; at + 2 < corners.length; at += 3) {
    const length = cross(positions, corners, at, face);
    if (length === 0) continue;
    for (let i = 0; i < 9; i++) {
      const value = normals[corners[at + Math.floor(i / 3)] * 3 + (i % 3)];
      const first = normals[corners[at] * 3 + (i % 3)];
      if (Math.abs(value - first) > 1e-4 || Math.abs(value - face[i % 3] / length) > 0.1) return false;
    }
  }
  return true;
}

/** Numbers the vertices in the order of their first use. */
function renumber(corners: Uint32Array, vertexCount: number): { indices: Uint32Array; used: Uint32Array } {
  const numbers = new Int32Array(vertexCount).fill(-1);
  const used = new Uint32Array(Math.min(vertexCount, corners.length));
  let count = 0;
  const indices = corners.map((vertex) => {
    if (numbers[vertex] < 0) {
      used[count] = vertex;
      numbers[vertex] = count++;
    }
    return numbers[vertex];
  });
  return { indices, used: used.subarray(0, count) };
}

function gather(mesh: MeshData, vertices: Uint32Array): Omit<MeshData, 'indices'> {
  const arrays = Object.entries(SIZES).flatMap(([name, size]) => {
    const values = mesh[name as keyof typeof SIZES];
    return values ? [[name, gathered(values, size, vertices)]] : [];
  });
  return Object.fromEntries(arrays);
}
