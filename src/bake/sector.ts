// Bakes the still meshes and lights of one sector, and changes nothing.
import { Vector3 } from 'three';
import { CycloramaError } from '../core/errors.ts';
import { BUILD } from '../files/cache/build.generated.ts';
import type { Cache } from '../files/cache/store.ts';
import { createHasher } from '../files/hash.ts';
import { skylights } from '../scene/skylight.ts';
import { type Atlas, layOut, takesTexels, tooLarge, weightedArea } from './atlas.ts';
import { binary } from './binary.generated.ts';
import type { Warn } from './images.ts';
import { type Lamps, lampsOf } from './lamps.ts';
import { finishLayers, type Layer } from './layers.ts';
import type { Settings } from './options.ts';
import { placeMeshes } from './placed.ts';
import { texelsOf } from './points.ts';
import { type Grid, gridOf, probePoints } from './probes.ts';
import { LARGEST_SIDE } from './protocol.ts';
import { seamsOf } from './seams.ts';
import { type Sky, skyOf } from './sky.ts';
import { surfacesOf } from './surfaces.ts';
import type { EnvironmentValues, Member } from './survey.ts';
import { trace } from './threads.ts';
import { buildTree } from './tree.ts';

export interface BakedSector extends Pick<Lamps, 'layerOf' | 'sunLayer'>, Pick<Sky, 'source'> {
  readonly atlas: Atlas;
  readonly grid: Grid;
  readonly middle: Vector3;
  readonly layers: readonly Layer[];
  readonly texel: number;
  readonly texels: number;
}

const MOST_TRIANGLES = 4_000_000;
/** Rays start this share of the scene's extent off a surface: some tens of roundings. */
const GAP = 4e-6;
/** The shares of the work that are done before tracing, and in it. */
const [BEFORE, TRACING] = [0.03, 0.94];

async function remembered(cache: Cache, inputs: object, work: () => Promise<Layer[]>): Promise<Layer[]> {
  const hasher = await createHasher();
  for (const value of [BUILD, binary, ...Object.values(inputs)])
    hasher.update(
      ArrayBuffer.isView(value)
        ? new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
        : new TextEncoder().encode(`${value},`),
    );
  const key = hasher.end();
  const known = (await cache((store) => store.get(key)).catch(() => undefined)) as Layer[] | undefined;
  if (known) return known;
  const layers = await work();
  // A cache that cannot be written only costs time.
  await cache((store) => store.put(key, layers)).catch(() => {});
  return layers;
}

export async function bakeSector(
  members: readonly Member[],
  environment: EnvironmentValues,
  settings: Settings,
  warn: Warn,
  cache: Cache | undefined,
): Promise<BakedSector> {
  const { signal, samples, bounces, denoise } = settings;
  let due = 0;
  /** Lets a page draw, and an interruption arrive. */
  const pause = async (): Promise<void> => {
    if (performance.now() < due) return;
    await new Promise((resume) => setTimeout(resume));
    signal.throwIfAborted();
    due = performance.now() + 100;
  };
  const { meshes, middle, box } = placeMeshes(members);
  const triangles = meshes.reduce((sum, { geometry }) => sum + geometry.triangleCount, 0);
  if (triangles > MOST_TRIANGLES) {
    const [has, most] = [triangles, MOST_TRIANGLES].map((count) => count.toLocaleString('en'));
    throw new CycloramaError('bake-too-large', `${has} triangles stand still, and a bake takes at most ${most}`, {
      remedy: "Leave some out with `Baking({ mode: 'moving' })`.",
    });
  }
  const toSun = environment.sky && skylights.get(members[0].node.world.store)?.()?.direction;
  const lamps = lampsOf(members, middle, toSun, warn);
  const receivers = meshes.filter(takesTexels);
  const area = weightedArea(receivers);
  const texel = settings.texel || Math.sqrt(area / settings.texels) || 1;
  if (area / texel ** 2 > LARGEST_SIDE ** 2) throw tooLarge();
  const { corners, ...surfaces } = await surfacesOf(meshes, warn);
  const sky = await skyOf(environment, warn);
  const atlas = await layOut(receivers, texel, warn, pause);
  const [texels, grid] = [texelsOf(atlas), gridOf(box, settings.probes)];
  const probes = probePoints(grid);
  const points = new Float32Array(texels.points.length + probes.length);
  points.set(texels.points);
  points.set(probes, texels.points.length);
  const gap = GAP * (Math.max(...box.getSize(new Vector3())) || 1);
  const { layerOf, sunLayer, ...lights } = lamps;
  const scene = { ...surfaces, ...sky, ...lights, samples, bounces, gap };

  const work = async (): Promise<Layer[]> => {
    await pause();
    const results = await trace({ ...scene, ...buildTree(corners, gap / 4) }, points, {
      ...settings,
      onProgress: (share) => settings.onProgress(BEFORE + share * TRACING),
    });
    const seams = seamsOf(atlas, 4 * gap);
    return finishLayers({ atlas, texels, grid, seams, results, layers: lamps.layers, sunLayer }, denoise, pause);
  };
  const layers = await (cache ? remembered(cache, { ...scene, corners, points, denoise, sunLayer }, work) : work());
  return { atlas, grid, middle, layers, layerOf, sunLayer, source: sky.source, texel, texels: texels.places.length };
}
