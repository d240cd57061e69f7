import {
  type Box3,
  type BufferGeometry,
  type Camera,
  type Material,
  type Mesh,
  type Object3D,
  type RenderTarget,
  Scene,
  type WebGPURenderer,
} from 'three/webgpu';
import { type Column, Rows } from '../../kernels/arena.ts';
import { Entry } from '../../kernels/layout.ts';
import type { View } from '../../scene/view.ts';
import type { Culling, Sight } from '../../visibility/culling.ts';
import type { Pixels } from '../../visibility/occlusion.ts';
import { SlotFlag, type Slots } from '../../visibility/slots.ts';
import type { Drawn } from '../drawers/drawer.ts';
import type { ViewCamera } from '../gpu/view-camera.ts';
import type { Batched } from '../inside/companions.ts';
import { Phase } from '../inside/modes.ts';
import type { Tangle } from '../inside/tangles.ts';
import type { Programs, Purpose } from '../shading/programs.ts';
import type { ShaderData } from '../shading/shared.ts';
import { deforms } from '../shading/variant.ts';
import type { Batch, Manner } from './batch.ts';
import type { Batcher } from './batcher.ts';
import { BlendOrder, type Run } from './blend-order.ts';
import type { InstancedBatch } from './instanced.ts';
import { distanceAhead } from './sorting.ts';

/** A batch, and the stretch of the frame's list of entries that it draws. */
interface Call extends Manner {
  readonly batch: Batch;
  readonly level: number;
  readonly first: number;
  count: number;
  /** If it deforms: where its poses and its morphs are in their tables. */
  firstPose: number;
  firstMorph: number;
  readonly tangle: Tangle | null;
}

/** What one view draws. */
export interface DrawList extends Pick<Sight, 'visible' | 'firstMark' | 'byEye'> {
  readonly purpose: Purpose;
  readonly mirrored: boolean;
  /** In the order that they are drawn. */
  calls: (Call | Drawn)[];
}

export const isCall = (step: Call | Drawn): step is Call => 'batch' in step;

type MeshList = Omit<DrawList, 'calls'> & { calls: Call[] };

export interface Submitted {
  drawCalls: number;
  trianglesDrawn: number;
}

/** Each warming costs a pass, and the page waits for all the batches in one. */
const WARMED_TOGETHER = 8;
/** The values that an entry's top byte can have. */
const KINDS = 16;
/** Beyond any drawer's distance but an infinite one. */
const FAR_OFF = 1e30;

/** Solid meshes go first, as only they get the early depth test. Like shaders then also follow each other. */
const rankOf = ({ batch, staged }: Call): number =>
  4 * batch.style.priority + (batch.writesDepth ? 2 : 0) + Number(staged);

const byCulling = new WeakMap<Culling, DrawLists>();

/** Culls each view of a frame into a list, so that all are uploaded together before anything is drawn. */
export class DrawLists {
  readonly culling: Culling;
  readonly #slots: Slots;
  readonly #batcher: Batcher;
  readonly #data: ShaderData;
  readonly #programs: Programs;
  readonly #listRows: Rows;
  /** The entries of every call in the frame. */
  readonly #list: Column<Uint32Array>;
  readonly #batchRows: Rows;
  readonly #batchEnds: Column<Uint32Array>;
  readonly #scene = Object.assign(new Scene(), { matrixWorldAutoUpdate: false });
  readonly #order: BlendOrder;
  readonly #deforming: Call[] = [];
  /** The drawers' materials that have been drawn with. */
  readonly #warmed = new WeakSet<object>();
  #length = 0;
  #pass = 0;

  /** A stage's own, for a part that draws meshes into a target of its own. */
  static of(culling: Culling): DrawLists {
    return byCulling.get(culling) as DrawLists;
  }

  constructor(
    slots: Slots,
    culling: Culling,
    batcher: Batcher,
    data: ShaderData,
    programs: Programs,
    sortedDraws: number,
  ) {
    byCulling.set(culling, this);
    this.culling = culling;
    this.#order = new BlendOrder(slots, batcher, sortedDraws);
    this.#slots = slots;
    this.#batcher = batcher;
    this.#data = data;
    this.#programs = programs;
    this.#listRows = new Rows(slots.arena);
    this.#list = this.#listRows.column(Uint32Array);
    this.#batchRows = new Rows(slots.arena);
    this.#batchEnds = this.#batchRows.column(Uint32Array);
  }

  beginFrame(): void {
    this.#length = this.#deforming.length = 0;
    this.#batcher.companions?.refresh();
    this.culling.beginFrame();
    for (const part of this.#data.parts.all) part.beginFrame?.();
  }

  /** A colour view gives its size. It is culled as `culledAs`, if that is given. With `layerRoom`, draw it by `stretchesOf`. */
  cull(view: View, purpose: Purpose, pixels: Pixels | null = null, culledAs = view, layerRoom = 0): DrawList {
    const list = this.#listOf(view, purpose, this.culling.cull(culledAs, pixels), layerRoom);
    for (const part of this.#data.parts.all) if (part.drawnIn) list.calls.unshift(...part.drawnIn(culledAs, pixels));
    return list;
  }

  /** Whether a box in the world is hidden in the view that was last culled. */
  hides(box: Box3): boolean {
    return this.culling.hides(box);
  }

  /** A list of just those slots, at full detail. */
  only(view: View, slots: readonly number[], purpose: Purpose = 'color'): DrawList {
    const { flags, visible: entries } = this.#slots;
    const shown = slots.filter((slot) => flags.data[slot] & SlotFlag.Queried);
    entries.data.set(shown);
    return this.#listOf(view, purpose, {
      entries,
      count: shown.length,
      plain: true,
      visible: shown.length,
      firstMark: 0,
      byEye: false,
    });
  }

  #listOf(view: View, purpose: Purpose, sight: Sight, layerRoom = 0): DrawList {
    const { entries, count, plain, visible, firstMark, byEye } = sight;
    const { batches, batchOf, companions } = this.#batcher;
    const { groupEntries } = this.#slots.arena.kernels;
    const start = this.#length;
    this.#batchRows.reserve(Math.max(batches.length, KINDS));
    this.#listRows.reserve(start + count * (plain ? 1 : 2));
    const out = this.#list.at + start * 4;
    if (!plain) groupEntries(entries.at, count, 0, KINDS, this.#batchEnds.at, out + count * 4);
    groupEntries(plain ? entries.at : out + count * 4, count, batchOf.at, batches.length, this.#batchEnds.at, out);

    const list: MeshList = { purpose, mirrored: view.pose.determinant() < 0, calls: [], visible, firstMark, byEye };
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
        for (const end = this.#length + to - from; this.#length < end; ) this.#append(list, batch, this.#alike(end));
      }
    }
    if (companions?.caps) this.#appendCompanions(list, sight, companions.caps, true);
    list.calls.sort((a, b) => rankOf(a) - rankOf(b));
    if (purpose === 'color')
      for (const lines of companions?.lines ?? []) this.#appendCompanions(list, sight, lines, false);
    if (toSort.length > 0) for (const run of this.#order.runsOf(view, toSort, layerRoom)) this.#appendRun(list, run);
    return list;
  }

  /** Adds the solid companions of a view's meshes. `ahead` also builds the shaders of those that it has none of. */
  #appendCompanions(list: MeshList, { entries, count }: Sight, { batches, batchOf }: Batched, ahead: boolean): void {
    const members = batches.map((): number[] => []);
    const [listed, ids] = [entries.data, batchOf.data];
    for (let i = 0; i < count; i++) {
      const slot = listed[i] & Entry.Slot;
      if (ids[slot] !== 0) members[ids[slot]].push(slot);
    }
    for (const [id, batch] of batches.entries()) {
      if (!batch || (batch.style.sorted && list.purpose === 'color')) continue;
      // A mesh that fades between two levels is listed twice.
      const slots = Uint32Array.from(new Set(members[id])).sort();
      if (slots.length === 0 && !(ahead && !batch.isWarm(this.#programs, { ...list, staged: false }))) continue;
      this.#listRows.reserve(this.#length + slots.length + 1);
      this.#list.data[this.#length] = 0;
      this.#list.data.set(slots, this.#length);
      this.#append(list, batch, slots.length);
    }
  }

  /** Adds blended meshes. A cap is nearer than its mesh wherever it is seen. */
  #appendRun(list: MeshList, { entries, tangle, layered }: Run): void {
    const caps = this.#batcher.companions?.caps;
    const add = (entry: number, { batches, batchOf }: Batched): void => {
      const batch = batches[batchOf.data[entry & Entry.Slot]];
      if (!batch?.style.sorted) return;
      this.#list.data[this.#length] = entry;
      this.#append(list, batch, 1, tangle, layered ? Phase.Add : 0);
    };
    this.#listRows.reserve(this.#length + entries.length * (caps ? 2 : 1));
    for (const entry of entries) add(entry, this.#batcher);
    if (caps) for (const slot of new Set(entries.map((entry) => entry & Entry.Slot))) add(slot, caps);
  }

  /** How many of the next entries, which are in order of kind up to `end`, are of the first one's. */
  #alike(end: number): number {
    const entries = this.#list.data;
    const kind = entries[this.#length] >>> 24;
    let [low, high] = [this.#length + 1, end];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (entries[middle] >>> 24 === kind) low = middle + 1;
      else high = middle;
    }
    return low - this.#length;
  }

  /** Adds the next entries of the frame's list, which are of one kind, joining them to the last call where they can. */
  #append(
    { calls, purpose, mirrored, firstMark }: MeshList,
    fullDetail: Batch,
    count: number,
    tangle: Tangle | null = null,
    phase = 0,
  ): void {
    const [entries, first] = [this.#list.data, this.#length];
    const level = entries[first] >>> Entry.LevelShift;
    const staged = (entries[first] & Entry.Staged) !== 0;
    const batch = fullDetail.atLevel(level, purpose);
    const last = calls.at(-1);
    if (
      last?.batch === batch &&
      last.level === level &&
      last.staged === staged &&
      last.tangle === tangle &&
      last.first + last.count === first
    )
      last.count += count;
    else {
      calls.push({ batch, level, first, count, purpose, staged, mirrored, firstPose: 0, firstMorph: 0, tangle, phase });
      if (deforms(batch.style.variant)) this.#deforming.push(calls[calls.length - 1]);
    }
    if (!batch.merged) this.#data.instances.mark(first, count);
    for (let i = first; staged && i < first + count; i++)
      this.#data.marks.mark(firstMark + (entries[i] & Entry.Slot), 1);
    this.#length += count;
  }

  /** Puts drawers' objects, given farthest first, among a list's blended meshes. A call that one falls within is split. */
  interleave(list: DrawList, view: View, drawn: readonly Drawn[]): void {
    if (drawn.length === 0) return;
    const distanceOf = distanceAhead(this.#slots, view);
    // The parts' own things are solid, and come first.
    const steps: (Call | Drawn)[] = list.calls.filter((step) => !isCall(step));
    let next = 0;
    for (let call of list.calls.filter(isCall)) {
      const { sorted, priority } = call.batch.style;
      const end = sorted ? call.first + call.count : 0;
      for (let at = call.first; at < end && next < drawn.length; at++) {
        const distance = priority ? -priority * FAR_OFF : distanceOf(call.tangle?.anchor ?? this.#list.data[at]);
        if (drawn[next].distance < distance) continue;
        if (at > call.first) {
          steps.push(Object.assign(call, { count: at - call.first }));
          call = { ...call, first: at, count: end - at };
          if (deforms(call.batch.style.variant)) this.#deforming.push(call);
        }
        while (drawn[next]?.distance >= distance) steps.push(drawn[next++]);
      }
      steps.push(call);
    }
    list.calls = steps.concat(drawn.slice(next));
  }

  /** Hands the frame's lists to their tables, once every view is culled. */
  endFrame(): void {
    const { instances, marks, standIns, poses, morphs } = this.#data;
    for (const part of this.#data.parts.all) part.endFrame?.();
    poses.beginFrame();
    morphs.beginFrame();
    for (const call of this.#deforming) {
      call.firstPose = poses.add(this.#list.data, call.first, call.count, this.culling.viewpoints);
      const targets = (call.batch as InstancedBatch).arrays.morphs;
      if (targets?.length) call.firstMorph = morphs.addressOf(targets);
    }
    instances.data = this.#list.data;
    marks.data = this.culling.marks.data;
    standIns.data = this.culling.standIns.data;
    if (this.culling.standInCount > 0) standIns.mark(0, this.culling.standInCount * 2);
  }

  /**
   * Has three.js build the shaders and send the buffers that a list needs, by drawing none of each new batch.
   * Stops at `deadline`, and returns whether it is done.
   */
  warm(renderer: WebGPURenderer, target: RenderTarget, camera: ViewCamera, list: DrawList, deadline: number): boolean {
    const cold = list.calls.filter((step) =>
      isCall(step) ? !step.batch.isWarm(this.#programs, step) : this.#isCold(step),
    );
    while (cold.length > 0) {
      const calls = cold.splice(0, WARMED_TOGETHER).map((step) => ({ ...step, count: 0 }));
      renderer.autoClear = false;
      renderer.setRenderTarget(target);
      this.draw(renderer, camera, { ...list, calls });
      if (performance.now() > deadline) break;
    }
    return cold.length === 0;
  }

  #isCold({ object }: Drawn): boolean {
    const key = (object as Mesh<BufferGeometry, Material>).material ?? object;
    return !this.#warmed.has(key) && Boolean(this.#warmed.add(key));
  }

  /** Draws a list into the renderer's target, and adds what that took to `totals`. */
  draw(renderer: WebGPURenderer, camera: Camera, list: DrawList, totals?: Submitted, backdrop?: Object3D): void {
    const { children } = this.#scene;
    const multiDraw = 'isWebGLBackend' in renderer.backend;
    this.#pass++;
    if (backdrop) children.push(backdrop);
    for (const listed of list.calls) {
      if (!isCall(listed)) {
        children.push(listed.object);
        if (totals) totals.drawCalls++;
        if (totals) totals.trianglesDrawn += listed.triangles ?? 0;
        continue;
      }
      const { batch } = listed;
      const call = batch.nextCall(this.#pass, this.#programs, listed);
      call.firstSlot = listed.first;
      call.slotCount = listed.count;
      call.level = listed.level;
      call.firstMark = list.firstMark;
      call.firstPose = listed.firstPose;
      call.firstMorph = listed.firstMorph;
      const corners = batch.fill(call, this.#list.data);
      children.push(call);
      if (!totals) continue;
      totals.drawCalls += call.isBatchedMesh && !multiDraw ? call._multiDrawCount : 1;
      const { variant, form } = batch.style;
      if (variant.topology === 'triangles' && (!listed.phase || listed.phase === Phase.Add))
        totals.trianglesDrawn += Math.floor(corners / (form === 'bothSides' ? 6 : 3));
    }
    try {
      renderer.render(this.#scene, camera);
    } finally {
      children.length = 0;
    }
  }

  dispose(): void {
    this.culling.dispose();
    this.#batchRows.free();
    this.#listRows.free();
  }
}
