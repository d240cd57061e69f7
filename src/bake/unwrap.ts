// Gives a geometry second texture coordinates. three's `unwrapUVs` cuts the charts, which are then fitted to whole texels.
import { BufferAttribute, BufferGeometry, Mesh, type Vector3 } from 'three';
import { unwrapUVs } from 'three/addons/utils/unwrapUVs.js';
import { gathered } from '../geometry/gather.ts';
import { ATTRIBUTE_SIZES, Geometry, type GeometryData } from '../geometry/geometry.ts';
import { cornersOf } from './placed.ts';
import { packShelves, type Rectangle } from './shelves.ts';

export interface Chart extends Rectangle {
  readonly triangles: readonly number[];
}

/** A rectangle of texels, of which each copy of the geometry gets one. */
export interface Layout {
  /** Its `uvs1` span the rectangle. */
  readonly geometry: Geometry;
  readonly width: number;
  readonly height: number;
  /** Null where each vertex has a texel. */
  readonly charts: readonly Chart[] | null;
}

const MOST_TRIANGLES = 100_000;
/** With more charts than this, they must average a texel each. */
const MANY_CHARTS = 1000;
/** A chart's outline runs just inside the middles of its outermost texels, so filtering never leaves it: no gutter is needed. */
const INSET = 0.51;

function withVertices({ values }: Geometry, sources: ArrayLike<number>, changes: Partial<GeometryData>): Geometry {
  const arrays = Object.entries({ ...ATTRIBUTE_SIZES, joints: 4, weights: 4 }).flatMap(([name, size]) => {
    const array = values[name as 'positions'];
    return array ? [[name, gathered(array, size, sources)]] : [];
  });
  const morphs = (values.morphs ?? []).map(({ name, positions, normals }) => ({
    name,
    positions: gathered(positions, 3, sources),
    normals: normals ? gathered(normals, 3, sources) : null,
  }));
  return new Geometry({ ...values, ...Object.fromEntries(arrays), morphs, ...changes });
}

export function vertexLayout(geometry: Geometry): Layout {
  const width = Math.ceil(Math.sqrt(geometry.vertexCount));
  const height = Math.ceil(geometry.vertexCount / width);
  const uvs1 = new Float32Array(geometry.vertexCount * 2).map((_, at) =>
    at % 2 === 0 ? (((at >> 1) % width) + 0.5) / width : (Math.floor((at >> 1) / width) + 0.5) / height,
  );
  return { geometry: new Geometry({ ...geometry.values, uvs1 }), width, height, charts: null };
}

/** Turns a chart's points to lie along whichever edge of its largest triangle gives the least box, and moves that to zero. */
function straighten(uvs: Float32Array, corners: readonly number[], vertices: readonly number[]): [number, number] {
  const step = (from: number, to: number, axis: number): number =>
    uvs[corners[to] * 2 + axis] - uvs[corners[from] * 2 + axis];
  const areaAt = (at: number): number =>
    Math.abs(step(at, at + 1, 0) * step(at, at + 2, 1) - step(at, at + 1, 1) * step(at, at + 2, 0));
  let largest = 0;
  for (let at = 3; at < corners.length; at += 3) if (areaAt(at) > areaAt(largest)) largest = at;
  const angles = [0, 1, 2].map((i) => [1, 0].map((axis) => step(largest + i, largest + ((i + 1) % 3), axis)));
  const [best] = [...angles.map(([y, x]) => Math.atan2(y, x)), 0]
    .map((angle) => {
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const xs = vertices.map((vertex) => uvs[vertex * 2] * cos + uvs[vertex * 2 + 1] * sin);
      const ys = vertices.map((vertex) => uvs[vertex * 2 + 1] * cos - uvs[vertex * 2] * sin);
      const [x, y] = [xs, ys].map((all) => {
        const low = Math.min(...all);
        return { along: all.map((value) => value - low), size: Math.max(...all) - low };
      });
      return x.size >= y.size ? { x, y } : { x: y, y: x };
    })
    .sort((a, b) => a.x.size * a.y.size - b.x.size * b.y.size);
  for (const [at, vertex] of vertices.entries()) uvs.set([best.x.along[at], best.y.along[at]], vertex * 2);
  return [best.x.size, best.y.size];
}

/** `scale` takes its coordinates to texels. A string says why it cannot be done. */
export function unwrap(geometry: Geometry, scale: Vector3): Layout | string {
  if (geometry.triangleCount > MOST_TRIANGLES) return `it has over ${MOST_TRIANGLES.toLocaleString('en')} triangles`;
  const source = new BufferGeometry().setAttribute('position', new BufferAttribute(geometry.values.positions, 3));
  const mesh = new Mesh(source.setIndex(new BufferAttribute(cornersOf(geometry), 1)));
  mesh.scale.copy(scale);
  const result = unwrapUVs(mesh, { resolution: 16384, padding: 0 });
  if (!result || result.charts.length === 0) return 'its triangles have no area';
  const [{ sourceVertices, faceCharts }] = result.meshes;
  const indices = (mesh.geometry.index as BufferAttribute).array as Uint16Array | Uint32Array;
  const toTexels = result.resolution / result.texelsPerUnit;
  const uvs1 = Float32Array.from(mesh.geometry.attributes.uv1.array, (share) => share * toTexels);
  const groups = result.charts.map((): number[] => []);
  for (const [triangle, chart] of faceCharts.entries()) groups[chart]?.push(triangle);

  const charts = groups.map((triangles) => {
    const corners = triangles.flatMap((triangle) => [...indices.subarray(triangle * 3, triangle * 3 + 3)]);
    const vertices = [...new Set(corners)];
    const size = straighten(uvs1, corners, vertices);
    const [width, height] = size.map((side) => Math.max(1, Math.round(side)) + 1);
    return { x: 0, y: 0, width, height, triangles, vertices, size };
  });
  if (
    charts.length >
    Math.max(
      MANY_CHARTS,
      charts.reduce((sum, { size }) => sum + size[0] * size[1], 0),
    )
  )
    return `it falls into ${charts.length.toLocaleString('en')} pieces, most of them smaller than a texel`;
  const [width, height] = packShelves(charts);
  const charted = new Map<number, number>();
  for (const chart of charts)
    for (const vertex of chart.vertices) {
      const fitted = (axis: number, side: number): number =>
        INSET + (uvs1[vertex * 2 + axis] / (chart.size[axis] || 1)) * (side - 2 * INSET);
      uvs1.set([(chart.x + fitted(0, chart.width)) / width, (chart.y + fitted(1, chart.height)) / height], vertex * 2);
      charted.set(sourceVertices[vertex], vertex);
    }
  // Slivers are in no chart, and take the light of a neighbour's corner.
  for (const [triangle, chart] of faceCharts.entries()) {
    if (chart >= 0) continue;
    const corners = [...indices.subarray(triangle * 3, triangle * 3 + 3)];
    const [lender = charts[0].vertices[0]] = corners.flatMap((vertex) => charted.get(sourceVertices[vertex]) ?? []);
    for (const vertex of corners) uvs1.copyWithin(vertex * 2, lender * 2, lender * 2 + 2);
  }
  return { geometry: withVertices(geometry, sourceVertices, { indices, uvs1 }), width, height, charts };
}
