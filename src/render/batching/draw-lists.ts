import { type Object3D, type RenderTarget, Scene, type WebGPURenderer } from 'three/webgpu';
import { type Column, Rows } from '../../kernels/arena.ts';
import { planesOf, type View } from '../../scene/view.ts';
import { SlotFlag, type Slots } from '../../visibility/slots.ts';
import type { ViewCamera } from '../gpu/view-camera.ts';
import type { Programs, Purpose } from '../shading/programs.ts';
import type { ShaderData } from '../shading/shared.ts';
import type { Batch } from './batch.ts';
import type { Batcher } from './batcher.ts';
import { InstancedBatch } from './instanced.ts';
import { Sorter } from './sorting.ts';

/** What one view draws: for each call, a batch and a stretch of the frame's list of slots. */
export interface DrawList {
  readonly purpose: Purpose;
  readonly calls: { batch: Batch; first: number; count: number }[];
  readonly visible: number;
}

export interface Submitted {
  drawCalls: number;
  trianglesDrawn: number;
}

/** Each warming costs a pass, and the page waits for all the batches in one. */
const WARMED_TOGETHER = 8;

/** Culls each view of a frame into a list, so that all are uploaded together before anything is drawn. */
export class DrawLists {
  /** Metres by which hooks may move a vertex. */
  reach = 0;
  readonly #slots: Slots;
  readonly #batcher: Batcher;
  readonly #data: ShaderData;
  readonly #programs: Programs;
  readonly #listRows: Rows;
  /** The slots of every call in the frame. */
  readonly #list: Column<Uint32Array>;
  readonly #batchRows: Rows;
  readonly #batchEnds: Column<Uint32Array>;
  readonly #scene = Object.assign(new Scene(), { matrixWorldAutoUpdate: false });
  readonly #sorter = new Sorter();
  #length = 0;
  #pass = 0;

  constructor(slots: Slots, batcher: Batcher, data: ShaderData, programs: Programs) {
    this.#slots = slots;
    this.#batcher = batcher;
    this.#data = data;
    this.#programs = programs;
    this.#listRows = new Rows(slots.world.store.tree.arena);
    this.#list = this.#listRows.column(Uint32Array);
    this.#batchRows = new Rows(slots.world.store.tree.arena);
    this.#batchEnds = this.#batchRows.column(Uint32Array);
  }

  beginFrame(): void {
    this.#length = 0;
  }

  cull(view: View, purpose: Purpose): DrawList {
    const slots = this.#slots;
    const { batches, batchOf } = this.#batcher;
    this.#batchRows.reserve(batches.length);
    const planes = planesOf(view, slots.origin);
    for (const plane of planes) plane.constant += this.reach;
    const visible = slots.cull(planes, purpose === 'depth' ? SlotFlag.CastsShadow : SlotFlag.Drawn);
    const start = this.#length;
    this.#listRows.reserve(start + visible);
    const { groupByBatch } = slots.world.store.tree.arena.kernels;
    groupByBatch(slots.visible.at, visible, batchOf.at, batches.length, this.#batchEnds.at, this.#list.at + start * 4);

    const list: DrawList = { purpose, calls: [], visible };
    const toSort: Uint32Array[] = [];
    const ends = this.#batchEnds.data;
    for (let id = 1; id < batches.length; id++) {
      if (ends[id] === ends[id - 1]) continue;
      const batch = batches[id] as Batch;
      const [from, to] = [start + ends[id - 1], start + ends[id]];
      if (batch.style.sorted && purpose === 'color') {
        toSort.push(this.#list.data.slice(from, to));
      } else {
        if (from !== this.#length) this.#list.data.copyWithin(this.#length, from, to);
        this.#append(list, batch, to - from);
      }
    }
    if (toSort.length > 0) this.#appendBackToFront(list, view, toSort);
    return list;
  }

  /** Adds the next slots of the frame's list, joining them to the last call where they can. */
  #append({ calls }: DrawList, batch: Batch, count: number): void {
    const last = calls.at(-1);
    if (last?.batch === batch) last.count += count;
    else calls.push({ batch, first: this.#length, count });
    if (batch instanceof InstancedBatch) this.#data.instances.mark(this.#length, count);
    this.#length += count;
  }

  #appendBackToFront(list: DrawList, view: View, groups: readonly Uint32Array[]): void {
    const { batches, batchOf } = this.#batcher;
    const total = groups.reduce((sum, members) => sum + members.length, 0);
    const sorted = this.#list.data.subarray(this.#length, this.#length + total);
    this.#sorter.sort(this.#slots, view, groups, batchOf.data, sorted);
    for (const slot of sorted) this.#append(list, batches[batchOf.data[slot]] as Batch, 1);
  }

  /** Hands the frame's list to its table, once every view is culled. */
  endFrame(): void {
    this.#data.instances.data = this.#list.data;
  }

  /**
   * Has three.js build the shaders and send the buffers that a list needs, by drawing none of each new batch.
   * Stops at `deadline`, and returns whether it is done.
   */
  warm(renderer: WebGPURenderer, target: RenderTarget, camera: ViewCamera, list: DrawList, deadline: number): boolean {
    const cold = list.calls.filter(({ batch }) => !batch.isWarm(this.#programs, list.purpose));
    while (cold.length > 0) {
      const calls = cold.splice(0, WARMED_TOGETHER).map(({ batch }) => ({ batch, first: 0, count: 0 }));
      renderer.autoClear = false;
      renderer.setRenderTarget(target);
      this.draw(renderer, camera, { ...list, calls });
      if (performance.now() > deadline) break;
    }
    return cold.length === 0;
  }

  /** Draws a list into the renderer's target, and adds what that took to `totals`. */
  draw(renderer: WebGPURenderer, camera: ViewCamera, list: DrawList, totals?: Submitted, backdrop?: Object3D): void {
    const { children } = this.#scene;
    const multiDraw = 'isWebGLBackend' in renderer.backend;
    this.#pass++;
    if (backdrop) children.push(backdrop);
    for (const { batch, first, count } of list.calls) {
      const call = batch.nextCall(this.#pass, this.#programs, list.purpose);
      call.firstSlot = first;
      call.slotCount = count;
      const corners = batch.fill(call, this.#list.data);
      children.push(call);
      if (!totals) continue;
      totals.drawCalls += call.isBatchedMesh && !multiDraw ? call._multiDrawCount : 1;
      const { variant, form } = batch.style;
      if (variant.topology === 'triangles')
        totals.trianglesDrawn += Math.floor(corners / (form === 'bothSides' ? 6 : 3));
    }
    try {
      renderer.render(this.#scene, camera);
    } finally {
      children.length = 0;
    }
  }

  dispose(): void {
    this.#batchRows.free();
    this.#listRows.free();
  }
}
