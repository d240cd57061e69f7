// From what the tracer found to the finished images.
import type { Atlas } from './atlas.ts';
import { Denoiser } from './denoise.ts';
import type { Texels } from './points.ts';
import { fillBuried, type Grid } from './probes.ts';
import { resultSize } from './protocol.ts';
import { encodeRgb9e5, LARGEST } from './rgb9e5.ts';
import { type Seams, stitch } from './seams.ts';

export interface Layer {
  readonly lightmap: Uint8Array;
  readonly probes: Uint8Array;
  /** 0 if it is dark all over. */
  readonly scale: number;
}

export interface Traced {
  readonly atlas: Atlas;
  readonly texels: Texels;
  readonly grid: Grid;
  readonly seams: Seams;
  readonly layers: number;
  /** The layer whose direct light stays live. */
  readonly sunLayer: number;
  /** The texels' points, then the probes'. */
  readonly results: Float32Array;
}

/** Lights the texels that no triangle covers, since a coarser level's triangles may cut across them. */
function flood({ tiles, width }: Atlas, covered: Uint8Array, light: Float32Array): void {
  const known = covered.slice();
  const borrow = (texel: number, lender: number): void => {
    if (known[texel] || !known[lender]) return;
    light.copyWithin(texel * 3, lender * 3, lender * 3 + 3);
    known[texel] = 1;
  };
  for (const { layout, sides, x, y } of tiles)
    for (let side = 0; side < sides; side++)
      for (const chart of layout.charts ?? [])
        for (let row = 0; row < chart.height; row++) {
          const first = (y + side * layout.height + chart.y + row) * width + x + chart.x;
          for (let texel = first + 1; texel < first + chart.width; texel++) borrow(texel, texel - 1);
          for (let texel = first + chart.width - 2; texel >= first; texel--) borrow(texel, texel + 1);
        }
}

/** Beside a wall, texels that differ by this factor have it between them. */
const WALLED_OFF = 3;

function joining({ results, layers }: Traced): (point: number, other: number) => boolean {
  const size = resultSize(layers);
  const levelAt = (at: number): number =>
    results[at] + results[at + 1] + results[at + 2] + results[at + 4] + results[at + 5] + results[at + 6];
  // Dimmable layers are traced at no set strength, so each counts by its own mean.
  const means = Array.from({ length: layers }, (_, layer) => {
    let sum = 0;
    for (let at = layer * 8; at < results.length; at += size) sum += levelAt(at) || 0;
    return (sum * size) / results.length || 1;
  });
  return (point, other) => {
    const [own, its] = [point * size, other * size];
    if (results[its + size - 4] > 0.95) return false;
    if (results[own + size - 2] + results[its + size - 2] === 0) return true;
    let [here, there] = [0, 0];
    for (let at = 0; at < layers * 8; at += 8) {
      here += levelAt(own + at) / means[at / 8];
      there += levelAt(its + at) / means[at / 8];
    }
    return here <= there * WALLED_OFF && there <= here * WALLED_OFF;
  };
}

export async function finishLayers(traced: Traced, denoise: boolean, pause: () => Promise<void>): Promise<Layer[]> {
  const { atlas, texels, grid, results } = traced;
  const [size, count] = [resultSize(traced.layers), texels.places.length];
  const insideShare = (point: number): number => results[(point + 1) * size - 4];
  const denoiser = denoise ? new Denoiser(atlas, texels, joining(traced)) : null;
  const covered = new Uint8Array(atlas.width * atlas.height);
  for (const place of texels.places) covered[place] = 1;
  const layers: Layer[] = [];
  for (let layer = 0; layer < traced.layers; layer++) {
    const [lightmap, probes] = [new Float32Array(covered.length * 3), new Float32Array(grid.size * 18)];
    for (const [half, kind] of (['direct', 'bounced'] as const).entries()) {
      if (kind === 'direct' && layer === traced.sunLayer) continue;
      const first = layer * 8 + half * 4;
      const raw = new Float32Array(count * 4);
      for (let at = 0; at < raw.length; at++) raw[at] = results[(at >> 2) * size + first + (at & 3)] || 0;
      const light = denoiser?.filter(raw, kind) ?? raw;
      for (let point = 0; point < count; point++)
        for (let i = 0; i < 3; i++) lightmap[texels.places[point] * 3 + i] += light[point * 4 + i];
      for (let at = 0; at < probes.length; at++)
        probes[at] += results[(count + Math.floor(at / 3)) * size + first + (at % 3)] || 0;
    }
    flood(atlas, covered, lightmap);
    stitch(traced.seams, lightmap);
    fillBuried(grid, probes, (point) => insideShare(count + point));
    let peak = 0;
    for (const light of [lightmap, probes])
      for (let at = 0; at < light.length; at++) if (light[at] > peak) peak = light[at];
    const scale = (peak * 2) / LARGEST;
    layers.push({ lightmap: encodeRgb9e5(lightmap, scale || 1), probes: encodeRgb9e5(probes, scale || 1), scale });
    await pause();
  }
  return layers;
}
