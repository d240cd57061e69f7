import { type Box3, type Plane, Vector3 } from 'three';
import { invalid } from '../core/fields.ts';
import type { Bounds } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import type { Geometry } from '../geometry/geometry.ts';
import { type Column, Rows } from '../kernels/arena.ts';
import { BOX, HIGH, STAND_IN } from '../kernels/layout.ts';
import { planesOf, type View } from '../scene/view.ts';
import type { Culler } from './culler.ts';
import { SlotFlag } from './flags.ts';
import { type LevelListener, LevelRequests } from './level-requests.ts';
import { Occlusion, type OcclusionPicture, type Pixels } from './occlusion.ts';
import type { Slots } from './slots.ts';
import { Thrift } from './thrift.ts';
import { coarseKey, isSameViewpoint, type Viewpoint, viewpointOf } from './viewpoint.ts';

export interface CullingSettings {
  /** `always` never rests, and finds all that it can. */
  occlusion: boolean | 'always';
  lod: boolean;
  /** How far a level may stray, in pixels. */
  pixelError: number;
}

/** What one view draws. */
export interface Sight {
  /** The first `count` are its entries, until the next view is culled. */
  readonly entries: Column<Uint32Array>;
  readonly count: number;
  /** Whether the entries are bare slots. */
  readonly plain: boolean;
  /** The meshes among them. */
  readonly visible: number;
  /** Where the marks of its staged slots start. */
  readonly firstMark: number;
  /** Whether it may change as the eye moves, even if the view does not. */
  readonly byEye: boolean;
}

/** Each viewpoint that fades and merges takes four bytes a slot. Further ones change level at a stroke. */
const STAGED_VIEWPOINTS = 4;
/** In metres, and still finite in single precision. */
const BEYOND_ALL = 1e30;

/** One view on its way through the kernels. */
interface Job {
  readonly view: View;
  /** Null for a shadow. */
  readonly pixels: Pixels | null;
  readonly planes: readonly Plane[];
  readonly viewpoint: Viewpoint;
  /** Which of the frame's viewpoints that is, or -1 if it does not fade. */
  readonly lane: number;
}

/** Decides what each view of a frame draws, and at which level. It needs no renderer. */
export class Culling {
  settings: CullingSettings = { occlusion: true, lod: true, pixelError: 1 };
  /** A plugin's, in place of the built-in one. */
  culler: Culler | null = null;
  /** Metres by which hooks may move a vertex. */
  reach = 0;
  /** Whether hooks move vertices at all, so that no surface is known to hide another. */
  deformed = false;
  /** While it is set, colour views leave out nothing that is shown. */
  off = false;
  /** Called straight after the first view of a frame is culled, while its buffer and entries still stand. */
  inspect: ((sight: Sight, picture: () => OcclusionPicture | null) => void) | null = null;
  /** Of the frame's colour views. Hidden branches count whole, even where they reach out of the view. */
  readonly stats = { occluded: 0, occluders: 0, merged: 0, resting: false };
  readonly requests: LevelRequests;
  /** Of the whole frame: a mark for each slot and viewpoint, and the stand-ins that marks name. */
  readonly marks: Column<Uint32Array>;
  readonly standIns: Column<Float32Array>;
  standInCount = 0;
  readonly #slots: Slots;
  readonly #thrift = new Thrift();
  readonly #rows: Record<'marks' | 'standIns' | 'entries' | 'asking' | 'earlier', Rows>;
  readonly #entries: Column<Uint32Array>;
  readonly #asking: Column<Uint32Array>;
  /** What the eyes so far have seen. */
  readonly #earlier: Column<Uint32Array>;
  readonly #viewpoints: Viewpoint[] = [];
  #occlusion: Occlusion | null = null;
  /** The last view, if it was culled by occlusion. */
  #occluded: Job | null = null;

  constructor(slots: Slots, listener: LevelListener) {
    const rows = (): Rows => new Rows(slots.arena);
    this.#slots = slots;
    this.requests = new LevelRequests(slots.shapes, listener);
    this.#rows = { marks: rows(), standIns: rows(), entries: rows(), asking: rows(), earlier: rows() };
    this.marks = this.#rows.marks.column(Uint32Array);
    this.standIns = this.#rows.standIns.column(Float32Array, STAND_IN);
    this.#entries = this.#rows.entries.column(Uint32Array);
    this.#earlier = this.#rows.earlier.column(Uint32Array);
    this.#asking = this.#rows.asking.column(Uint32Array);
  }

  beginFrame(): void {
    const { stats } = this;
    if (this.#occlusion) this.#thrift.judge(this.#occlusion.work);
    this.#occlusion?.beginFrame();
    this.#slots.shapes.settle(1);
    this.#viewpoints.length = 0;
    this.standInCount = stats.occluded = stats.occluders = stats.merged = 0;
    stats.resting = this.settings.occlusion === true && this.#thrift.resting && !this.inspect;
  }

  /** Takes edited geometry to have stopped deforming, so that it gets its levels now. */
  settle(): void {
    this.#slots.update();
    this.#slots.shapes.settle(Infinity);
  }

  /** Of the colour views that have been culled in this frame. */
  get viewpoints(): readonly Viewpoint[] {
    return this.#viewpoints;
  }

  /** Changes when shadows that were chosen by eye have to be drawn again. */
  get viewpointKey(): string {
    const firsts = this.#viewpoints.filter(
      (each, i, all) => all.findIndex(({ sector }) => sector === each.sector) === i,
    );
    return firsts.map(coarseKey).join();
  }

  /** With no `pixels` the view is a shadow's, which shows the levels that its sector was first seen at in this frame. */
  cull(view: View, pixels: Pixels | null): Sight {
    const first = this.#viewpoints.length === 0 && pixels !== null;
    const job = this.#jobFor(view, pixels);
    const { culler, off } = this;
    const found = culler && !off ? this.#askPlugin(culler, job) : this.#find(job, !off, this.settings.lod);
    const sight = this.#chooseLevels(job, found);
    if (first) this.inspect?.(sight, () => (this.#occluded && this.#occlusion?.picture()) ?? null);
    return sight;
  }

  /** Whether a box in the world is hidden in the view that was last culled. */
  hides(box: Box3): boolean {
    return this.hider()?.(box, 0) ?? false;
  }

  /** The same for many boxes, until the next is culled; null if nothing is hidden. Their triangles count to occlusion's credit. */
  hider(): ((box: Box3, triangles: number) => boolean) | null {
    const occlusion = this.#occlusion;
    if (!this.#occluded || !occlusion) return null;
    const planesAt = this.#begin(this.#occluded, false);
    return (box, triangles) => {
      const isHidden = occlusion.hides(box, planesAt, triangles > 0);
      if (isHidden) occlusion.work.hiddenTriangles += triangles;
      return isHidden;
    };
  }

  #jobFor(view: View, pixels: Pixels | null): Job {
    const { lod, pixelError } = this.settings;
    const viewpoints = this.#viewpoints;
    const own = viewpointOf(view, pixels ?? [1, 1], lod && pixels ? pixelError : 0);
    let lane = viewpoints.findIndex((other) => (pixels ? isSameViewpoint(other, own) : other.sector === own.sector));
    if (lane < 0 && pixels) lane = viewpoints.push(own) - 1;
    return {
      view,
      pixels,
      planes: this.#planesOf(view, this.off && pixels ? BEYOND_ALL : this.reach),
      viewpoint: viewpoints[lane] ?? own,
      lane: lod && lane < STAGED_VIEWPOINTS ? lane : -1,
    };
  }

  #planesOf(view: View, reach = this.reach): Plane[] {
    const { origin } = this.#slots;
    const clip = view.clip?.map((plane) => plane.clone().translate(new Vector3(...origin).negate())) ?? [];
    const planes = [...planesOf(view, origin), ...clip];
    for (const plane of planes) plane.constant += reach;
    return planes;
  }

  /** Binds all that a walk reads, and returns where the view's clip planes are. */
  #begin({ view, pixels, planes, viewpoint, lane }: Job, merging: boolean): number {
    const { index, origin, arena } = this.#slots;
    const { kernels } = arena;
    const { eye, gaze, perMetre, atAnyDistance } = viewpoint;
    const planesAt = index.beginWalk(planes, pixels ? SlotFlag.Drawn : SlotFlag.CastsShadow);
    kernels.setViewpoint(eye[0] - origin[0], eye[1] - origin[1], eye[2] - origin[2], ...gaze, perMetre, atAnyDistance);
    kernels.beginMerging(merging ? this.standIns.at + this.standInCount * STAND_IN * 4 : 0);
    this.#bindLevels(viewpoint, lane);
    return planesAt + (planes.length - (view.clip?.length ?? 0)) * 16;
  }

  #bindLevels({ perMetre, atAnyDistance }: Viewpoint, lane: number): void {
    const { origin, shapes, shapeOf, bands, arena, world } = this.#slots;
    const distanceScale = perMetre + atAnyDistance > 0 ? this.settings.pixelError : 0;
    const worlds = world.store.tree.drawnWorlds.at;
    arena.kernels.bindLevels(
      shapeOf.at,
      shapes.levels.at,
      bands?.bandOf.at ?? 0,
      bands?.table.at ?? 0,
      worlds,
      ...origin,
      distanceScale,
      lane < 0 ? 0 : 1,
    );
  }

  /** Lists what a view may show in the slots' `visible`, and returns how many. */
  #find(job: Job, occluding: boolean, mayMerge: boolean): number {
    const { index, visible, end, arena } = this.#slots;
    const { view, pixels, planes, lane } = job;
    const root = index.rootOf(view.sector ?? null);
    const merging = mayMerge && lane >= 0 && !this.deformed;
    index.reserveWalk(planes.length);
    if (merging) this.#rows.standIns.reserve(this.standInCount + index.branchCount * (view.eyes?.length ?? 1));
    const list = (): number => arena.kernels.listFound(end, visible.at);
    const { occlusion } = this.settings;
    this.#occluded = null;
    if (root !== 0 && pixels && occluding && occlusion && !this.stats.resting && !this.deformed) {
      this.#occlusion ??= new Occlusion(this.#slots);
      this.#occlusion.thorough = occlusion === 'always';
      if (view.eyes) this.#walkEyes(job, root, merging, list);
      else {
        this.#occlusion.walk(view, pixels, root, () => this.#begin(job, merging), list);
        this.#occluded = job;
      }
      this.stats.occluded = this.#occlusion.work.hiddenSlots;
      this.stats.occluders = this.#occlusion.work.occluders;
    } else {
      this.#begin(job, merging);
      if (root !== 0) arena.kernels.walk(root, 0);
    }
    return list();
  }

  /** Takes what any eye may see. One buffer from between them would miss the gaps that open to either side. */
  #walkEyes(job: Job, root: number, merging: boolean, list: () => number): void {
    const { arena, end } = this.#slots;
    const { kernels } = arena;
    const { near, far, eyes = [] } = job.view;
    this.#rows.earlier.reserve(end);
    let [count, standIns] = [0, 0];
    for (const [index, eye] of eyes.entries()) {
      const view = { ...eye, near, far };
      const own = { ...job, view, planes: this.#planesOf(view) };
      const begin = (): number => {
        const planesAt = this.#begin(own, merging);
        kernels.resumeMerging(standIns);
        return planesAt;
      };
      this.#occlusion?.walk(view, job.pixels as Pixels, root, begin, list);
      kernels.joinWalks(this.#earlier.at, count);
      standIns = kernels.countStandIns();
      if (index < eyes.length - 1) count = kernels.listFound(end, this.#earlier.at);
    }
  }

  #askPlugin(culler: Culler, job: Job): number {
    const slots = this.#slots;
    const found = (occluding: boolean): Uint32Array => {
      const count = this.#find(job, occluding, false);
      return slots.visible.data.slice(0, count);
    };
    const checked = (slot: number): number => {
      if (slots.flags.data[slot]) return slot;
      throw invalid(`culler "${culler.name}"`, 'only the numbers of meshes that the query listed', slot);
    };
    const bounds = (slot: number): Bounds => {
      const corner = (first: number): [number, number, number] =>
        new Vector3()
          .fromArray(slots.boxes.data, checked(slot) * BOX + first)
          .add(new Vector3(...slots.origin))
          .toArray();
      return { min: corner(0), max: corner(HIGH) };
    };
    const kept = culler.cull({
      view: job.view,
      shadow: job.pixels === null,
      inFrustum: () => found(false),
      inSight: () => found(true),
      node: (slot) => slots.world.store.nodes[checked(slot)] as Node,
      bounds,
    });
    const list = Uint32Array.from(new Set(kept), checked).sort();
    slots.index.reserveWalk(job.planes.length);
    this.#begin(job, false);
    slots.visible.data.set(list);
    return list.length;
  }

  #chooseLevels({ viewpoint, lane, pixels }: Job, found: number): Sight {
    const { visible, bands, shapes, geometries, rows, arena } = this.#slots;
    const { kernels } = arena;
    const { lod } = this.settings;
    if (!lod && !bands)
      return { entries: visible, count: found, plain: true, visible: found, firstMark: 0, byEye: false };

    const standIns = kernels.countStandIns();
    const firstMark = Math.max(lane, 0) * rows.capacity;
    this.#rows.marks.reserve(firstMark + rows.capacity);
    this.#rows.entries.reserve(found * 2 + standIns);
    this.#rows.asking.reserve(shapes.size);
    if (pixels) this.stats.merged += kernels.countMerged();
    this.#slots.index.bind();
    this.#bindLevels(viewpoint, lane);
    const count = kernels.chooseLevels(
      visible.at,
      found,
      this.standIns.at,
      this.standInCount,
      this.marks.at + firstMark * 4,
      lod ? this.#asking.at : 0,
      this.#entries.at,
    );
    this.standInCount += standIns;
    for (let i = 0; i < kernels.countAsked(); i++) this.requests.ask(geometries[this.#asking.data[i]] as Geometry);
    return {
      entries: this.#entries,
      count,
      plain: false,
      visible: kernels.countShown(),
      firstMark,
      byEye: kernels.chosenByEye() === 1,
    };
  }

  dispose(): void {
    this.requests.dispose();
    this.#occlusion?.dispose();
    for (const rows of Object.values(this.#rows)) rows.free();
  }
}
