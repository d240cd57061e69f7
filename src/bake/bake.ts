import { CycloramaError } from '../core/errors.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import type { Cache } from '../files/cache/store.ts';
import { Bake, Baked } from '../scene/baked.ts';
import { InSector, Mesh } from '../scene/components.ts';
import { Texture } from '../scene/texture.ts';
import { type BakeOptions, settingsOf } from './options.ts';
import { FIXED_LAYER, SKY_LAYER } from './protocol.ts';
import { type BakedSector, bakeSector } from './sector.ts';
import { digestOf, originalDigest, poseIn, reshaped, surroundingsDigest } from './stale.ts';
import { type EnvironmentValues, environmentOf, type Member, membersOf } from './survey.ts';

export interface BakeReport {
  /** The nodes that hold the light, one for each sector. */
  readonly nodes: readonly Node[];
  /** How many meshes have lightmaps or baked vertices. */
  readonly meshes: number;
  readonly texels: number;
  /** The side of a texel in the coarsest sector, in metres. */
  readonly texel: number;
  readonly probes: number;
  readonly warnings: readonly { readonly code: string; readonly message: string }[];
}

interface BakingEngine {
  readonly world: World;
  /** @internal */
  readonly scriptCache?: Cache;
}

interface Finished extends BakedSector {
  readonly members: readonly Member[];
  readonly environment: EnvironmentValues;
}

/** Removes all baked light. Meshes keep their unwrapped geometry. */
export function clearBake(world: World): void {
  for (const node of world.query(Baked)) node.remove(Baked);
  for (const node of world.query(Bake)) if (node.alive) node.destroy();
}

function withNewestShape(member: Member): Member {
  const geometry = reshaped(member.node);
  if (!member.mesh || !geometry) return member;
  return { ...member, mesh: { ...member.mesh, geometry, outdated: member.mesh.geometry } };
}

function write(world: World, finished: Finished, originals: ReadonlyMap<Node, number>): Node {
  const { atlas, grid, members, layerOf } = finished;
  const kept = [...finished.layers.keys()].filter((layer) => layer > SKY_LAYER || finished.layers[layer].scale > 0);
  const image = (name: string, width: number, data: Uint8Array): Texture =>
    new Texture({ name, mipmaps: false, pixels: { width, height: data.length / 4 / width, data } });
  const sources = { [FIXED_LAYER]: 'fixed', [SKY_LAYER]: finished.source, [finished.sunLayer]: 'sun' } as const;
  const layers = kept.map((layer) => ({
    source: sources[layer] ?? ('lights' as const),
    lightmap: image('lightmap', atlas.width, finished.layers[layer].lightmap),
    probes: image('probes', grid.size, finished.layers[layer].probes),
    scale: finished.layers[layer].scale,
  }));
  const holder = world.spawn(
    { name: 'bake', position: grid.corner.clone().add(finished.middle).toArray() },
    Bake({
      layers,
      probeCounts: grid.counts.toArray(),
      probeSpacing: grid.spacing.toArray(),
      count: members.length,
      digest: surroundingsDigest(finished.environment),
    }),
  );
  if (members[0].sector?.alive) holder.add(InSector({ sector: members[0].sector }));
  const tiles = new Map(atlas.tiles.map((tile) => [tile.mesh.member, tile]));
  for (const member of members.filter(({ node }) => node.alive)) {
    const [{ node, mesh }, tile, layer] = [member, tiles.get(member), layerOf.get(member.node)];
    node.set(Baked, {
      bake: holder,
      shines: layer !== undefined,
      layer: layer !== undefined && layer > SKY_LAYER ? kept.indexOf(layer) : -1,
      pose: poseIn(holder, member.matrix),
      digest: digestOf(member, tile?.layout.geometry),
    });
    if (!mesh || node.get(Mesh)?.geometry !== (mesh.outdated ?? mesh.geometry)) continue;
    if (mesh.outdated) node.set(Mesh, { geometry: mesh.geometry });
    if (!tile) continue;
    const { geometry, charts, width, height } = tile.layout;
    const into = charts ? 'lightmap' : 'vertices';
    node.set(Mesh, { geometry }).set(Baked, {
      into,
      corner: [tile.x, tile.y],
      size: [width, height],
      twoSided: tile.sides > 1,
      original: originals.get(node),
    });
  }
  return holder;
}

/**
 * Path-traces the light of all that stands still, on worker threads, and replaces any earlier bake with it. The world is
 * written only at the end, in one transaction, so a bake that fails or is aborted leaves it as it was.
 */
export async function bake(engine: BakingEngine, options: BakeOptions = {}): Promise<BakeReport> {
  const { world } = engine;
  const settings = settingsOf(options);
  const cache = settings.cache ? engine.scriptCache : undefined;
  settings.signal.throwIfAborted();
  const all = membersOf(world).map(withNewestShape);
  const originals = new Map(all.map(({ node, mesh }) => [node, mesh ? originalDigest(node, mesh.geometry) : 0]));
  const sectors = [...new Set(all.filter(({ mesh }) => mesh).map(({ sector }) => sector))];
  if (sectors.length === 0)
    throw new CycloramaError('nothing-to-bake', 'no mesh stands still', {
      remedy: "Give `Baking({ mode: 'lightmap' })` to what is to be baked although it can move.",
    });
  const warnings = new Map<string, { code: string; message: string }>();
  const warn = (code: string, message: string): void => void warnings.set(message, { code, message });
  const finished: Finished[] = [];
  for (const [index, sector] of sectors.entries()) {
    const [members, environment] = [all.filter((member) => member.sector === sector), environmentOf(world, sector)];
    const onProgress = (share: number): void => settings.onProgress((index + share) / sectors.length);
    finished.push({
      ...(await bakeSector(members, environment, { ...settings, onProgress }, warn, cache)),
      members,
      environment,
    });
  }
  settings.signal.throwIfAborted();
  let nodes: Node[] = [];
  world.transaction(() => {
    clearBake(world);
    nodes = finished.map((sector) => write(world, sector, originals));
  });
  settings.onProgress(1);
  const sum = (of: (sector: Finished) => number): number => finished.reduce((total, sector) => total + of(sector), 0);
  return {
    nodes,
    meshes: sum(({ atlas }) => atlas.tiles.length),
    texels: sum(({ texels }) => texels),
    texel: Math.max(...finished.map(({ texel }) => texel)),
    probes: sum(({ grid }) => grid.size),
    warnings: [...warnings.values()],
  };
}
