import type { IndexedMesh } from './protocol.ts';
import { TriangleTree } from './triangle-tree.ts';
import { cross, Spot, uvCross, widthOf } from './triangles.ts';

/** The change of brightness, as a share of white, for each radian that a normal turns. */
const NORMAL_CONTRAST = 0.5;
/** A change of brightness below this passes unseen over any area. */
const UNSEEN_CONTRAST = 0.02;
/** Coordinates nearer than this read the same texel. */
const SAME_TEXEL = 1 / 4096;
/** A source with more triangles is sampled at its vertices alone. */
const MOST_TRIANGLES_SAMPLED_INSIDE = 20_000;
const INSIDE = [1 / 3, 1 / 3, 0.5, 0, 0.5, 0.5, 0, 0.5];

/** What a surface shows at a spot. */
class Look {
  readonly normal = new Float64Array(3);
  readonly color = new Float64Array(4);
  readonly uv = new Float64Array(2);
  readonly uv1 = new Float64Array(2);

  read({ positions, normals, colors, uvs, uvs1 }: IndexedMesh, indices: Uint32Array, spot: Spot): void {
    const { normal } = this;
    if (normals) spot.read(normals, 3, indices, normal);
    else cross(positions, indices, spot.at, normal);
    const length = Math.sqrt(squaredGap(normal, ZERO)) || 1;
    for (let axis = 0; axis < 3; axis++) normal[axis] /= length;
    if (colors) spot.read(colors, 4, indices, this.color);
    if (uvs) spot.read(uvs, 2, indices, this.uv);
    if (uvs1) spot.read(uvs1, 2, indices, this.uv1);
  }

  contrastWith(other: Look): number {
    let contrast = Math.sqrt(squaredGap(this.normal, other.normal)) * NORMAL_CONTRAST;
    for (let i = 0; i < 4; i++) contrast = Math.max(contrast, Math.abs(this.color[i] - other.color[i]));
    return Math.max(0, contrast - UNSEEN_CONTRAST);
  }
}

const ZERO = new Float64Array(3);

function squaredGap(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return sum;
}

/**
 * Measures how far levels stray from a source whose vertices they share. The simplifier's own figure is a mean
 * distance from planes, which can be many times too low.
 *
 * Within the result, each sample of the source has a point of the level, and each sample of the level has a point of
 * the source that looks the same. A different look counts as its contrast times the width of the level's triangle,
 * and different texture coordinates as the distance that the image has slid.
 */
export class Deviation {
  readonly #source: IndexedMesh;
  readonly #tree: TriangleTree;
  readonly #point = new Float64Array(3);
  readonly #elsewhere = new Float64Array(3);
  readonly #spot = new Spot();
  readonly #shown = new Look();
  readonly #true = new Look();
  #width = 0;

  constructor(source: IndexedMesh) {
    this.#source = source;
    this.#tree = new TriangleTree(source.positions, source.indices);
  }

  of(level: Uint32Array): number {
    const { positions, indices } = this.#source;
    const levelTree = new TriangleTree(positions, level);
    const point = new Float64Array(3);
    const spot = new Spot();
    const distance = (at: number): number => spot.approach(positions, level, at, point);
    let worst = 0;
    for (let at = 0; at < level.length; at += 3) {
      const samples = level.length / 3 > MOST_TRIANGLES_SAMPLED_INSIDE ? 2 : INSIDE.length;
      for (let i = 0; i < samples; i += 2) worst = this.#match(level, spot.set(at, INSIDE[i], INSIDE[i + 1]), worst);
    }
    const sample = (at: number, u: number, v: number): void => {
      spot.set(at, u, v).read(positions, 3, indices, point);
      worst = Math.max(worst, levelTree.search(point, distance, worst));
      // A detail that was lost lies between the level's own samples, but under one of the source's.
      distance(levelTree.found);
      this.#tree.found = at;
      worst = this.#match(level, spot, worst);
    };
    const seen = new Uint8Array(positions.length / 3);
    for (let at = 0; at < indices.length; at += 3) {
      if (indices.length / 3 <= MOST_TRIANGLES_SAMPLED_INSIDE) sample(at, 1 / 3, 1 / 3);
      for (let corner = 0; corner < 3; corner++) {
        if (!seen[indices[at + corner]]) sample(at, corner & 1, corner >> 1);
        seen[indices[at + corner]] = 1;
      }
    }
    return Math.sqrt(worst);
  }

  /** The greater of `worst` and the squared deviation at a spot of the level. */
  #match(level: Uint32Array, spot: Spot, worst: number): number {
    spot.read(this.#source.positions, 3, level, this.#point);
    this.#shown.read(this.#source, level, spot);
    this.#width = widthOf(this.#source.positions, level, spot.at);
    return Math.max(worst, this.#tree.search(this.#point, this.#mismatch, worst));
  }

  readonly #mismatch = (at: number): number => {
    const { positions, indices, uvs, uvs1 } = this.#source;
    const distance = this.#spot.approach(positions, indices, at, this.#point);
    if (distance >= this.#width ** 2) return distance;
    this.#true.read(this.#source, indices, this.#spot);
    let look = this.#shown.contrastWith(this.#true) * this.#width;
    if (uvs) look = Math.max(look, this.#slide(uvs, at, this.#shown.uv, this.#true.uv));
    if (uvs1) look = Math.max(look, this.#slide(uvs1, at, this.#shown.uv1, this.#true.uv1));
    return Math.max(distance, Math.min(look, this.#width) ** 2);
  };

  /** How far from the sample a source triangle, extended if need be, has the coordinates that the level shows. */
  #slide(uvs: Float32Array, at: number, shown: Float64Array, nearest: Float64Array): number {
    if (squaredGap(shown, nearest) < SAME_TEXEL ** 2) return 0;
    const { positions, indices } = this.#source;
    const area = uvCross(uvs, indices, at);
    if (area === 0) return Infinity;
    const [a, b, c] = [indices[at] * 2, indices[at + 1] * 2, indices[at + 2] * 2];
    const x = shown[0] - uvs[a];
    const y = shown[1] - uvs[a + 1];
    const u = (x * (uvs[c + 1] - uvs[a + 1]) - y * (uvs[c] - uvs[a])) / area;
    const v = (y * (uvs[b] - uvs[a]) - x * (uvs[b + 1] - uvs[a + 1])) / area;
    this.#spot.set(at, u, v).read(positions, 3, indices, this.#elsewhere);
    return Math.sqrt(squaredGap(this.#elsewhere, this.#point));
  }
}
