// The .mesh.xml format. Its vertices and faces are taken as they are parsed, so they never become a tree.
import type { Topology } from '../../geometry/geometry.ts';
import { CORNERS } from '../../geometry/geometry.ts';
import { type Faults, quote } from '../faults.ts';
import { remember } from '../remember.ts';
import { evenStarts, type Soup } from '../soup/soup.ts';
import { type Element, Xml } from '../xml.ts';
import { Attributes, flagIn, numberIn } from './document.ts';

export interface MeshFile {
  /** Their `parts` are the numbers of submeshes. */
  soups: Soup[];
  /** Of each submesh. */
  materials: string[];
  /** What it has that is not read. */
  unread: string[];
  hasLevels: boolean;
}

class Vertices {
  readonly positions: number[] = [];
  readonly normals: number[] = [];
  readonly colors: number[] = [];
  readonly uvs: [number[], number[]] = [[], []];
  /** Sets of texture coordinates are counted through all the buffers. */
  firstSet = 0;
  nextSet = 0;
  sets = 0;
  index = -1;

  startBuffer(): void {
    this.firstSet = this.sets;
    this.index = -1;
  }

  take({ name, attributes }: Element): void {
    const { index } = this;
    if (name === 'position' || name === 'normal') {
      const list = name === 'position' ? this.positions : this.normals;
      list[index * 3] = numberIn(attributes.x);
      list[index * 3 + 1] = numberIn(attributes.y);
      list[index * 3 + 2] = numberIn(attributes.z);
    } else if (name === 'texcoord') {
      const list = this.uvs[this.nextSet++] as number[] | undefined;
      this.sets = Math.max(this.sets, this.nextSet);
      if (!list) return;
      list[index * 2] = numberIn(attributes.u);
      list[index * 2 + 1] = 1 - numberIn(attributes.v ?? '0');
    } else if (name === 'colour_diffuse') {
      const channels = (attributes.value ?? '').trim().split(/\s+/);
      for (let i = 0; i < 4; i++) this.colors[index * 4 + i] = numberIn(channels[i] ?? '1');
    }
  }
}

const OPERATIONS: ReadonlyMap<string, Topology> = new Map([
  ['triangle_list', 'triangles'],
  ['triangle_strip', 'triangles'],
  ['triangle_fan', 'triangles'],
  ['line_list', 'lines'],
  ['line_strip', 'lines'],
  ['point_list', 'points'],
]);

function unrolled(operation: string, indices: readonly number[]): readonly number[] {
  if (operation.endsWith('_list')) return indices;
  const corners: number[] = [];
  for (let i = 1; i < indices.length; i++) {
    if (operation === 'line_strip') corners.push(indices[i - 1], indices[i]);
    if (operation === 'line_strip' || i < 2) continue;
    const isOdd = i % 2 === 1;
    const [a, b] =
      operation === 'triangle_fan'
        ? [indices[0], indices[i - 1]]
        : [indices[i - (isOdd ? 1 : 2)], indices[i - (isOdd ? 2 : 1)]];
    // Strips are stitched together with triangles of no area.
    if (a !== b && a !== indices[i] && b !== indices[i]) corners.push(a, b, indices[i]);
  }
  return corners;
}

function soupOf(
  vertices: Vertices,
  topology: Topology,
  lists: readonly [part: number, corners: readonly number[]][],
): Soup {
  const size = CORNERS[topology];
  const count = lists.reduce((sum, [, list]) => sum + Math.floor(list.length / size), 0);
  const [corners, parts] = [new Uint32Array(count * size), new Uint32Array(count)];
  let face = 0;
  for (const [part, list] of lists) {
    const faces = Math.floor(list.length / size);
    corners.set(list.slice(0, faces * size), face * size);
    parts.fill(part, face, face + faces);
    face += faces;
  }
  const values = (list: number[], stride: number) =>
    list.length > 0 ? { values: list, stride, indices: corners } : undefined;
  return {
    topology,
    positions: Float64Array.from(vertices.positions),
    corners,
    starts: evenStarts(count, size),
    parts,
    normals: values(vertices.normals, 3),
    uvs: values(vertices.uvs[0], 2),
    uvs1: values(vertices.uvs[1], 2),
    colors: values(vertices.colors, 4),
  };
}

export function parseMesh(bytes: Uint8Array, faults: Faults): MeshFile {
  const geometries = new Map<Element | undefined, Vertices>();
  const faces = new Map<Element | undefined, number[]>();
  let vertices = new Vertices();
  const take = (element: Element, parent: Element, xml: Xml): boolean => {
    const { name, attributes } = element;
    if (parent.name === 'vertex') {
      vertices.take(element);
      if (name === 'position' && !Number.isFinite(vertices.positions.slice(-3).reduce((a, b) => a + b)))
        throw new Attributes(faults, xml).fault(element, 'needs a finite number for each of x, y and z');
    } else if (name === 'vertex') {
      faults.limit('vertices', ++vertices.index);
      vertices.nextSet = vertices.firstSet;
    } else if (name === 'vertexbuffer') {
      vertices = remember(geometries, parent, () => new Vertices());
      vertices.startBuffer();
    } else if (name === 'face' && parent.name === 'faces') {
      const list = remember(faces, parent, (): number[] => []);
      for (const text of [attributes.v1, attributes.v2, attributes.v3]) {
        if (text === undefined) continue;
        const index = numberIn(text);
        if (index >>> 0 !== index) throw new Attributes(faults, xml).fault(element, `names the vertex ${quote(text)}`);
        list.push(index);
      }
    } else return ['face', 'vertexboneassignment', 'poseoffset'].includes(name) || parent.name === 'keyframe';
    return true;
  };
  const xml = new Xml(bytes, faults, { name: 'an OGRE mesh', root: 'mesh', take });
  const { root } = xml;
  const read = new Attributes(faults, xml);
  const submeshes = root.child('submeshes')?.all('submesh') ?? [];
  const shared = geometries.get(root.child('sharedgeometry'));
  const groups = new Map<Vertices, Map<Topology, [number, readonly number[]][]>>();
  let spent = 0;
  for (const [part, submesh] of submeshes.entries()) {
    const { usesharedvertices, operationtype: operation = 'triangle_list' } = submesh.attributes;
    const own = geometries.get(submesh.child('geometry'));
    const used = flagIn(usesharedvertices) ? (shared ?? own) : (own ?? shared);
    const topology = OPERATIONS.get(operation);
    if (!topology) throw read.fault(submesh, `has the operation type ${quote(operation)}, which is not supported`);
    const listed = faces.get(submesh.child('faces'));
    const count = (used?.positions.length ?? 0) / 3;
    const stray = listed?.find((index) => index >= count);
    if (stray !== undefined) throw read.fault(submesh, `has a face with vertex ${stray}, but there are ${count}`);
    if (topology === 'triangles' && operation.endsWith('_list') && (listed?.length ?? 0) % 3 !== 0)
      throw read.fault(submesh, 'has a face that lacks v1, v2 or v3');
    // With no faces, vertices are drawn in order. An empty submesh of a shared buffer draws nothing.
    if (!used || (!listed && used === shared && topology === 'triangles' && submeshes.length > 1)) continue;
    spent += listed?.length ?? count;
    faults.limit('corners', spent);
    const corners = unrolled(operation, listed ?? Array.from({ length: count }, (_, index) => index));
    const byTopology = remember(groups, used, () => new Map<Topology, [number, readonly number[]][]>());
    remember(byTopology, topology, () => []).push([part, corners]);
  }
  const extras = { skeletonlink: 'skeleton', poses: 'poses', animations: 'animations' };
  return {
    soups: [...groups].flatMap(([used, lists]) => [...lists].map(([topology, list]) => soupOf(used, topology, list))),
    materials: submeshes.map(({ attributes }) => attributes.material ?? ''),
    unread: Object.entries(extras).flatMap(([name, what]) => (root.child(name) ? what : [])),
    hasLevels: (root.child('levelofdetail')?.children.length ?? 0) > 0,
  };
}
