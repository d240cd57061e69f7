import { Matrix4, type Vector3 } from 'three';
import { messageOf } from '../../../core/errors.ts';
import { UNSAVED } from '../../../core/facts.ts';
import type { Node } from '../../../core/node.ts';
import type { PluginContext } from '../../../core/plugin.ts';
import type { World } from '../../../core/world.ts';
import { Geometry } from '../../../geometry/geometry.ts';
import { expectedRoom } from '../../../render/batching/room.ts';
import { GroupMaterial, InSector, Look, Mesh } from '../../../scene/components.ts';
import { derived } from '../../../scene/land.ts';
import { Material } from '../../../scene/material.ts';
import { sectorOf } from '../../../scene/sectors.ts';
import type { Texture } from '../../../scene/texture.ts';
import { ownOccluders } from '../../../visibility/own-occluders.ts';
import { CHUNK_INDICES, CHUNK_VERTICES, type ChunkData } from '../chunks/build.ts';
import { Pager } from '../chunks/pager.ts';
import { Terrain } from '../components.ts';
import type { TerrainLand } from '../land.ts';
import type { Morph } from './morph.ts';
import { materialOf, type Palette, paletteOf } from './palette.ts';

/** In chunks, of 87 kB each, for all terrains together. Room for any more is made as they come. */
const MOST_RESERVED = 800;

export interface Studio {
  readonly world: World;
  readonly grain: Texture;
  readonly warn: PluginContext['warn'];
  /** The shader for one terrain's looks, with what steers its vertices. */
  shaderFor(node: Node, palette: Palette): { name: string; morph: Morph };
  /** It uses up none of the world's own ids. */
  newId(): string;
}

/** One terrain as this machine draws it: chunks under a root of their own, which follows the terrain's node. */
export class TerrainView {
  readonly pager: Pager<Node>;
  readonly #studio: Studio;
  readonly #node: Node;
  readonly #root: Node;
  readonly #matrix = new Matrix4().makeScale(0, 0, 0);
  #land: TerrainLand | null = null;
  #shader: ReturnType<Studio['shaderFor']> | undefined;
  #textures: readonly unknown[] = [];
  #look: object | undefined;

  constructor(studio: Studio, node: Node, land: TerrainLand) {
    this.#studio = studio;
    this.#node = node;
    this.#root = this.#spawn(null);
    const hide = (chunk: Node): void => void (chunk.alive && chunk.destroy());
    this.pager = new Pager(land, { show: (data) => this.#show(data), hide }, (error) => {
      const remedy = 'A Content-Security-Policy must allow blob: workers.';
      studio.warn(
        'worker-failed',
        `The terrain "${node.name || node.id}" is not drawn (${messageOf(error)}). ${remedy}`,
      );
    });
  }

  /** False once something else has destroyed its chunks, as `world.clear` does. */
  get isWhole(): boolean {
    return this.#root.alive;
  }

  #spawn(parent: Node | null): Node {
    const { world, newId } = this.#studio;
    const node = world.spawn({ id: newId(), parent, tags: [UNSAVED] });
    derived.add(node);
    return node;
  }

  #show({ mesh, occluder }: ChunkData): Node {
    const geometry = new Geometry(mesh);
    const share = Math.ceil(MOST_RESERVED / this.#studio.world.queryDrawn(Terrain).length);
    const chunks = Math.min(this.pager.levels.mostShown, share);
    expectedRoom.set(geometry, { vertices: chunks * CHUNK_VERTICES, indices: chunks * CHUNK_INDICES });
    ownOccluders.set(geometry, occluder);
    return this.#spawn(this.#root).add(Mesh({ geometry, castShadow: this.#land?.values.castShadow }));
  }

  /** `head` is in the world. */
  update(land: TerrainLand, head: Vector3, budget: number): void {
    if (land !== this.#land) this.#dress(land);
    this.#follow();
    const local = head.clone().applyMatrix4(this.#matrix.clone().invert());
    if (!this.#root.visible || !Number.isFinite(local.length())) return;
    this.pager.update(land, local.toArray(), budget);
    this.#shader?.morph.follow(this.#matrix, head, this.pager.levels, this.pager.viewpoint);
  }

  get isSettled(): boolean {
    return !this.#root.alive || !this.#root.visible || this.pager.isSettled;
  }

  #follow(): void {
    const [node, root] = [this.#node, this.#root];
    const [elements, sector] = [node.drawnMatrix, sectorOf(node)];
    if (this.#matrix.elements.some((value, i) => !Object.is(value, elements[i])))
      root.setMatrix(this.#matrix.fromArray(elements).elements);
    const isShown = node.shown && Boolean(this.#matrix.determinant());
    if (root.visible !== isShown) root.visible = isShown;
    if (sectorOf(root) !== sector) root.set(InSector, { sector });
    let above: Node | null = node;
    while (above && !above.drawn(Look)) above = above.parent;
    const look = above?.drawn(Look);
    if (JSON.stringify(look) !== JSON.stringify(this.#look)) root.add(Look(look));
    this.#look = look;
  }

  #dress(land: TerrainLand): void {
    const { shaderFor, grain } = this.#studio;
    const { castShadow, colorMap, coverageMap, detailMap } = land.values;
    if (castShadow !== this.#land?.values.castShadow)
      for (const chunk of this.#root.children) chunk.set(Mesh, { castShadow });
    this.#land = land;
    const shader = shaderFor(this.#node, paletteOf(land));
    const textures = [
      colorMap,
      coverageMap,
      detailMap,
      ...land.layers.flatMap((layer) => [layer.colorMap, layer.normalMap, layer.heightMap]),
    ];
    if (shader === this.#shader && textures.every((texture, i) => texture === this.#textures[i])) return;
    this.#textures = textures;
    this.#shader = shader;
    this.#root.set(GroupMaterial, { material: new Material(materialOf(land, shader.name, grain)) });
  }

  dispose(): void {
    this.pager.dispose();
    if (this.#root.alive) this.#root.destroy();
  }
}
