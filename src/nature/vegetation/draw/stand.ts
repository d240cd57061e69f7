import { Box3, MathUtils, Vector3 } from 'three/webgpu';
import { messageOf } from '../../../core/errors.ts';
import type { Vec3 } from '../../../core/math.ts';
import type { Viewpoint } from '../../../visibility/viewpoint.ts';
import { formsOf, type Nursery } from '../forms.ts';
import { HABITS } from '../kinds.ts';
import { Pager } from '../pages/pager.ts';
import { type Tiers, tiersOf } from '../pages/tiers.ts';
import type { PlacedPlot, Plot } from '../plots.ts';
import { Herbarium } from './herbarium.ts';
import { LINE_BITS, PRESENCE } from './layout.ts';
import { Shelf } from './shelf.ts';
import type { Specimen } from './specimen.ts';
import type { Workshop } from './workshop.ts';

/** Each takes about 20 µs. */
const PAGES_A_FRAME = 32;

/** Plants that overlap more deeply than this are a mistake, and drawing them would stall a GPU. */
const MOST_OVERLAP = 1024;

/** A form as it is drawn. */
export interface Kind {
  readonly specimen: Specimen;
  readonly least: number;
  /** What each step of a record's scale adds. */
  readonly step: number;
  readonly sway: number;
  readonly casts: boolean;
  readonly variation: number;
  readonly tint: Vec3;
}

/** With less detail than is asked for, if the pages would not fit in a texture. */
export function tiersFor(plot: Plot, { tools: { features, device } }: Workshop): Tiers {
  // An address is a whole number in a float.
  const lines = Math.min(device.maxTextureSize, 2 ** (24 - LINE_BITS));
  for (let share = features.plants; ; share *= 0.9) {
    const tiers = tiersOf(plot, share);
    if (tiers.capacity <= lines) return tiers;
  }
}

/** Equal for states of a plot whose pages and atlas can be kept from one to the other. */
export function layoutOf(plot: Plot, tiers: Tiers): string {
  return JSON.stringify([tiers, plot.scatter.plan.species.map(({ forms }) => forms)]);
}

/** One `Vegetation`, as it is drawn. */
export class Stand {
  readonly layout: string;
  readonly pager: Pager;
  readonly shelf: Shelf;
  readonly herbarium: Herbarium;
  placed: PlacedPlot;
  /** Of the first view of its sector in a frame. Its eye is the head that pages follow. */
  viewpoint: Viewpoint | null = null;
  /** That head, in the plot's space. */
  readonly head = new Vector3();
  /** None until all its forms are made. */
  kinds: readonly Kind[] = [];
  readonly #workshop: Workshop;
  readonly #nursery: Nursery;
  #followedIn = -1;
  /** The frames in which it was first whole, and in which its last page came. */
  #wholeSince = Infinity;
  #lastArrival = -Infinity;
  #heights = { version: -1, low: 0, high: 0 };

  constructor(workshop: Workshop, placed: PlacedPlot, tiers: Tiers, before?: Stand) {
    const { plot } = placed;
    const { device, redraw } = workshop.tools;
    const count = plot.scatter.plan.species.reduce((sum, { forms }) => sum + forms, 0);
    this.layout = layoutOf(plot, tiers);
    this.placed = placed;
    this.shelf = new Shelf(device, tiers.capacity);
    this.herbarium = new Herbarium(workshop, count, this.shelf);
    this.#workshop = workshop;
    this.#nursery = before ? before.#nursery : new Map();
    this.pager = new Pager(plot, tiers, workshop.sower, {
      filled: (page, data) => {
        if (!this.shelf.hasArrivals) redraw();
        this.shelf.receive(page, data);
      },
      dropped: (page) => this.shelf.drop(page),
      failed: (error) => this.#warn(`has stopped growing: ${messageOf(error)}`),
    });
  }

  /** Takes up a state of the plot with the same layout, and any change to its models. Returns whether anything is new. */
  adopt(placed: PlacedPlot): boolean {
    const [before, { forms }] = [this.placed, this.herbarium];
    this.placed = placed;
    if (placed.plot !== before.plot) this.pager.adopt(placed.plot);
    else if (forms.length > 0 && placed.plot.species.every(({ model }) => !model)) return placed !== before;
    this.herbarium.forms = formsOf(placed.plot, this.#nursery);
    const lost = placed.plot.species.findIndex(({ model }) => model && !model.alive);
    if (lost >= 0) this.#warn(`lacks the plants of species[${lost}], as their \`model\` has gone`);
    this.#describe();
    return placed !== before || this.herbarium.forms.some(({ shape }, index) => shape !== forms[index]?.shape);
  }

  #describe(): void {
    const { forms, specimens, isWhole } = this.herbarium;
    if (!isWhole) return;
    this.#wholeSince = Math.min(this.#wholeSince, this.#workshop.frame);
    const kinds = forms.map(({ species, index }, form): Kind => {
      const [habit, { scale }] = [HABITS[species.kind], this.placed.plot.scatter.plan.species[index]];
      return {
        specimen: specimens[form],
        least: scale[0],
        step: (scale[1] - scale[0]) / 255,
        sway: species.sway ?? habit.sway,
        casts: species.castShadow ?? habit.castShadow,
        variation: species.variation,
        tint: (species.model && species.color) || [1, 1, 1],
      };
    });
    const overlap = overlapOf(this.placed.plot, kinds);
    this.kinds = overlap > MOST_OVERLAP ? [] : kinds;
    // New scales on old shapes are nobody's mistake.
    if (overlap <= MOST_OVERLAP || forms.some(({ shape }, form) => shape !== specimens[form].shape)) return;
    const advice = 'widen its `spacing`, or lower its `density` or their `scale`';
    this.#warn(`is not drawn, as its plants overlap more than ${MOST_OVERLAP} deep: ${advice}`);
  }

  #warn(fault: string): void {
    const { name, id } = this.placed.node;
    this.#workshop.tools.warn('bad-vegetation', `The vegetation "${name || id}" ${fault}.`);
  }

  /** Makes one form, if any is due. Returns whether it did. */
  work(urgent: boolean, evenUnseen = false): boolean {
    if (!(this.viewpoint || evenUnseen) || !this.herbarium.work(urgent)) return false;
    this.#describe();
    return true;
  }

  /** Only the first call of a frame counts. */
  follow(viewpoint: Viewpoint): void {
    const { frame } = this.#workshop;
    if (this.#followedIn === frame) return;
    this.#followedIn = frame;
    this.viewpoint = viewpoint;
    this.pager.follow(this.head.fromArray(viewpoint.eye).applyMatrix4(this.placed.inverse).toArray());
    if (this.shelf.hasArrivals) this.#lastArrival = frame;
    this.shelf.upload(PAGES_A_FRAME, frame);
  }

  /** From 0 to `PRESENCE`, for a page that came in that frame. */
  presenceOf(since: number): number {
    return Math.min(this.#workshop.frame - Math.max(since, this.#wholeSince), PRESENCE);
  }

  get isFading(): boolean {
    return this.kinds.length > 0 && this.presenceOf(this.#lastArrival) < PRESENCE;
  }

  /** Whether `hurry` would show more. */
  get isArriving(): boolean {
    return this.isFading || this.shelf.hasArrivals;
  }

  /** Whether it has more to show, with no help from a worker. */
  get isUnfinished(): boolean {
    return this.viewpoint !== null && (this.isArriving || this.herbarium.hasWork);
  }

  /** Shows at once all that has arrived. */
  hurry(): void {
    this.shelf.upload(Infinity, -Infinity);
    for (const shelved of this.shelf.pages.values()) shelved.since = -Infinity;
    this.#lastArrival = -Infinity;
    if (this.kinds.length > 0) this.#wholeSince = -Infinity;
  }

  /** In the world, about all that it may draw. Null if none of that casts a shadow. */
  get castingBox(): Box3 | null {
    const [{ shelf, head }, { extent }] = [this, this.placed.plot.scatter.plan];
    if (shelf.pages.size === 0 || !this.kinds.some(({ casts }) => casts)) return null;
    if (this.#heights.version !== shelf.version) {
      let [low, high] = [Infinity, -Infinity];
      for (const { heights } of shelf.pages.values()) {
        low = Math.min(low, heights[0]);
        high = Math.max(high, heights[1]);
      }
      this.#heights = { version: shelf.version, low, high };
    }
    const [{ low, high }, reach] = [this.#heights, this.pager.tiers.viewDistance];
    const box = new Box3(
      new Vector3(Math.max(extent[0], head.x - reach), low, Math.max(extent[1], head.z - reach)),
      new Vector3(Math.min(extent[2], head.x + reach), high, Math.min(extent[3], head.z + reach)),
    );
    return box.isEmpty()
      ? null
      : box.expandByScalar(Math.max(...this.kinds.map(sizeOf))).applyMatrix4(this.placed.matrix);
  }

  dispose(): void {
    for (const part of [this.pager, this.shelf, this.herbarium]) part.dispose();
  }
}

/** No part of the largest of a kind is farther from its foot, however it bends. */
export function sizeOf({ specimen: { extent }, least, step }: Kind): number {
  return Math.hypot(extent.x, Math.abs(extent.z) + extent.y) * (least + 255 * step) * 1.1;
}

/** About how many plants stand over one place. */
function overlapOf({ scatter }: Plot, kinds: readonly Kind[]): number {
  const { species, spacing, density, extent } = scatter.plan;
  let [area, weights] = [0, 0];
  for (const { weight, firstForm, scale } of species) {
    area += weight * (kinds[firstForm].specimen.extent.x * (scale[0] + scale[1])) ** 2;
    weights += weight;
  }
  const width = Math.sqrt(area / (weights || 1));
  const [across, down] = [0, 1].map((axis) => MathUtils.clamp(extent[axis + 2] - extent[axis], 0, width));
  return (density * across * down) / spacing ** 2;
}
