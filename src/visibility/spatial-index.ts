import type { Plane } from 'three';
import type { Bounds } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { type Arena, type Column, Rows } from '../kernels/arena.ts';
import type { Kernels } from '../kernels/kernels.ts';
import { BOX, BRANCH, BRANCH_SLOTS, HIGH } from '../kernels/layout.ts';

interface Root {
  readonly branch: number;
  /** Slots on their way in. */
  readonly arrivals: number[];
  /** Slots that have come or gone since it was last built whole. */
  churn: number;
}

/** The slots' columns that the tree is built over. */
interface Indexed {
  readonly rows: Rows;
  readonly boxes: Column<Float32Array>;
  readonly flags: Column<Uint8Array>;
  readonly paints: Column<Uint8Array>;
  /** Free for the index to use during a call. */
  readonly visible: Column<Uint32Array>;
}

/** More rows than one insertion can take. */
const SPARE_BRANCHES = 16;
const MOST_SLACK_COMMITS = 64;

/** A bounding-volume tree over the slots of each sector. It is stretched where they moved, and mended where they strayed. */
export class SpatialIndex {
  /** Its columns grow with the tree. */
  readonly branchRows: Rows;
  /** Row 0 is no branch; its count of slots holds the highest row in use. */
  readonly branches: Column<Uint32Array>;
  readonly #kernels: Kernels;
  readonly #slots: Indexed;
  readonly #leaves: Column<Uint32Array>;
  /** A bit for each slot, set by a walk. */
  readonly #foundRows: Rows;
  readonly #found: Column<Uint8Array>;
  readonly #planeRows: Rows;
  readonly #planes: Column<Float32Array>;
  readonly #roots = new Map<Node | null, Root>();
  #slackCommits = 0;

  constructor(arena: Arena, slots: Indexed) {
    this.#kernels = arena.kernels;
    this.#slots = slots;
    this.#leaves = slots.rows.column(Uint32Array);
    this.branchRows = new Rows(arena);
    this.branches = this.branchRows.column(Uint32Array, BRANCH);
    this.#foundRows = new Rows(arena);
    this.#found = this.#foundRows.column(Uint8Array);
    this.#planeRows = new Rows(arena);
    this.#planes = this.#planeRows.column(Float32Array, 4);
  }

  get branchCount(): number {
    return this.branches.data[BRANCH_SLOTS];
  }

  /** 0 for a sector with nothing in it. */
  rootOf(sector: Node | null): number {
    return this.#roots.get(sector)?.branch ?? 0;
  }

  /** Tells the kernels where the columns are, which any growth of the arena changes. */
  bind(): Kernels {
    const { boxes, flags, paints } = this.#slots;
    this.#kernels.bindIndex(boxes.at, flags.at, paints.at, this.#leaves.at, this.branches.at);
    return this.#kernels;
  }

  /** Puts a slot in a sector's tree or, with undefined, in none. Call it once a slot, and then `commit`. */
  assign(slot: number, sector: Node | null | undefined): void {
    const root = sector === undefined ? null : this.#root(sector);
    const kernels = this.bind();
    const present = kernels.rootOf(slot);
    if (present !== 0 && present === root?.branch) {
      this.#slots.visible.data[0] = slot;
      kernels.touchSlots(this.#slots.visible.at, 1);
      return;
    }
    if (present !== 0) kernels.removeSlot(slot);
    root?.arrivals.push(slot);
  }

  #root(sector: Node | null): Root {
    let root = this.#roots.get(sector);
    if (!root) {
      this.branchRows.reserve(this.branchCount + SPARE_BRANCHES);
      root = { branch: this.bind().newBranch(0), arrivals: [], churn: 0 };
      this.#roots.set(sector, root);
    }
    return root;
  }

  /** Brings the trees up to date, given the slots whose boxes have changed. */
  commit(moved: Column<Uint32Array>, count: number, sectorOf: (slot: number) => Node | null): void {
    const kernels = this.bind();
    const { visible } = this.#slots;
    if (count * 2 > this.#slots.rows.capacity) kernels.touchSlots(moved.at, count);
    else kernels.followSlots(moved.at, count);
    let spoilt = 0;
    for (const { branch } of this.#roots.values()) spoilt |= kernels.refit(branch);
    const strays = spoilt ? kernels.findStrays(moved.at, count, visible.at) : 0;
    for (const slot of visible.data.subarray(0, strays)) {
      kernels.removeSlot(slot);
      this.#roots.get(sectorOf(slot))?.arrivals.push(slot);
    }
    for (const [sector, root] of this.#roots) {
      kernels.refit(root.branch);
      if (root.arrivals.length > 0) this.#admit(root);
      if (this.#sizeOf(root) > 0) continue;
      kernels.freeBranch(root.branch);
      this.#roots.delete(sector);
    }
    if (++this.#slackCommits >= MOST_SLACK_COMMITS) this.tighten();
  }

  /** Shrinks the branches that moving slots have stretched. */
  tighten(): void {
    if (this.#slackCommits === 0) return;
    this.#slackCommits = 0;
    for (const { branch } of this.#roots.values()) this.bind().tightenTree(branch);
  }

  #sizeOf({ branch }: Root): number {
    return this.branches.data[branch * BRANCH + BRANCH_SLOTS];
  }

  #admit(root: Root): void {
    const { arrivals, branch } = root;
    const size = this.#sizeOf(root);
    root.churn += arrivals.length;
    // Building whole gives a better tree, and for so many is no slower.
    if (arrivals.length * 3 > size || root.churn > size * 3) {
      const below = this.#roots.size > 1 ? this.branchCount : 0;
      this.branchRows.reserve(Math.max(this.branchCount, below + (size + arrivals.length) / 9) + SPARE_BRANCHES * 4);
      this.#slots.visible.data.set(arrivals);
      this.bind().rebuild(branch, this.#slots.visible.at, arrivals.length);
      root.churn = 0;
    } else {
      for (const slot of arrivals) {
        this.branchRows.reserve(this.branchCount + SPARE_BRANCHES);
        this.bind().insertSlot(branch, slot);
      }
    }
    arrivals.length = 0;
    this.#kernels.refit(branch);
  }

  /** Makes room for a walk. Nothing may grow the arena from `beginWalk` until the walk is over. */
  reserveWalk(planeCount: number): void {
    this.#planeRows.reserve(planeCount);
    this.#foundRows.reserve(this.#slots.rows.capacity / 8);
  }

  /** Readies the kernels to take the slots that have the wanted flag and reach inside every plane. Returns the planes' address. */
  beginWalk(planes: readonly Plane[], wanted: number): number {
    const { data, at } = this.#planes;
    for (const [i, { normal, constant }] of planes.entries()) {
      normal.toArray(data, i * 4);
      data[i * 4 + 3] = constant;
    }
    const kernels = this.bind();
    kernels.bindPlanes(at, planes.length);
    kernels.beginWalk(this.#found.at, wanted);
    kernels.beginMerging(0);
    return at;
  }

  /** The box around a sector's slots that have the wanted flag. */
  bounds(wanted: number, sector: Node | null): Bounds | null {
    this.tighten();
    const root = this.rootOf(sector);
    const box = this.#planes.data.fill(Infinity, 0, HIGH).fill(-Infinity, HIGH, BOX);
    if (root !== 0) this.bind().enclose(root, wanted, this.#planes.at);
    return box[0] <= box[HIGH] ? { min: [box[0], box[1], box[2]], max: [box[4], box[5], box[6]] } : null;
  }

  dispose(): void {
    for (const rows of [this.#planeRows, this.#foundRows, this.branchRows]) rows.free();
  }
}
