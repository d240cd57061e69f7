import type { Plane } from 'three';
import { Change, type Changes, type Cursor } from '../core/journal.ts';
import type { Bounds, Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { World } from '../core/world.ts';
import { isDeformable } from '../geometry/deform.ts';
import { Geometry } from '../geometry/geometry.ts';
import { type Arena, type Column, Rows } from '../kernels/arena.ts';
import { BOX, FIRST_CHILD, MATRIX, NEXT, PARENT, SlotState } from '../kernels/layout.ts';
import { Mesh } from '../scene/components.ts';
import { Dent } from '../scene/feel.ts';
import { Material } from '../scene/material.ts';
import { isAid } from './aids.ts';
import { Bands } from './bands.ts';
import { Bodies } from './bodies.ts';
import { Cuts } from './cuts.ts';
import { paintOf, SlotFlag, solidityOf } from './flags.ts';
import { AT_ROOT, type Inherited, inherit, sameInherited } from './inherited.ts';
import { walkRay } from './ray-walk.ts';
import { Shapes } from './shapes.ts';
import { SpatialIndex } from './spatial-index.ts';

export { SlotFlag };

/** Hears of every update, whoever asked for it, while `placed` and `restyled` stand. */
export interface SlotWatcher {
  updated(changes: Changes): void;
  broken(node: Node, cause: string): void;
}

const RESTYLING = Change.Created | Change.Parent | Change.Visible | Change.Components;
const REORDERING = Change.Created | Change.Parent | Change.Vacated;
const [UNRESOLVED, NEW, RESTYLED, PLACED] = [1, 2, 4, 8];
const shared = new WeakMap<World, Slots>();

/**
 * What there is to draw, kept up to date from the journal: for each node with a mesh, a slot with its matrix, box,
 * material and look, and an index over them. A slot's number is its node's index. It needs no renderer.
 */
export class Slots {
  readonly world: World;
  readonly arena: Arena;
  readonly index: SpatialIndex;
  readonly shapes: Shapes;
  readonly bodies: Bodies;
  readonly cuts: Cuts;
  /** Null until a node has a `Lod`. */
  bands: Bands | null = null;
  /** The columns below grow with these rows. */
  readonly rows: Rows;
  /** From the geometry's positions to the world, less the origin. */
  readonly matrices: Column<Float32Array>;
  readonly boxes: Column<Float32Array>;
  readonly shapeOf: Column<Uint32Array>;
  /** `SlotFlag` bits. */
  readonly flags: Column<Uint8Array>;
  /** Slots whose bytes differ have different colours, as they were when last restyled. */
  readonly paints: Column<Uint8Array>;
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
  /** The row of `shapes` that has a slot's box: its geometry's, or its own if it deforms. */
  readonly #boxOf: Column<Uint32Array>;
  readonly #marks: Column<Uint8Array>;
  /** How each material hid things when it was last used. */
  readonly #solidities = new WeakMap<Material, number>();
  /** And how far it moved vertices. */
  readonly #reaches = new WeakMap<Material, number>();
  readonly #isolated = new Set<number>();
  #cursor: Cursor;
  #watchers: readonly SlotWatcher[] = [];
  #allMisplaced = false;

  /** The one that a world's renderer and queries share, made on first use. */
  static of(world: World): Slots {
    const slots = shared.get(world) ?? new Slots(world);
    shared.set(world, slots);
    return slots;
  }

  constructor(world: World) {
    this.world = world;
    this.arena = world.store.tree.arena;
    this.#cursor = world.cursor({ drawn: true, moves: true });
    this.shapes = new Shapes(this.arena);
    this.rows = new Rows(this.arena);
    this.matrices = this.rows.column(Float32Array, MATRIX);
    this.boxes = this.rows.column(Float32Array, BOX);
    this.flags = this.rows.column(Uint8Array);
    this.paints = this.rows.column(Uint8Array);
    this.states = this.rows.column(Uint8Array);
    this.visible = this.rows.column(Uint32Array);
    this.placed = this.rows.column(Uint32Array);
    this.shapeOf = this.rows.column(Uint32Array);
    this.#boxOf = this.rows.column(Uint32Array);
    this.bodies = new Bodies(world, this.shapes, this.geometries);
    this.cuts = new Cuts(world);
    this.#marks = this.rows.column(Uint8Array);
    this.index = new SpatialIndex(this.arena, this);
  }

  /** The next update lists the whole world for it. Returns a function that ends the watch. */
  watch(watcher: SlotWatcher): () => void {
    if (this.end > 1) {
      this.update();
      this.#cursor.close();
      this.#cursor = this.world.cursor({ drawn: true, moves: true });
      this.#allMisplaced = true;
    }
    this.#watchers = [...this.#watchers, watcher];
    return () => {
      this.#watchers = this.#watchers.filter((other) => other !== watcher);
    };
  }

  /** One more than the highest slot. */
  get end(): number {
    return this.inherited.length;
  }

  /** Catches up with the world, at the cost of what changed. A new `origin` rewrites every matrix. */
  update(origin: Vec3 = this.origin): Changes {
    const changes = this.#cursor.take();
    const { end } = this.world.store.tree;
    // After a large load, the new slots take the tree's spare room before any new memory.
    if (end > 2 * this.rows.capacity) this.world.store.tree.trim();
    this.rows.reserve(end);
    while (this.inherited.length < end) this.inherited.push(AT_ROOT);
    while (this.geometries.length < end) this.geometries.push(null);
    while (this.materials.length < end) this.materials.push(null);
    this.restyled.length = 0;
    this.placedCount = 0;

    this.#readAssets(changes);
    this.#readNodes(changes);
    this.cuts.update(changes, this.#restyleSubtree);
    this.#readIsolation();
    this.#readPoses(changes);
    if (this.#allMisplaced || origin.some((value, axis) => value !== this.origin[axis])) {
      this.origin = origin;
      this.#allMisplaced = false;
      for (let slot = 1; slot < end; slot++) this.#place(slot);
    }
    this.#writeMatrices();
    for (const slot of this.restyled) {
      this.#marks.data[slot] = 0;
      this.flags.data[slot] = this.#flagsOf(slot);
      this.paints.data[slot] = paintOf(this.materials[slot], this.inherited[slot].tint);
      this.index.assign(slot, this.flags.data[slot] ? this.#sectorOf(slot) : undefined);
    }
    if (this.placedCount + this.restyled.length > 0) this.index.commit(this.placed, this.placedCount, this.#sectorOf);
    else this.index.tighten();
    for (const watcher of this.#watchers) watcher.updated(changes);
    return changes;
  }

  readonly #sectorOf = (slot: number): Node | null => this.inherited[slot].sector;

  /** A bit for each of `cuts.all` that cuts a slot. */
  cutsOf(slot: number): number {
    if (this.cuts.all.length === 0) return 0;
    const { marking, sector } = this.inherited[slot];
    return marking.cuttable && !isAid(this.world.store.nodes[slot] as Node) ? this.cuts.maskOf(slot, sector) : 0;
  }

  readonly #restyleSubtree = (top: number): void => {
    for (const { index } of this.world.store.subtree(top)) if (this.geometries[index]) this.#restyle(index, false);
  };

  #readIsolation(): void {
    const isolated = this.#isolated;
    const before = isolated.size > 0;
    for (const slot of this.restyled) {
      const { marking, shown } = this.inherited[slot];
      if (marking.isolate && shown && this.geometries[slot]) isolated.add(slot);
      else if (before) isolated.delete(slot);
    }
    if (before !== isolated.size > 0) this.#restyleSubtree(0);
  }

  #readAssets({ editedAssets }: Changes): void {
    const changed = new Set<Material | null>();
    for (const asset of editedAssets.keys()) {
      if (asset instanceof Geometry) for (const slot of this.shapes.edited(asset)) this.#restyle(slot, true);
      if (!(asset instanceof Material)) continue;
      if (this.#solidities.get(asset) !== solidityOf(asset) || (this.#reaches.get(asset) ?? 0) !== asset.reach)
        changed.add(asset);
    }
    for (let slot = 1; changed.size > 0 && slot < this.end; slot++) {
      if (changed.has(this.materials[slot])) this.#restyle(slot, false);
    }
  }

  #readNodes({ bits, indices, count }: Changes): void {
    const { nodes, tree } = this.world.store;
    const unresolved: number[] = [];
    const reordered = new Set<number>();
    for (let i = 0; i < count; i++) {
      const slot = indices[i];
      const changed = bits[slot];
      if (changed & REORDERING && this.bands) {
        reordered.add(this.bands.groupOf(slot)).add(nodes[slot] ? tree.link(slot, PARENT) : 0);
      }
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
    // A level that comes or goes changes the ranks of the others.
    for (const group of reordered) {
      for (let at = this.inherited[group].lod ? tree.link(group, FIRST_CHILD) : 0; at !== 0; at = tree.link(at, NEXT)) {
        this.#marks.data[at] |= UNRESOLVED;
        unresolved.push(at);
      }
    }
    for (const slot of unresolved) if (this.#marks.data[slot] & UNRESOLVED) this.#resolve(slot);
  }

  #readPoses(changes: Changes): void {
    const [{ bodies }, { nodes }] = [this, this.world.store];
    bodies.read(changes, this.#rebind);
    for (const slot of this.restyled) {
      const geometry = this.geometries[slot];
      const mayDeform = geometry !== null && (isDeformable(geometry.values) || nodes[slot]?.drawn(Dent) !== undefined);
      const material = this.materials[slot];
      const reach = material?.reach ?? 0;
      if (material && (reach > 0 || this.#reaches.has(material))) this.#reaches.set(material, reach);
      const deforms = bodies.get(slot) !== undefined || mayDeform || reach > 0;
      const body = deforms ? bodies.assign(slot, reach) : undefined;
      this.#boxOf.data[slot] = body?.row ?? this.shapeOf.data[slot];
      if (deforms) this.#place(slot);
    }
    bodies.follow(this.#replace);
  }

  readonly #rebind = (slot: number): void => this.#restyle(slot, true);
  readonly #replace = (slot: number): void => this.#place(slot);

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
      const inherited = inherit(this.inherited[tree.link(at, PARENT)], node, this.#writeBand(at));
      if (this.bands) this.bands.bandOf.data[at] = inherited.band;
      const deeper = !sameInherited(inherited, this.inherited[at]) || (this.#marks.data[at] & NEW) !== 0;
      const mesh = node.drawn(Mesh);
      const own = inherited.override ? null : mesh?.material;
      this.inherited[at] = inherited;
      this.#marks.data[at] &= ~(UNRESOLVED | NEW);
      this.#setGeometry(at, mesh?.geometry ?? null, own ?? inherited.material);
      at = tree.following(at, top, deeper);
    }
  }

  /** Returns the node's rank, if it is the top of an artist-made level. */
  #writeBand(top: number): number {
    const { tree } = this.world.store;
    const group = tree.link(top, PARENT);
    const { lod, band } = this.inherited[group];
    this.bands?.clear(top);
    if (!lod) return 0;
    // Past the last value, every level is alike in never showing.
    const last = Math.max(lod.distances.length, lod.errors.length) + 1;
    let rank = 0;
    for (let at = tree.link(group, FIRST_CHILD); at !== top && rank < last; at = tree.link(at, NEXT)) rank++;
    this.bands ??= new Bands(this.rows);
    this.bands.write(top, group, lod, rank, band);
    return rank;
  }

  #setGeometry(slot: number, geometry: Geometry | null, material: Material | null): void {
    const before = this.geometries[slot];
    if (!before && !geometry) return;
    if (before !== geometry) {
      if (before) this.shapes.leave(before, slot);
      const row = geometry ? this.shapes.join(geometry, slot) : 0;
      this.shapeOf.data[slot] = row;
      this.states.data[slot] = 0;
      this.geometries[slot] = geometry;
    }
    this.materials[slot] = geometry && material;
    this.#restyle(slot, before !== geometry);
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
      this.#boxOf.at,
      this.shapes.table.at,
      ...this.origin,
      this.matrices.at,
      this.boxes.at,
      this.states.at,
      this.visible.at,
    );
    const [marks, placed] = [this.#marks.data, this.placed.data];
    for (let i = 0; i < this.placedCount; i++) marks[placed[i]] &= ~PLACED;
    for (let i = 0; i < flips; i++) this.#restyle(this.visible.data[i], false);
  }

  #flagsOf(slot: number): number {
    const node = this.world.store.nodes[slot];
    const [geometry, material] = [this.geometries[slot], this.materials[slot]];
    const mesh = geometry && node?.drawn(Mesh);
    const { shown, opacity, wireframe, band, coarse, marking } = this.inherited[slot];
    if (!node || !mesh || !shown || opacity === 0 || geometry.cornerCount === 0) return 0;
    if (this.#isolated.size > 0 && !marking.isolate && !isAid(node)) return 0;
    const state = this.states.data[slot];
    if (state & (SlotState.Broken | SlotState.Collapsed)) {
      const cause = state & SlotState.Broken ? 'its transform or vertices are not finite' : 'its scale is zero';
      for (const watcher of this.#watchers) watcher.broken(node, cause);
      // A point still has a place, where queries find it.
      if (state & SlotState.Broken) return 0;
    }
    const { topology } = geometry.values;
    const filled = topology === 'triangles' && !wireframe;
    const rigid = !this.bodies.get(slot);
    const whole = !marking.xray && this.cutsOf(slot) === 0;
    const solidity = solidityOf(material);
    if (material) this.#solidities.set(material, solidity);
    return (
      SlotFlag.Drawn |
      (filled && mesh.castShadow && !marking.xray ? SlotFlag.CastsShadow : 0) |
      (mesh.receiveShadow ? SlotFlag.ReceivesShadow : 0) |
      (coarse ? 0 : SlotFlag.Queried) |
      (filled && rigid && whole && opacity === 1 && marking.priority >= 0 ? solidity : 0) |
      (filled && rigid && whole && band === 0 && !marking.edges && !marking.outline ? 0 : SlotFlag.Unmerged) |
      (topology === 'points' ? SlotFlag.Overhangs : 0)
    );
  }

  /** Lists in `visible` a sector's slots with the `wanted` flag that reach inside every plane, and returns how many. */
  cull(planes: readonly Plane[], wanted: number = SlotFlag.Drawn, sector: Node | null = null): number {
    const root = this.index.rootOf(sector);
    if (root === 0) return 0;
    this.index.reserveWalk(planes.length);
    this.index.beginWalk(planes, wanted);
    this.arena.kernels.walk(root, 0);
    return this.arena.kernels.listFound(this.end, this.visible.at);
  }

  /** Visits the queried slots whose boxes a ray in the world meets. `visit` returns how far along it anything matters. */
  alongRay(start: Vec3, direction: Vec3, sector: Node | null, visit: (slot: number) => number): void {
    const [x, y, z] = this.origin;
    walkRay(this, this.index.rootOf(sector), [start[0] - x, start[1] - y, start[2] - z], direction, visit);
  }

  /** The box around a sector's slots with the `wanted` flag, relative to the origin. */
  bounds(wanted: number = SlotFlag.Drawn, sector: Node | null = null): Bounds | null {
    return this.index.bounds(wanted, sector);
  }

  dispose(): void {
    this.#cursor.close();
    for (const part of [this.shapes, this.index]) part.dispose();
    this.rows.free();
  }
}
