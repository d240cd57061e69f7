import type { Plane } from 'three';
import { Change, type Changes, type Cursor } from '../core/journal.ts';
import type { Bounds, Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { Geometry } from '../geometry/geometry.ts';
import { type Column, Rows } from '../kernels/arena.ts';
import { BOX, MATRIX, PARENT, RUN, SlotState } from '../kernels/layout.ts';
import { Mesh } from '../scene/components.ts';
import type { Material } from '../scene/material.ts';
import { AT_ROOT, type Inherited, inherit, sameInherited } from './inherited.ts';
import { Shapes } from './shapes.ts';

export const SlotFlag = { Drawn: 1, CastsShadow: 2, ReceivesShadow: 4 } as const;

const RESTYLING = Change.Created | Change.Parent | Change.Visible | Change.Components;
const [UNRESOLVED, NEW, RESTYLED, PLACED] = [1, 2, 4, 8];

/**
 * What there is to draw, kept up to date from the journal: for each node with a mesh, a slot with its matrix, box,
 * material and look. A slot's number is its node's index. It needs no renderer.
 */
export class Slots {
  readonly world: World;
  /** The columns below grow with these rows. */
  readonly rows: Rows;
  /** From the geometry's positions to the world, less the origin. */
  readonly matrices: Column<Float32Array>;
  readonly boxes: Column<Float32Array>;
  /** `SlotFlag` bits; 0 for a slot that is hidden, broken or empty. */
  readonly flags: Column<Uint8Array>;
  /** `SlotState` bits. */
  readonly states: Column<Uint8Array>;
  /** After `cull`, the slots that passed. */
  readonly visible: Column<Uint32Array>;
  /** After `update`, the first `placedCount` are the slots whose matrix it wrote. */
  readonly placed: Column<Uint32Array>;
  placedCount = 0;
  /** After `update`, the slots that may differ in anything but their matrix. */
  readonly restyled: number[] = [];
  readonly geometries: (Geometry | null)[] = [];
  /** Null for the default. */
  readonly materials: (Material | null)[] = [];
  readonly inherited: Inherited[] = [AT_ROOT];
  origin: Vec3 = [0, 0, 0];
  readonly #cursor: Cursor;
  readonly #shapes: Shapes;
  readonly #shapeOf: Column<Uint32Array>;
  readonly #runs: Column<Uint8Array>;
  readonly #marks: Column<Uint8Array>;
  readonly #scratchRows: Rows;
  readonly #scratch: Column<Float32Array>;
  readonly #onBroken: (node: Node) => void;

  constructor(world: World, onBroken: (node: Node) => void = () => {}) {
    const { arena } = world.store.tree;
    this.world = world;
    this.#onBroken = onBroken;
    this.#cursor = world.cursor({ drawn: true, moves: true });
    this.#shapes = new Shapes(arena);
    this.#scratchRows = new Rows(arena);
    this.#scratch = this.#scratchRows.column(Float32Array, 4);
    this.rows = new Rows(arena);
    this.matrices = this.rows.column(Float32Array, MATRIX);
    this.boxes = this.rows.column(Float32Array, BOX);
    this.flags = this.rows.column(Uint8Array);
    this.states = this.rows.column(Uint8Array);
    this.visible = this.rows.column(Uint32Array);
    this.placed = this.rows.column(Uint32Array);
    this.#shapeOf = this.rows.column(Uint32Array);
    this.#runs = this.rows.column(Uint8Array, RUN);
    this.#marks = this.rows.column(Uint8Array);
  }

  /** One more than the highest slot. */
  get end(): number {
    return this.inherited.length;
  }

  /** Catches up with the world, at the cost of what changed. A new `origin` rewrites every matrix. */
  update(origin: Vec3 = this.origin): Changes {
    const changes = this.#cursor.take();
    const { end } = this.world.store.tree;
    this.rows.reserve(end);
    while (this.inherited.length < end) this.inherited.push(AT_ROOT);
    while (this.geometries.length < end) this.geometries.push(null);
    while (this.materials.length < end) this.materials.push(null);
    this.restyled.length = 0;
    this.placedCount = 0;

    for (const asset of changes.editedAssets.keys()) {
      if (asset instanceof Geometry) for (const slot of this.#shapes.refresh(asset)) this.#restyle(slot, true);
    }
    this.#readNodes(changes);
    if (origin.some((value, axis) => value !== this.origin[axis])) {
      this.origin = origin;
      for (let slot = 1; slot < end; slot++) this.#place(slot);
    }
    this.#writeMatrices();
    for (const slot of this.restyled) this.#writeFlags(slot);
    return changes;
  }

  #readNodes({ bits, indices, count }: Changes): void {
    const { nodes } = this.world.store;
    const unresolved: number[] = [];
    for (let i = 0; i < count; i++) {
      const slot = indices[i];
      const changed = bits[slot];
      if (changed & Change.Vacated) {
        this.#setGeometry(slot, null, null);
        this.inherited[slot] = AT_ROOT;
      }
      if (changed & RESTYLING && nodes[slot]) {
        this.#marks.data[slot] |= changed & Change.Created ? UNRESOLVED | NEW : UNRESOLVED;
        unresolved.push(slot);
      }
      if (changed & Change.Moved) this.#place(slot);
    }
    for (const slot of unresolved) if (this.#marks.data[slot] & UNRESOLVED) this.#resolve(slot);
  }

  /** Resolves a slot after its ancestors, since it inherits from them. */
  #resolve(slot: number): void {
    const { tree } = this.world.store;
    const path: number[] = [];
    for (let at = slot; at !== 0; at = tree.link(at, PARENT)) if (this.#marks.data[at] & UNRESOLVED) path.push(at);
    for (const at of path.reverse()) if (this.#marks.data[at] & UNRESOLVED) this.#resolveSubtree(at);
  }

  /** Goes no deeper where what flows down is as it was. */
  #resolveSubtree(top: number): void {
    const { tree, nodes } = this.world.store;
    for (let at = top; at !== 0; ) {
      const node = nodes[at] as Node;
      const inherited = inherit(this.inherited[tree.link(at, PARENT)], node);
      const deeper = !sameInherited(inherited, this.inherited[at]) || (this.#marks.data[at] & NEW) !== 0;
      const mesh = node.drawn(Mesh);
      const own = inherited.override ? null : mesh?.material;
      this.inherited[at] = inherited;
      this.#marks.data[at] &= ~(UNRESOLVED | NEW);
      this.#setGeometry(at, mesh?.geometry ?? null, own ?? inherited.material);
      at = tree.following(at, top, deeper);
    }
  }

  #setGeometry(slot: number, geometry: Geometry | null, material: Material | null): void {
    const before = this.geometries[slot];
    if (!before && !geometry) return;
    if (before !== geometry) {
      if (before) this.#shapes.leave(before, slot);
      const row = geometry ? this.#shapes.join(geometry, slot) : 0;
      this.#shapeOf.data[slot] = row;
      this.states.data[slot] = 0;
      this.geometries[slot] = geometry;
    }
    this.materials[slot] = geometry && material;
    // A slot that was not drawn may have been left out of its run's box.
    this.#restyle(slot, before !== geometry || this.flags.data[slot] === 0);
  }

  #restyle(slot: number, place: boolean): void {
    if (place) this.#place(slot);
    if (this.#marks.data[slot] & RESTYLED) return;
    this.#marks.data[slot] |= RESTYLED;
    this.restyled.push(slot);
  }

  #place(slot: number): void {
    const marks = this.#marks.data;
    if (marks[slot] & PLACED || this.geometries[slot] === null) return;
    marks[slot] |= PLACED;
    this.placed.data[this.placedCount++] = slot;
  }

  #writeMatrices(): void {
    const { tree } = this.world.store;
    const flips = tree.arena.kernels.placeSlots(
      this.placed.at,
      this.placedCount,
      tree.drawnWorlds.at,
      this.#shapeOf.at,
      this.#shapes.table.at,
      ...this.origin,
      this.matrices.at,
      this.boxes.at,
      this.#runs.at,
      this.states.at,
      this.visible.at,
    );
    const [marks, placed] = [this.#marks.data, this.placed.data];
    for (let i = 0; i < this.placedCount; i++) marks[placed[i]] &= ~PLACED;
    for (let i = 0; i < flips; i++) this.#restyle(this.visible.data[i], false);
  }

  #writeFlags(slot: number): void {
    const node = this.world.store.nodes[slot];
    const geometry = this.geometries[slot];
    const mesh = geometry && node?.drawn(Mesh);
    const { shown, opacity, wireframe } = this.inherited[slot];
    this.#marks.data[slot] = 0;
    this.flags.data[slot] = 0;
    if (!node || !mesh || !shown || opacity === 0 || geometry.cornerCount === 0) return;
    if (this.states.data[slot] & SlotState.Broken) {
      this.#onBroken(node);
      return;
    }
    const casts = mesh.castShadow && !wireframe && geometry.values.topology === 'triangles';
    this.flags.data[slot] =
      SlotFlag.Drawn | (casts ? SlotFlag.CastsShadow : 0) | (mesh.receiveShadow ? SlotFlag.ReceivesShadow : 0);
  }

  /** Lists in `visible` the slots with all the `wanted` flags that reach inside every plane, and returns how many. */
  cull(planes: readonly Plane[], wanted: number = SlotFlag.Drawn): number {
    this.#scratchRows.reserve(planes.length);
    const scratch = this.#scratch.data;
    for (const [i, { normal, constant }] of planes.entries()) {
      normal.toArray(scratch, i * 4);
      scratch[i * 4 + 3] = constant;
    }
    const { cullBoxes } = this.world.store.tree.arena.kernels;
    return cullBoxes(
      this.boxes.at,
      this.#runs.at,
      this.flags.at,
      this.end,
      wanted,
      this.#scratch.at,
      planes.length,
      this.visible.at,
    );
  }

  /** The box around the slots with all the `wanted` flags, relative to the origin. */
  bounds(wanted: number = SlotFlag.Drawn): Bounds | null {
    this.world.store.tree.arena.kernels.unionBoxes(this.boxes.at, this.flags.at, this.end, wanted, this.#scratch.at);
    const [x0, y0, z0, x1, y1, z1] = this.#scratch.data;
    return x0 <= x1 ? { min: [x0, y0, z0], max: [x1, y1, z1] } : null;
  }

  dispose(): void {
    this.#cursor.close();
    this.#shapes.dispose();
    this.#scratchRows.free();
    this.rows.free();
  }
}
