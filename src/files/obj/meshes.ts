import type { GeometryData } from '../../geometry/geometry.ts';
import { triangulate } from '../../geometry/triangulate.ts';
import { srgbToLinear } from '../color.ts';
import { clamp } from '../model-data.ts';
import { recentre } from '../recentre.ts';
import { Slabs } from '../slabs.ts';
import type { ObjDocument, Part } from './document.ts';

/** A position seen with more pairs of texture coordinate and normal than this may be stored twice for the same pair. */
const MOST_VARIANTS_SEARCHED = 12;
/** A larger part lists its corners in an array of its own, which can then be its indices with no copy. */
const MOST_SHARED_CORNERS = 2 ** 20;

/** Makes indexed geometry of each part, with one vertex for each distinct corner. */
export class MeshBuilder {
  readonly #document: ObjDocument;
  /** For each position, its latest vertex in the part in hand, counted from 1. */
  readonly #latest: Int32Array;
  /** For each vertex: its position, texture coordinate and normal, and the previous vertex at that position. */
  readonly #vertices: Int32Array;
  readonly #sharedCorners: Uint32Array;
  readonly #colorScale: number;
  readonly #slabs = new Slabs();
  #exact = new Float64Array(0);
  #polygon = new Uint32Array(16);

  constructor(document: ObjDocument) {
    this.#document = document;
    const most = document.parts.reduce((size, part) => Math.max(size, part.corners), 0);
    this.#latest = new Int32Array(document.positions.count + 1);
    this.#vertices = new Int32Array(most * 4);
    this.#sharedCorners = new Uint32Array(Math.min(most, MOST_SHARED_CORNERS));
    const { values, count } = document.colors;
    this.#colorScale = values.subarray(0, count * 3).some((value) => value > 2) ? 1 / 255 : 1;
  }

  build(part: Part): GeometryData {
    const corners = part.corners > MOST_SHARED_CORNERS ? new Uint32Array(part.corners) : this.#sharedCorners;
    const count = this.#findVertices(part, corners);
    const { positions, uvs, normals } = this.#document;
    if (this.#exact.length < count * 3) this.#exact = new Float64Array(count * 3);
    const exact = this.#exact.subarray(0, count * 3);
    this.#gatherPositions(exact, positions.values);
    const geometry: GeometryData = { topology: part.topology, ...recentre(exact, this.#slabs) };
    if (this.#anyHas(1, count, uvs.count)) geometry.uvs = this.#gather(1, count, uvs.values, uvs.count, 2);
    if (part.topology === 'triangles') geometry.normals = this.#gather(2, count, normals.values, normals.count, 3);
    const colors = this.#colors(count, (vertex) => this.#vertices[vertex * 4] - 1);
    if (colors) geometry.colors = colors;
    if (part.topology !== 'points') geometry.indices = this.#indices(part, corners, exact);
    return geometry;
  }

  /** Every vertex as a point, for a file with no elements. */
  pointCloud(): GeometryData {
    const { positions, normals } = this.#document;
    const geometry: GeometryData = {
      topology: 'points',
      ...recentre(positions.values.subarray(0, positions.count * 3), this.#slabs),
    };
    const colors = this.#colors(positions.count, (vertex) => vertex);
    // A scan's colours already hold its lighting.
    if (colors) geometry.colors = colors;
    else if (normals.count === positions.count) geometry.normals = normals.values.slice(0, normals.count * 3);
    return geometry;
  }

  /** Writes the vertex of each corner, and returns how many vertices there are. */
  #findVertices(part: Part, corners: Uint32Array): number {
    const latest = this.#latest;
    const vertices = this.#vertices;
    let count = 0;
    let corner = 0;
    for (const { page, start, end } of part.runs) {
      for (let at = start; at < end; ) {
        for (let left = page[at++]; left > 0; left--, at += 3) {
          const position = page[at];
          const uv = page[at + 1];
          const normal = page[at + 2];
          let vertex = latest[position];
          let tries = MOST_VARIANTS_SEARCHED;
          while (vertex !== 0 && (vertices[vertex * 4 - 3] !== uv || vertices[vertex * 4 - 2] !== normal)) {
            vertex = --tries > 0 ? vertices[vertex * 4 - 1] : 0;
          }
          if (vertex === 0) {
            vertices[count * 4] = position;
            vertices[count * 4 + 1] = uv;
            vertices[count * 4 + 2] = normal;
            vertices[count * 4 + 3] = latest[position];
            vertex = latest[position] = ++count;
          }
          corners[corner++] = vertex - 1;
        }
      }
    }
    for (let vertex = 0; vertex < count; vertex++) latest[vertices[vertex * 4]] = 0;
    return count;
  }

  #gatherPositions(out: Float64Array, source: Float64Array): void {
    const vertices = this.#vertices;
    for (let vertex = 0; vertex * 3 < out.length; vertex++) {
      const from = vertices[vertex * 4] * 3 - 3;
      out[vertex * 3] = source[from];
      out[vertex * 3 + 1] = source[from + 1];
      out[vertex * 3 + 2] = source[from + 2];
    }
  }

  #anyHas(field: number, count: number, listed: number): boolean {
    for (let vertex = 0; vertex < count; vertex++) {
      const index = this.#vertices[vertex * 4 + field];
      if (index > 0 && index <= listed) return true;
    }
    return false;
  }

  #gather(field: number, count: number, source: Float32Array, listed: number, size: number): Float32Array {
    const vertices = this.#vertices;
    const out = this.#slabs.floats(count * size);
    for (let vertex = 0; vertex < count; vertex++) {
      const index = vertices[vertex * 4 + field];
      if (index === 0 || index > listed) continue;
      for (let axis = 0; axis < size; axis++) out[vertex * size + axis] = source[(index - 1) * size + axis];
    }
    return out;
  }

  /** White where a vertex has none; undefined if none has. */
  #colors(count: number, positionOf: (vertex: number) => number): Float32Array | undefined {
    const { values, count: listed } = this.#document.colors;
    let colors: Float32Array | undefined;
    for (let vertex = 0; vertex < count && listed > 0; vertex++) {
      const position = positionOf(vertex);
      if (position >= listed || Number.isNaN(values[position * 3])) continue;
      colors ??= this.#slabs.floats(count * 4).fill(1);
      for (let channel = 0; channel < 3; channel++) {
        colors[vertex * 4 + channel] = srgbToLinear(clamp(values[position * 3 + channel] * this.#colorScale || 0));
      }
    }
    return colors;
  }

  #indices(part: Part, corners: Uint32Array, positions: Float64Array): Uint16Array | Uint32Array {
    const isLines = part.topology === 'lines';
    const length = isLines ? (part.corners - part.elements) * 2 : (part.corners - part.elements * 2) * 3;
    const isList = length === part.corners;
    if (isList && corners !== this.#sharedCorners) return corners;
    const indices = this.#slabs.indices(length, positions.length / 3);
    if (isList) {
      indices.set(corners.subarray(0, length));
      return indices;
    }
    let corner = 0;
    let write = 0;
    for (const { page, start, end } of part.runs) {
      for (let at = start; at < end; ) {
        const count = page[at++];
        if (count < 0) continue;
        if (isLines) {
          for (let i = 1; i < count; i++) {
            indices[write++] = corners[corner + i - 1];
            indices[write++] = corners[corner + i];
          }
        } else if (count === 3) {
          for (let i = 0; i < 3; i++) indices[write++] = corners[corner + i];
        } else {
          if (this.#polygon.length < count) this.#polygon = new Uint32Array(count * 2);
          for (let i = 0; i < count; i++) this.#polygon[i] = corners[corner + i];
          write = triangulate(positions, this.#polygon, count, indices, write);
        }
        corner += count;
        at += count * 3;
      }
    }
    return indices;
  }
}
