// Where a smooth surface runs on from one chart to another, in one mesh or two, makes both read the same light.
import type { Vector3 } from 'three';
import type { Atlas, Tile } from './atlas.ts';
import { cornersOf, Facet } from './placed.ts';
import type { Layout } from './unwrap.ts';

interface End {
  readonly key: string;
  readonly normal: Vector3;
  /** In the atlas. */
  readonly x: number;
  readonly y: number;
}

/** For each point on a seam, the four texels of each side, with the second side's weights negative. */
export interface Seams {
  readonly texels: number[];
  readonly weights: number[];
}

const SMOOTH = 0.97;
const ROUNDS = 12;
/** Sides that differ by more than this factor have a wall between them. */
const UNLIKE = 2;

/** The corners at which an edge starts that no other triangle of its chart has. */
function outlineOf({ geometry, charts }: Layout): number[] {
  const corners = cornersOf(geometry);
  const open = new Map<number, number>();
  for (const { triangles } of charts ?? [])
    for (const triangle of triangles)
      for (let i = 0; i < 3; i++) {
        const [from, to] = [corners[triangle * 3 + i], corners[triangle * 3 + ((i + 1) % 3)]];
        if (!open.delete(to * geometry.vertexCount + from))
          open.set(from * geometry.vertexCount + to, triangle * 3 + i);
      }
  return [...open.values()];
}

function* edgesOf({ mesh, layout, sides, x, y }: Tile, outline: readonly number[], grain: number): Generator<End[]> {
  const facet = new Facet(layout.geometry, mesh.matrix);
  const uvs = layout.geometry.values.uvs1 as Float32Array;
  for (const corner of outline) {
    const { points, normals, vertices } = facet.read(Math.floor(corner / 3));
    for (let side = 0; side < sides; side++) {
      const ends = [corner % 3, (corner + 1) % 3].map((i) => ({
        key: points[i]
          .toArray()
          .map((value) => Math.floor(value / grain + 0.37))
          .join(),
        normal: normals[i].clone().multiplyScalar(1 - 2 * side),
        x: x + uvs[vertices[i] * 2] * layout.width,
        y: y + (uvs[vertices[i] * 2 + 1] + side) * layout.height,
      }));
      yield ends[0].key < ends[1].key ? ends : ends.reverse();
    }
  }
}

/** Corners within about `grain` of each other are one. */
export function seamsOf({ tiles, width }: Atlas, grain: number): Seams {
  const seams: Seams = { texels: [], weights: [] };
  const sample = ([from, to]: End[], share: number, sign: number): void => {
    const [x, y] = [from.x + (to.x - from.x) * share - 0.5, from.y + (to.y - from.y) * share - 0.5];
    const [first, u, v] = [Math.floor(y) * width + Math.floor(x), x % 1, y % 1];
    seams.texels.push(first, first + 1, first + width, first + width + 1);
    seams.weights.push(sign * (1 - u) * (1 - v), sign * u * (1 - v), sign * (1 - u) * v, sign * u * v);
  };
  const outlines = new Map<Layout, number[]>();
  const known = new Map<string, End[][]>();
  for (const tile of tiles) {
    const outline = outlines.get(tile.layout) ?? outlineOf(tile.layout);
    outlines.set(tile.layout, outline);
    for (const edge of edgesOf(tile, outline, grain)) {
      const key = `${edge[0].key} ${edge[1].key}`;
      const others = known.get(key) ?? [];
      const twin = others.find((other) => other.every(({ normal }, at) => normal.dot(edge[at].normal) > SMOOTH));
      if (!twin) known.set(key, [...others, edge]);
      const count = Math.ceil(2 * Math.hypot(edge[1].x - edge[0].x, edge[1].y - edge[0].y));
      for (let step = 0; twin && step < count; step++) {
        sample(edge, (step + 0.5) / count, 1);
        sample(twin, (step + 0.5) / count, -1);
      }
    }
  }
  return seams;
}

/** Kaczmarz's method: each point in turn takes the least change that closes its gap. `light` is RGB for each texel. */
export function stitch({ texels, weights }: Seams, light: Float32Array): void {
  for (let round = 0; round < ROUNDS; round++)
    for (let first = 0; first < texels.length; first += 8)
      for (let channel = 0; channel < 3; channel++) {
        let [near, far, norm] = [0, 0, 0];
        for (let at = first; at < first + 8; at++) {
          const value = weights[at] * light[texels[at] * 3 + channel];
          if (at < first + 4) near += value;
          else far -= value;
          norm += weights[at] ** 2;
        }
        if (!(near < far * UNLIKE && far < near * UNLIKE)) continue;
        const change = (0.5 * (far - near)) / norm;
        for (let at = first; at < first + 8; at++) light[texels[at] * 3 + channel] += weights[at] * change;
      }
}
