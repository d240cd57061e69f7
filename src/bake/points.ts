// Turns the texels of an atlas into points on the meshes.
import { Triangle, Vector3 } from 'three';
import type { Atlas, Tile } from './atlas.ts';
import { cornersOf, Facet } from './placed.ts';
import { POINT } from './protocol.ts';
import type { Layout } from './unwrap.ts';

/** The point of a triangle that is nearest to a texel's middle. */
interface Cover {
  /** For each texel, the triangle or -1, the chart, and the weights of the triangle's second and third corners. */
  readonly triangles: Int32Array;
  readonly charts: Int32Array;
  readonly weights: Float32Array;
}

export interface Texels {
  readonly points: Float32Array;
  /** For each point, its place in the atlas, and a number that it shares with the rest of its chart; -1 for a vertex. */
  readonly places: Uint32Array;
  readonly charts: Int32Array;
}

/** Filtering reads a texel from as far away as the corner of its neighbours. */
const REACH = Math.SQRT2;
/** A point on a triangle's edge is drawn inwards by this many texels, and so off any wall that stands on that edge. */
const INWARDS = 0.05;

function coverOf({ geometry, width, height, charts }: Layout): Cover {
  const cover = {
    triangles: new Int32Array(width * height).fill(-1),
    charts: new Int32Array(width * height),
    weights: new Float32Array(width * height * 2),
  };
  const distances = new Float32Array(width * height).fill(REACH);
  const [corners, uvs] = [cornersOf(geometry), geometry.values.uvs1 as Float32Array];
  const [flat, middle, nearest, centre, weights] = [
    new Triangle(),
    new Vector3(),
    new Vector3(),
    new Vector3(),
    new Vector3(),
  ];
  for (const [index, chart] of (charts ?? []).entries())
    for (const triangle of chart.triangles) {
      const { a, b, c } = flat;
      for (const [i, point] of [a, b, c].entries()) {
        const vertex = corners[triangle * 3 + i];
        point.set(uvs[vertex * 2] * width, uvs[vertex * 2 + 1] * height, 0);
      }
      flat.getMidpoint(centre);
      const left = Math.max(chart.x, Math.floor(Math.min(a.x, b.x, c.x) - 0.5));
      const right = Math.min(chart.x + chart.width, Math.ceil(Math.max(a.x, b.x, c.x) + 0.5));
      const top = Math.max(chart.y, Math.floor(Math.min(a.y, b.y, c.y) - 0.5));
      const bottom = Math.min(chart.y + chart.height, Math.ceil(Math.max(a.y, b.y, c.y) + 0.5));
      for (let y = top; y < bottom; y++)
        for (let x = left; x < right; x++) {
          const texel = y * width + x;
          if (distances[texel] < 1e-6) continue;
          const distance = flat.closestPointToPoint(middle.set(x + 0.5, y + 0.5, 0), nearest).distanceTo(middle);
          if (!(distance < distances[texel])) continue;
          if (distance > 1e-3) nearest.lerp(centre, Math.min(0.5, INWARDS / nearest.distanceTo(centre)));
          if (!flat.getBarycoord(nearest, weights)) continue;
          distances[texel] = distance;
          cover.triangles[texel] = triangle;
          cover.charts[texel] = index;
          cover.weights[texel * 2] = weights.y;
          cover.weights[texel * 2 + 1] = weights.z;
        }
    }
  return cover;
}

/** Is given a texel of the layout, its chart, and the first five vectors of its point. */
type Visit = (texel: number, chart: number, vectors: readonly Vector3[]) => void;

function forEachTexel({ mesh, layout }: Tile, { triangles, charts, weights }: Cover, visit: Visit): void {
  const facet = new Facet(layout.geometry, mesh.matrix);
  const uvs = layout.geometry.values.uvs1 as Float32Array;
  const [place, normal, across, down, offset, lift] = Array.from({ length: 6 }, () => new Vector3());
  const vectors = [place, normal, facet.normal, across, down];
  const { points, normals, edges, vertices } = facet;
  let current = -1;
  for (let texel = 0; texel < triangles.length; texel++) {
    if (triangles[texel] < 0) continue;
    if (triangles[texel] !== current) {
      current = triangles[texel];
      facet.read(current);
      const step = (corner: number, axis: number): number =>
        (uvs[vertices[corner] * 2 + axis] - uvs[vertices[0] * 2 + axis]) * (axis ? layout.height : layout.width);
      const area = step(1, 0) * step(2, 1) - step(1, 1) * step(2, 0);
      across
        .copy(edges[0])
        .multiplyScalar(step(2, 1) / area)
        .addScaledVector(edges[1], -step(1, 1) / area);
      down
        .copy(edges[1])
        .multiplyScalar(step(1, 0) / area)
        .addScaledVector(edges[0], -step(2, 0) / area);
    }
    if (!(facet.area > 0)) continue;
    const [second, third] = [weights[texel * 2], weights[texel * 2 + 1]];
    place.copy(points[0]).addScaledVector(edges[0], second).addScaledVector(edges[1], third);
    normal.setScalar(0);
    lift.setScalar(0);
    // Raised to the curve that the normals imply, or facets would shadow each other (Hanika, 2021).
    for (let i = 0; i < 3; i++) {
      const weight = i === 0 ? 1 - second - third : i === 1 ? second : third;
      normal.addScaledVector(normals[i], weight);
      lift.addScaledVector(normals[i], weight * Math.max(0, offset.subVectors(points[i], place).dot(normals[i])));
    }
    normal.normalize();
    if (!mesh.material.values.doubleSided) place.add(lift.clampLength(0, across.length()));
    visit(texel, charts[texel], vectors);
  }
}

/** Each vertex is lit from just inside the largest of its triangles. */
function forEachVertex({ mesh, layout: { geometry } }: Tile, visit: Visit): void {
  const facet = new Facet(geometry, mesh.matrix);
  const [areas, owners] = [new Float32Array(geometry.vertexCount), new Uint32Array(geometry.vertexCount)];
  for (let triangle = 0; triangle < geometry.triangleCount; triangle++)
    for (const vertex of facet.read(triangle).vertices)
      if (facet.area > areas[vertex]) [areas[vertex], owners[vertex]] = [facet.area, triangle];
  const [place, none] = [new Vector3(), new Vector3()];
  for (const [vertex, triangle] of owners.entries()) {
    if (areas[vertex] === 0) continue;
    const { points, normals, normal, vertices } = facet.read(triangle);
    const corner = vertices.indexOf(vertex);
    place.copy(points[0]).add(points[1]).add(points[2]).divideScalar(3).lerp(points[corner], 0.95);
    visit(vertex, -1, [place, normals[corner], normal, none, none]);
  }
}

export function texelsOf({ tiles, width }: Atlas): Texels {
  const most = tiles.reduce((sum, tile) => sum + tile.width * tile.height, 0);
  const [points, places, charts] = [new Float32Array(most * POINT), new Uint32Array(most), new Int32Array(most)];
  const covers = new Map<Layout, Cover>();
  let [count, firstChart] = [0, 0];
  for (const tile of tiles)
    for (let side = 0; side < tile.sides; side++) {
      const { layout } = tile;
      const visit: Visit = (texel, chart, vectors) => {
        for (let i = 0; i < 5; i++) vectors[i].toArray(points, count * POINT + i * 3);
        for (let i = 3; side === 1 && i < 9; i++) points[count * POINT + i] *= -1;
        const y = tile.y + side * layout.height + Math.floor(texel / layout.width);
        places[count] = y * width + tile.x + (texel % layout.width);
        charts[count++] = chart < 0 ? -1 : firstChart + chart;
      };
      if (!covers.has(layout)) covers.set(layout, coverOf(layout));
      if (layout.charts) forEachTexel(tile, covers.get(layout) as Cover, visit);
      else forEachVertex(tile, visit);
      firstChart += layout.charts?.length ?? 0;
    }
  return {
    points: points.subarray(0, count * POINT),
    places: places.subarray(0, count),
    charts: charts.subarray(0, count),
  };
}
