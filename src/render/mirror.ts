import type { Changes } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { SlotState } from '../kernels/layout.ts';
import { Material } from '../scene/material.ts';
import { Texture } from '../scene/texture.ts';
import { solidityOf } from '../visibility/flags.ts';
import { SlotFlag, Slots } from '../visibility/slots.ts';
import { Batcher } from './batching/batcher.ts';
import { MorphTable, morphStride } from './batching/morph-table.ts';
import { PoseTables } from './batching/pose-tables.ts';
import type { SlotColumn } from './extensions.ts';
import { MatrixTable } from './gpu/matrix-table.ts';
import { Table } from './gpu/table.ts';
import type { Textures } from './gpu/textures.ts';
import { Casters } from './lighting/casters.ts';
import type { Features } from './quality.ts';
import { MaterialTable } from './shading/material-table.ts';
import { ShaderData } from './shading/shared.ts';

/** Carries the world's changes into the tables and batches that are drawn from. */
export class Mirror {
  readonly slots: Slots;
  readonly batcher: Batcher;
  readonly data: ShaderData;
  readonly casters: Casters;
  readonly materials: MaterialTable;
  /** Those that the device has for maps and parts together. */
  samplers = Infinity;
  /** The number of a node's scope of light. */
  scopeOf: (node: Node) => number = () => 0;
  /** Is told of each update before any slot is restyled. */
  foresee: (changes: Changes) => void = () => {};
  /** Rises whenever a mesh changes in any way, so that shadows know when to look for what did. */
  meshVersion = 0;
  /** Whether the last update may have changed a skin's or a morph's pose. */
  posed = false;
  #poseVersion = 0;
  #batchesHidden = false;
  /** The slots that parts want restyled. */
  #asked: Set<number> | 'all' | null = null;
  readonly #textures: Textures;
  readonly #grey = new Material({ color: [0.6, 0.6, 0.6], doubleSided: true });
  /** For meshes with colours of their own. */
  readonly #white = new Material({ doubleSided: true });
  readonly #stopWatching: () => void;

  /** A query may update the slots between frames, so `updated` is how a reader gets every change. */
  constructor(
    world: World,
    textures: Textures,
    features: Features,
    warn: (code: string, message: string) => void,
    updated: (changes: Changes) => void,
  ) {
    this.slots = Slots.of(world);
    this.#stopWatching = this.slots.watch({
      updated: (changes) => {
        this.#update(changes);
        updated(changes);
      },
      broken: (node, cause) => {
        const culprit = topmostBroken(node);
        warn('bad-transform', `node "${culprit.name || culprit.id}" is not drawn, as ${cause}`);
      },
    });
    this.casters = new Casters(this.slots);
    this.batcher = new Batcher(this.slots);
    this.#textures = textures;
    this.materials = new MaterialTable(textures, features, warn);
    this.data = new ShaderData(
      new MatrixTable(this.slots),
      this.materials.table,
      new PoseTables(this.slots),
      new MorphTable(warn),
    );
  }

  /** Its batches get them at the next update. */
  levelsBuilt(geometry: Geometry): void {
    this.batcher.refresh(geometry);
    this.outdateShapes();
  }

  /** For a change that may show in any shadow. */
  outdateShapes(): void {
    this.meshVersion++;
    this.casters.epoch++;
  }

  restyle(slot?: number): void {
    this.#asked = slot === undefined || this.#asked === 'all' ? 'all' : (this.#asked ?? new Set<number>()).add(slot);
  }

  /** Gives batches to the slots that have never been shown. */
  batchHidden(): void {
    this.#batchesHidden = true;
    for (const [slot, geometry] of this.slots.geometries.entries())
      if (geometry?.cornerCount && !this.batcher.has(slot)) this.#restyle(slot);
    this.#batchesHidden = false;
    this.batcher.commit();
  }

  #update(changes: Changes): void {
    const { slots, data } = this;
    data.matrices.markPlaced();
    const rebatched = this.#updateAssets(changes);
    this.foresee(changes);
    for (const part of data.parts.all) part.update?.(changes);
    for (const slot of slots.restyled) this.#restyle(slot);
    const asked = this.#asked;
    if (asked) {
      this.#asked = null;
      for (const slot of asked === 'all' ? slots.geometries.keys() : asked)
        if (slots.geometries[slot]) this.#restyle(slot);
      this.outdateShapes();
    }
    for (const material of this.materials.fitInto(this.samplers - data.parts.samplers)) rebatched.add(material);
    if (rebatched.size > 0) {
      for (const [slot, material] of slots.materials.entries())
        if (material && rebatched.has(material)) this.#restyle(slot);
    }
    this.batcher.commit();
    for (const [column, table] of data.columns) {
      for (const node of changes.components.get(column.component)?.keys() ?? []) writeColumn(column, table, node);
    }

    this.posed = slots.bodies.version !== this.#poseVersion;
    this.#poseVersion = slots.bodies.version;
    if (!this.posed && slots.placedCount + slots.restyled.length + changes.editedAssets.size === 0) return;
    this.meshVersion++;
    this.casters.note(this.posed);
  }

  /** Returns the materials whose users have to be batched again. */
  #updateAssets({ editedAssets, releasedAssets }: Changes): Set<Material> {
    const rebatched = new Set<Material>();
    for (const asset of releasedAssets.keys()) {
      if (asset instanceof Material) this.materials.release(asset);
      if (asset instanceof Texture) this.#textures.release(asset);
    }
    for (const asset of editedAssets.keys()) {
      if (asset instanceof Texture) this.#textures.edited(asset);
      if (!(asset instanceof Material)) continue;
      if (this.materials.edited(asset)) rebatched.add(asset);
      if (rebatched.has(asset) || asset.reach > 0 || !(solidityOf(asset) & SlotFlag.Occludes)) this.casters.epoch++;
    }
    return rebatched;
  }

  #restyle(slot: number): void {
    const { slots, data } = this;
    const geometry = slots.geometries[slot];
    const flags = slots.flags.data[slot];
    // A slot that is hidden after it was shown keeps its batch, so that showing it again copies no vertices.
    if (!geometry?.cornerCount || (flags === 0 && !this.#batchesHidden && !this.batcher.has(slot))) {
      this.batcher.unassign(slot);
      data.dents.release(slot);
      return;
    }
    const entry = this.materials.get(slots.materials[slot] ?? (geometry.values.colors ? this.#white : this.#grey));
    const { tint, opacity, wireframe } = slots.inherited[slot];
    const looks = data.looks.reserve(slots.end * 2);
    looks.set(tint, slot * 8);
    looks[slot * 8 + 3] = opacity;
    looks[slot * 8 + 4] = entry.address;
    const node = slots.world.store.nodes[slot] as Node;
    looks[slot * 8 + 5] = 2 * this.scopeOf(node) + (flags & SlotFlag.ReceivesShadow ? 1 : 0);
    const dent = data.dents.write(node, geometry);
    looks[slot * 8 + 6] = dent;
    data.looks.mark(slot * 2, 2);
    for (const [column, table] of data.columns) writeColumn(column, table, node);
    const mirrored = (slots.states.data[slot] & SlotState.Mirrored) !== 0;
    const body = slots.bodies.get(slot);
    const { morphs = [] } = geometry.values;
    this.batcher.assign(slot, geometry, entry, {
      mirrored,
      wireframe,
      faded: opacity < 1,
      skinned: Boolean(body?.skinning),
      dented: dent >= 0,
      modes: data.parts.modesOf(slot, node),
      morphStride: body && morphs.length > 0 ? morphStride(morphs) : 0,
    });
  }

  setColumns(columns: readonly SlotColumn[]): void {
    const tables = this.data.columns;
    for (const [column, table] of tables) {
      if (columns.includes(column)) continue;
      table.dispose();
      tables.delete(column);
    }
    for (const column of columns.filter((wanted) => !tables.has(wanted))) {
      const table = new Table<Float32Array>(new Float32Array(0));
      tables.set(column, table);
      for (const node of this.slots.world.store.nodes)
        if (node && this.slots.geometries[node.index]) writeColumn(column, table, node);
    }
  }

  dispose(): void {
    this.#stopWatching();
    this.batcher.dispose();
    for (const table of this.data.tables) table.dispose();
  }
}

/** One bad node breaks all below it, and is the one to name. */
function topmostBroken(node: Node): Node {
  let culprit = node;
  for (let above = node.parent; above; above = above.parent) {
    const matrix = above.drawnMatrix;
    if (matrix.every(Number.isFinite) && matrix.slice(0, 12).some((value) => value !== 0)) break;
    culprit = above;
  }
  return culprit;
}

function writeColumn(column: SlotColumn, table: Table<Float32Array>, node: Node): void {
  table.reserve(node.index + 1).set(column.value(node), node.index * 4);
  table.mark(node.index, 1);
}
