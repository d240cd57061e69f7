import type { Geometry } from '../../geometry/geometry.ts';
import type { Column } from '../../kernels/arena.ts';
import type { ShapeLevel } from '../../visibility/shapes.ts';
import type { Slots } from '../../visibility/slots.ts';
import type { Impostors } from '../impostors/impostors.ts';
import { Companions } from '../inside/companions.ts';
import { Tangles } from '../inside/tangles.ts';
import type { MaterialEntry } from '../shading/material-table.ts';
import { deforms } from '../shading/variant.ts';
import type { Batch } from './batch.ts';
import { type BufferCache, InstancedBatch } from './instanced.ts';
import { Page } from './page.ts';
import { expectedRoom } from './room.ts';
import { makeStyle, type SlotTraits, type Style, traitsCode } from './styles.ts';
import { arraysOf, type VertexArrays } from './vertex-arrays.ts';

/** A call costs about 20 µs, so the copies of a geometry get one of their own once they total this many corners. */
const CORNERS_WORTH_A_CALL = 32768;

/** The batches of one style. */
interface Family {
  readonly style: Style;
  readonly groups: Map<Geometry, Group>;
  readonly pages: Page[];
}

/** The slots of one style that show one geometry. */
interface Group {
  readonly family: Family;
  readonly geometry: Geometry;
  /** The version that `arrays` were made from. */
  version: number;
  arrays: VertexArrays | null;
  /** The levels that its slots were last merged with. */
  levels: readonly ShapeLevel[] | null;
  size: number;
  /** Its slots while it is merged, and those that have just joined once it is instanced. */
  readonly slots: Set<number>;
  instanced: InstancedBatch | null;
  /** The addresses of the materials that its slots have had. */
  readonly materials: Set<number>;
}

/** Gives each drawn slot a batch: big or often repeated geometry is instanced, and the rest is merged into pages. */
export class Batcher {
  /** By id; 0 is none. */
  readonly batches: (Batch | null)[] = [null];
  readonly batchOf: Column<Uint32Array>;
  impostors: Impostors | null = null;
  readonly tangles: Tangles;
  /** Null in a batcher that holds another's companions. */
  readonly companions: Companions | null;
  readonly #slots: Slots;
  /** By level, each made when a page first needs it. */
  readonly #ranges: Column<Uint32Array>[] = [];
  readonly #groupOf: (Group | null)[] = [];
  readonly #families = new Map<string, Family>();
  /** For one round of assignments, since building a style's key is slow. */
  readonly #recent = new Map<string, Map<number, Family>>();
  readonly #buffers: BufferCache = { plain: new Map(), edges: new Map(), bothSides: new Map() };
  readonly #freeIds: number[] = [];
  readonly #changedGroups = new Set<Group>();
  readonly #changedPages = new Set<Page>();

  constructor(slots: Slots, accompanied = true) {
    this.tangles = new Tangles(slots);
    this.companions = accompanied ? new Companions(slots, () => new Batcher(slots, false)) : null;
    this.batchOf = slots.rows.column(Uint32Array);
    this.#slots = slots;
  }

  readonly #rangesAt = (level: number): Column<Uint32Array> => {
    this.#ranges[level] ??= this.#slots.rows.column(Uint32Array, 2);
    return this.#ranges[level];
  };

  /** Has the next commit read a geometry's levels again. */
  refresh(geometry: Geometry): void {
    for (const { groups } of this.#families.values()) {
      const group = groups.get(geometry);
      if (group) this.#changedGroups.add(group);
    }
  }

  get hasGlass(): boolean {
    return this.batches.some((batch) => batch?.style.variant.lobes.transmission);
  }

  has(slot: number): boolean {
    return Boolean(this.#groupOf[slot]);
  }

  assign(slot: number, geometry: Geometry, material: MaterialEntry, given: SlotTraits): void {
    const { priority } = this.#slots.inherited[slot].marking;
    const traits = priority === 0 ? given : { ...given, priority };
    const family = this.#family(material, geometry, traits);
    const { sorted, variant } = family.style;
    this.tangles.set(
      slot,
      sorted && this.#slots.flags.data[slot] !== 0 && priority === 0 && !variant.lobes.transmission,
    );
    this.companions?.assign(slot, geometry, material, traits);
    let group = family.groups.get(geometry);
    if (!group) {
      group = {
        family,
        geometry,
        version: -1,
        arrays: null,
        levels: null,
        size: 0,
        slots: new Set(),
        instanced: null,
        materials: new Set(),
      };
      family.groups.set(geometry, group);
    }
    group.materials.add(material.address);
    if (group.version !== geometry.version) this.#changedGroups.add(group);
    if (this.#groupOf[slot] === group) return;
    this.#leave(slot);
    this.#groupOf[slot] = group;
    group.size++;
    group.slots.add(slot);
    this.#changedGroups.add(group);
  }

  unassign(slot: number): void {
    this.tangles.set(slot, false);
    this.companions?.unassign(slot);
    this.#leave(slot);
  }

  #leave(slot: number): void {
    while (this.#groupOf.length <= slot) this.#groupOf.push(null);
    const group = this.#groupOf[slot];
    if (!group) return;
    this.#groupOf[slot] = null;
    group.size--;
    group.slots.delete(slot);
    this.#changedGroups.add(group);
    this.#leavePage(slot);
  }

  /** Ends a round of assignments. */
  commit(): void {
    this.tangles.follow();
    this.companions?.commit();
    if (this.#recent.size > 0) this.#recent.clear();
    if (this.#changedGroups.size === 0) return;
    for (const group of this.#changedGroups) this.#settle(group);
    for (const page of this.#changedPages) if (!page.empty) page.commit();
    for (const { family } of this.#changedGroups) {
      for (const page of family.pages.filter(({ empty }) => empty)) {
        family.pages.splice(family.pages.indexOf(page), 1);
        this.#close(page);
      }
      if (family.groups.size === 0) this.#families.delete(family.style.key);
    }
    this.#changedGroups.clear();
    this.#changedPages.clear();
  }

  #family(material: MaterialEntry, geometry: Geometry, traits: SlotTraits): Family {
    const byTraits = this.#recent.get(material.key) ?? new Map<number, Family>();
    this.#recent.set(material.key, byTraits);
    const code = traitsCode(geometry, traits);
    let family = byTraits.get(code);
    if (!family) {
      const style = makeStyle(material, geometry, traits);
      family = this.#families.get(style.key) ?? { style, groups: new Map(), pages: [] };
      this.#families.set(style.key, family);
      byTraits.set(code, family);
    }
    return family;
  }

  #settle(group: Group): void {
    const { family, geometry, slots } = group;
    const edited = group.version !== geometry.version;
    const levels = this.#slots.shapes.get(geometry)?.levels ?? [];
    group.version = geometry.version;
    if (group.size === 0) {
      if (group.instanced) this.#close(group.instanced);
      family.groups.delete(geometry);
    } else if (
      group.instanced ||
      deforms(family.style.variant) ||
      group.size * Math.max(geometry.cornerCount, geometry.vertexCount) >= CORNERS_WORTH_A_CALL
    ) {
      group.instanced ??= this.#open(new InstancedBatch(family.style, geometry, this.#buffers));
      group.instanced.refresh();
      // A card cannot be cut open.
      const impostors = family.style.variant.modes.inside ? null : this.impostors;
      group.instanced.setLevels(levels, (source) => impostors?.batchFor(family.style, source, group.materials) ?? null);
      group.arrays = null;
      for (const slot of slots) {
        this.#leavePage(slot);
        this.batchOf.data[slot] = group.instanced.id;
      }
      slots.clear();
    } else {
      if (edited || !group.arrays) group.arrays = arraysOf(geometry, family.style.form, group.arrays);
      const coarser = levels.map((level) => arraysOf(level.geometry, family.style.form, null));
      for (const slot of slots) {
        const unwritten = edited || this.batchOf.data[slot] === 0;
        if (unwritten) this.#merge(slot, group, group.arrays);
        if (!unwritten && levels === group.levels) continue;
        const page = this.batches[this.batchOf.data[slot]] as Page;
        page.putLevels(slot, coarser, this.#rangesAt);
        this.#changedPages.add(page);
      }
      group.levels = levels;
    }
  }

  #merge(slot: number, { family, geometry }: Group, arrays: VertexArrays): void {
    const room = expectedRoom.get(geometry);
    let page =
      (this.batches[this.batchOf.data[slot]] as Page | null) ??
      (room && family.pages.find((open) => open.hasRoomFor(arrays))) ??
      family.pages.findLast((open) => open.hasRoomFor(arrays));
    if (!page) {
      page = this.#open(new Page(family.style, this.#rangesAt(0), family.pages.length === 0 ? room : undefined));
      family.pages.push(page);
    }
    page.put(slot, arrays);
    this.#changedPages.add(page);
    this.batchOf.data[slot] = page.id;
  }

  #leavePage(slot: number): void {
    const batch = this.batches[this.batchOf.data[slot]];
    this.batchOf.data[slot] = 0;
    if (!(batch instanceof Page)) return;
    batch.remove(slot);
    this.#changedPages.add(batch);
  }

  #open<T extends Batch>(batch: T): T {
    batch.id = this.#freeIds.pop() ?? this.batches.length;
    this.batches[batch.id] = batch;
    return batch;
  }

  #close(batch: Batch): void {
    batch.dispose();
    this.batches[batch.id] = null;
    this.#freeIds.push(batch.id);
  }

  dispose(): void {
    for (const batch of this.batches) batch?.dispose();
    this.impostors?.dispose();
    this.companions?.dispose();
    this.#slots.rows.free(this.batchOf, ...this.#ranges);
  }
}
