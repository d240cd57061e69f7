import { Matrix3, type Matrix4, Vector3 } from 'three';
import { CORNERS, type GeometryData, type MorphTarget } from '../../geometry/geometry.ts';
import { writeUnit } from '../../geometry/normals.ts';
import { triangulate } from '../../geometry/triangulate.ts';
import { srgbToLinear } from '../color.ts';
import type { Faults } from '../faults.ts';
import { LARGEST_COORDINATE } from '../limits.ts';
import { clamp } from '../model-data.ts';
import { recentre } from '../recentre.ts';
import { remember } from '../remember.ts';
import { Slabs } from '../slabs.ts';
import { completeNormals, NormalChanges } from './normals.ts';
import { type CornerValues, offsetOf, type Soup } from './soup.ts';
import { VertexFinder } from './vertices.ts';

export interface SoupPart {
  /** From `Soup.parts`; 0 if it has none. */
  part: number;
  geometry: GeometryData;
}

/** A geometry, with the corner that each of its vertices came from. */
interface Built extends SoupPart {
  sources: Uint32Array;
}

/** Turns the soups of one file into indexed geometry. It checks them, and counts them against the file's limits. */
export class SoupBuilder {
  readonly #faults: Faults;
  readonly #creaseAngle: number | undefined;
  readonly #slabs = new Slabs();
  readonly #totals = { vertices: 0, corners: 0, decodedBytes: 0 };

  constructor(faults: Faults, creaseAngle?: number) {
    this.#faults = faults;
    this.#creaseAngle = creaseAngle;
  }

  /** In the order of the parts' numbers. `place` is for errors. */
  build(given: Soup, place: string): SoupPart[] {
    this.#check(given, place);
    const isSurface = (given.topology ?? 'triangles') === 'triangles';
    const soup = { ...given, normals: isSurface ? completeNormals(given, this.#creaseAngle) : given.normals };
    const attributes = [soup.normals, soup.uvs, soup.uvs1, soup.colors].filter((values) => values !== undefined);
    const finder = new VertexFinder(soup.positions.length / 3, soup.corners, attributes);
    const built = polygonsByPart(soup).map(([part, polygons]) => this.#part(soup, part, polygons, finder, place));
    if (soup.morphs?.length) this.#addMorphs(soup, built, place);
    return built.map(({ part, geometry }) => ({ part, geometry }));
  }

  count(limit: 'vertices' | 'corners' | 'decodedBytes', amount: number, place: string): void {
    this.#totals[limit] += amount;
    this.#faults.limit(limit, this.#totals[limit], place);
  }

  #check({ positions, corners, starts }: Soup, place: string): void {
    const count = positions.length / 3;
    if (!Number.isInteger(count))
      throw this.#faults.malformed(place, `${positions.length} coordinates are not in threes`);
    this.count('vertices', count, place);
    this.count('corners', corners.length, place);
    this.#checkCoordinates(positions, place);
    for (let i = 0; i < corners.length; i++) {
      if (corners[i] >= count)
        throw this.#faults.malformed(place, `a face uses vertex ${corners[i]}, but there are ${count}`);
    }
    let most = 0;
    for (let i = 1; i < starts.length; i++) most = Math.max(most, starts[i] - starts[i - 1]);
    this.#faults.limit('polygonCorners', most, place);
  }

  #checkCoordinates(values: Soup['positions'], place: string): void {
    for (let i = 0; i < values.length; i++) {
      if (!(Math.abs(values[i]) <= LARGEST_COORDINATE))
        throw this.#faults.malformed(place, `vertex ${Math.floor(i / 3)} has the coordinate ${values[i]}`);
    }
  }

  #part(soup: Soup, part: number, polygons: Uint32Array, finder: VertexFinder, place: string): Built {
    const { topology = 'triangles', starts, corners, transform } = soup;
    let cornerCount = 0;
    for (const polygon of polygons) cornerCount += starts[polygon + 1] - starts[polygon];
    const vertices = new Uint32Array(cornerCount);
    let at = 0;
    finder.clear();
    for (const polygon of polygons) {
      for (let corner = starts[polygon]; corner < starts[polygon + 1]; corner++)
        vertices[at++] = finder.vertexOf(corner);
    }
    const sources = finder.firstCorners.slice(0, finder.count);
    const exact = new Float64Array(sources.length * 3);
    gather(exact, 3, { values: soup.positions, stride: 3, indices: corners }, sources);
    if (transform) this.#checkCoordinates(transformed(exact, transform), place);
    const geometry: GeometryData = { topology, ...recentre(exact, this.#slabs), ...this.#attributes(soup, sources) };
    if (topology !== 'points') geometry.indices = this.#indices(soup, polygons, vertices, exact);
    return { part, geometry, sources };
  }

  #attributes(soup: Soup, sources: Uint32Array): Partial<GeometryData> {
    const data: Partial<GeometryData> = {};
    const floats = (size: number, from: CornerValues, fallback = 0) =>
      gather(this.#slabs.floats(sources.length * size).fill(fallback), size, from, sources);
    if (soup.normals) {
      const normals = transformed(floats(3, soup.normals), normalMatrixOf(soup));
      for (let i = 0; i < sources.length; i++) {
        if (!writeUnit(normals, i, normals[i * 3], normals[i * 3 + 1], normals[i * 3 + 2]))
          normals.set([0, 1, 0], i * 3);
      }
      data.normals = normals;
    }
    for (const key of ['uvs', 'uvs1'] as const) {
      const uvs = soup[key] && floats(2, soup[key]);
      if (!uvs) continue;
      for (let i = 1; i < uvs.length; i += 2) uvs[i] = 1 - uvs[i];
      data[key] = uvs;
    }
    if (soup.colors) {
      const colors = floats(4, soup.colors, 1);
      for (let i = 0; i < colors.length; i++) colors[i] = i % 4 < 3 ? srgbToLinear(clamp(colors[i])) : clamp(colors[i]);
      data.colors = colors;
    }
    if (soup.influences) {
      const byPosition = (values: ArrayLike<number>) => ({ values, stride: 4, indices: soup.corners });
      const joints = this.#slabs.take<Uint16Array>(Uint16Array, sources.length * 4);
      data.joints = gather(joints, 4, byPosition(soup.influences.joints), sources);
      data.weights = floats(4, byPosition(soup.influences.weights));
    }
    return data;
  }

  #indices(soup: Soup, polygons: Uint32Array, vertices: Uint32Array, exact: Float64Array): Uint16Array | Uint32Array {
    const { starts, topology, transform } = soup;
    const isLines = topology === 'lines';
    const length = isLines ? (vertices.length - polygons.length) * 2 : (vertices.length - polygons.length * 2) * 3;
    const indices = this.#slabs.indices(length, exact.length / 3);
    let ring = new Uint32Array(16);
    let read = 0;
    let write = 0;
    for (const polygon of polygons) {
      const count = starts[polygon + 1] - starts[polygon];
      if (isLines) {
        for (let i = 1; i < count; i++) {
          indices[write++] = vertices[read + i - 1];
          indices[write++] = vertices[read + i];
        }
      } else if (count === 3) {
        for (let i = 0; i < 3; i++) indices[write++] = vertices[read + i];
      } else {
        if (ring.length < count) ring = new Uint32Array(count * 2);
        for (let i = 0; i < count; i++) ring[i] = vertices[read + i];
        write = triangulate(exact, ring, count, indices, write);
      }
      read += count;
    }
    const isMirrored = !isLines && transform !== undefined && transform.determinant() < 0;
    for (let i = 0; isMirrored && i < length; i += 3) {
      const second = indices[i + 1];
      indices[i + 1] = indices[i + 2];
      indices[i + 2] = second;
    }
    return indices;
  }

  #addMorphs(soup: Soup, built: Built[], place: string): void {
    const { morphs = [], normals, corners, transform } = soup;
    // Each morph visits every position and corner, so those count too.
    const visited = Math.max(corners.length / 6, soup.positions.length / 3);
    const vertexCount = built.reduce((sum, { sources }) => sum + sources.length, 0);
    this.count('decodedBytes', morphs.length * Math.max(vertexCount, visited) * 24, place);
    const changes = normals && new NormalChanges(soup, normals);
    const linear = transform && new Matrix3().setFromMatrix4(transform);
    const turn = normalMatrixOf(soup);
    const offsets = new Float64Array(soup.positions.length);
    const targets = built.map((): MorphTarget[] => []);
    for (const { name, fill } of morphs) {
      fill(offsets.fill(0));
      this.#checkCoordinates(offsets, place);
      const moves = { values: offsets, stride: 3, indices: corners };
      const turns = changes && { values: changes.under(offsets), stride: 3, indices: changes.ofCorner };
      for (const [index, { sources }] of built.entries()) {
        const vectors = (from: CornerValues, matrix?: Matrix3) =>
          transformed(gather(this.#slabs.floats(sources.length * 3), 3, from, sources), matrix);
        targets[index].push({ name, positions: vectors(moves, linear), normals: turns ? vectors(turns, turn) : null });
      }
    }
    for (const [index, { geometry }] of built.entries()) geometry.morphs = targets[index];
  }
}

const NO_POLYGONS = new Uint32Array(0);

/** A counting sort of the polygons that have enough corners. */
function polygonsByPart({ topology = 'triangles', starts, parts }: Soup): [part: number, polygons: Uint32Array][] {
  const least = CORNERS[topology];
  const lists = new Map<number, { count: number; polygons: Uint32Array }>();
  const unfilled = (): { count: number; polygons: Uint32Array } => ({ count: 0, polygons: NO_POLYGONS });
  for (const filling of [false, true]) {
    let part = Number.NaN;
    let list = unfilled();
    for (let polygon = 0; polygon + 1 < starts.length; polygon++) {
      if (starts[polygon + 1] - starts[polygon] < least) continue;
      if (part !== (parts?.[polygon] || 0)) {
        part = parts?.[polygon] || 0;
        list = remember(lists, part, unfilled);
      }
      if (filling) list.polygons[list.count] = polygon;
      list.count++;
    }
    for (const each of filling ? [] : lists.values()) {
      each.polygons = new Uint32Array(each.count);
      each.count = 0;
    }
  }
  return [...lists].sort(([a], [b]) => a - b).map(([part, { polygons }]) => [part, polygons]);
}

/** Copies each source corner's value, and leaves `out` as it is where there is none or it is not a usable number. */
function gather<T extends Float32Array | Float64Array | Uint16Array>(
  out: T,
  size: number,
  from: CornerValues,
  sources: Uint32Array,
): T {
  const { values } = from;
  const width = Math.min(size, from.stride);
  for (let vertex = 0; vertex < sources.length; vertex++) {
    const at = offsetOf(from, sources[vertex]);
    for (let i = 0; at >= 0 && i < width; i++) {
      if (Math.abs(values[at + i]) <= LARGEST_COORDINATE) out[vertex * size + i] = values[at + i];
    }
  }
  return out;
}

/** Scaled so that it keeps the lengths of normals, roughly, which their changes under a morph depend on. */
function normalMatrixOf({ transform }: Soup): Matrix3 | undefined {
  return (
    transform && new Matrix3().getNormalMatrix(transform).multiplyScalar(Math.cbrt(Math.abs(transform.determinant())))
  );
}

function transformed<T extends Float32Array | Float64Array>(vectors: T, matrix: Matrix3 | Matrix4 | undefined): T {
  const vector = new Vector3();
  for (let i = 0; matrix && i < vectors.length; i += 3) {
    vector.fromArray(vectors, i);
    if (matrix instanceof Matrix3) vector.applyMatrix3(matrix);
    else vector.applyMatrix4(matrix);
    vector.toArray(vectors, i);
  }
  return vectors;
}
