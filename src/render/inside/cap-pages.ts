import type { Geometry, GeometryData } from '../../geometry/geometry.ts';
import type { Column } from '../../kernels/arena.ts';
import { BOX, HIGH } from '../../kernels/layout.ts';
import { type Cap, capOf, sizeOf } from '../../visibility/caps.ts';
import type { Slots } from '../../visibility/slots.ts';
import { Page } from '../batching/page.ts';
import type { Style } from '../batching/styles.ts';
import type { VertexArrays } from '../batching/vertex-arrays.ts';

/** Caps that are nested deeper share their depth. */
const MAX_RANK = 64;
/** Keeps a page's buffers and shaders while no cut passes through its meshes. The root's slot draws nothing. */
const BLANK: Cap = { positions: new Float32Array(9), normals: new Float32Array(9), vertex: 0 };

/** A cap has the colour of one vertex throughout, and its rank in place of a second set of coordinates. */
function arraysOf({ positions, normals, vertex }: Cap, source: GeometryData, rank: number): VertexArrays {
  const repeated = (array: ArrayLike<number> | undefined, size: number, at: number): Float32Array | undefined =>
    array && new Float32Array((positions.length / 3) * size).map((_, i) => array[at * size + (i % size)]);
  const [uvs, colors] = [repeated(source.uvs, 2, vertex), repeated(source.colors, 4, vertex)];
  return { source, positions, normals, uvs, colors, uvs1: repeated([rank, 0], 2, 0) };
}

/** The caps of cut meshes, merged by style. Each is drawn with its mesh's slot, and so with its matrix, material and look. */
export class CapPages {
  readonly batches: (Page | null)[] = [null];
  readonly batchOf: Column<Uint32Array>;
  readonly #slots: Slots;
  readonly #ranges: Column<Uint32Array>;
  readonly #pages = new Map<string, Page>();
  /** Every slot that has a cut, and where its cap goes. */
  readonly #homes = new Map<number, Page>();
  readonly #written = new Map<number, { cap: Cap; rank: number; arrays: VertexArrays }>();
  readonly #changed = new Set<Page>();
  /** Whether meshes or cuts may have moved. */
  stale = false;

  constructor(slots: Slots) {
    this.#slots = slots;
    this.batchOf = slots.rows.column(Uint32Array);
    this.#ranges = slots.rows.column(Uint32Array, 2);
  }

  get empty(): boolean {
    return this.#homes.size === 0;
  }

  assign(slot: number, style: Style): void {
    let page = this.#pages.get(style.key);
    if (!page) {
      page = new Page(style, this.#ranges);
      page.id = this.batches.push(page) - 1;
      page.put(0, arraysOf(BLANK, (this.#slots.geometries[slot] as Geometry).values, 0));
      this.#pages.set(style.key, page);
      this.#changed.add(page);
    }
    if (this.#homes.get(slot) !== page) this.unassign(slot);
    this.#homes.set(slot, page);
    this.stale = true;
  }

  unassign(slot: number): void {
    this.#erase(slot);
    if (this.#homes.delete(slot)) this.stale = true;
  }

  #erase(slot: number): void {
    if (!this.#written.delete(slot)) return;
    const page = this.#homes.get(slot) as Page;
    page.remove(slot);
    this.#changed.add(page);
    this.batchOf.data[slot] = 0;
  }

  /** A slot's cap as it is drawn. */
  arraysOf(slot: number): VertexArrays | undefined {
    return this.#written.get(slot)?.arrays;
  }

  /** Works out the caps that have changed. */
  refresh(): void {
    if (!this.stale) return;
    this.stale = false;
    const slots = this.#slots;
    const capped: { slot: number; cap: Cap; size: number; rank: number }[] = [];
    for (const slot of this.#homes.keys()) {
      const cap = slots.flags.data[slot] ? capOf(slots, slot) : null;
      if (cap) capped.push({ slot, cap, size: sizeOf(slots, slot), rank: 0 });
      else this.#erase(slot);
    }
    capped.sort((a, b) => b.size - a.size || a.slot - b.slot);
    const boxes = slots.boxes.data;
    for (const [index, own] of capped.entries()) {
      for (let i = 0; i < index; i++)
        if (capped[i].rank >= own.rank && overlap(boxes, capped[i].slot * BOX, own.slot * BOX))
          own.rank = Math.min(capped[i].rank + 1, MAX_RANK);
      const { slot, cap, rank } = own;
      const [before, page] = [this.#written.get(slot), this.#homes.get(slot) as Page];
      if (before?.cap === cap && before.rank === rank) continue;
      const arrays = arraysOf(cap, (slots.geometries[slot] as Geometry).values, rank);
      page.put(slot, arrays);
      this.#written.set(slot, { cap, rank, arrays });
      this.#changed.add(page);
      this.batchOf.data[slot] = page.id;
    }
    for (const page of this.#changed) page.commit();
    this.#changed.clear();
  }

  dispose(): void {
    for (const page of this.batches) page?.dispose();
    this.#slots.rows.free(this.batchOf, this.#ranges);
  }
}

function overlap(boxes: Float32Array, a: number, b: number): boolean {
  for (let axis = 0; axis < 3; axis++)
    if (boxes[a + axis] >= boxes[b + HIGH + axis] || boxes[b + axis] >= boxes[a + HIGH + axis]) return false;
  return true;
}
