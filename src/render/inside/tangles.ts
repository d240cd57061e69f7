import { Box3, Vector3 } from 'three/webgpu';
import { BOX, HIGH } from '../../kernels/layout.ts';
import { sizeOf } from '../../visibility/caps.ts';
import type { Slots } from '../../visibility/slots.ts';

/** Meshes that span more than this many times the largest of them are a chain or a cloud, which sorting serves better. */
const MOST_SPREAD = 4;
/** Past so many pairs, the smaller meshes are not asked what they hold. */
const MOST_TESTS = 2_000_000;
/** Moving meshes are grouped anew at this many for each update, so a crowd is grouped less often than it is drawn. */
const GROUPED_AT_ONCE = 200;

/** Blended meshes that lie within one another, so that their centres give no order. */
export interface Tangle {
  /** The largest, which gives them all their place among the other blended meshes. */
  readonly anchor: number;
  /** Relative to the origin. */
  readonly box: Box3;
}

/** Finds tangles by the meshes' boxes alone. No view has a say, so nothing changes as the eye moves. */
export class Tangles {
  readonly #slots: Slots;
  readonly #blended = new Set<number>();
  #groups: number[][] | null = null;
  #bySlot: Map<number, Tangle> | null = null;
  /** Since the first move after they were grouped. */
  #updates = 0;

  constructor(slots: Slots) {
    this.#slots = slots;
  }

  /** For each restyled slot. */
  set(slot: number, blended: boolean): void {
    if (blended === this.#blended.has(slot)) return;
    if (blended) this.#blended.add(slot);
    else this.#blended.delete(slot);
    this.#groups = this.#bySlot = null;
  }

  /** At each update of the slots. */
  follow(): void {
    if (this.#blended.size < 2) return;
    const { placed, placedCount } = this.#slots;
    let moved = false;
    for (let i = 0; !moved && i < placedCount; i++) moved = this.#blended.has(placed.data[i]);
    if (moved) this.#bySlot = null;
    if ((moved || this.#updates > 0) && ++this.#updates * GROUPED_AT_ONCE >= this.#blended.size)
      this.#groups = this.#bySlot = null;
  }

  get bySlot(): ReadonlyMap<number, Tangle> {
    if (this.#bySlot) return this.#bySlot;
    const slots = this.#slots;
    if (!this.#groups) this.#updates = 0;
    this.#groups ??= groupsOf(slots, [...this.#blended]);
    this.#bySlot = new Map();
    const corner = new Vector3();
    for (const group of this.#groups) {
      const tangle = { anchor: group[0], box: new Box3() };
      for (const slot of group)
        for (const at of [0, HIGH]) tangle.box.expandByPoint(corner.fromArray(slots.boxes.data, slot * BOX + at));
      const { x, y, z } = tangle.box.getSize(corner);
      if (x + y + z <= MOST_SPREAD * sizeOf(slots, tangle.anchor))
        for (const slot of group) this.#bySlot.set(slot, tangle);
    }
    return this.#bySlot;
  }
}

/** Joins each slot to those whose centres its box holds. Each group has two or more, the largest first. */
function groupsOf(slots: Slots, members: number[]): number[][] {
  const [boxes, stride, high] = [slots.boxes.data, BOX, HIGH];
  const middle = (slot: number, axis: number): number =>
    (boxes[slot * stride + axis] + boxes[slot * stride + high + axis]) / 2;
  members.sort((a, b) => middle(a, 0) - middle(b, 0));
  const [xs, ys, zs] = [0, 1, 2].map((axis) => Float64Array.from(members, (slot) => middle(slot, axis)));
  const sizes = members.map((slot) => sizeOf(slots, slot));
  const bySize = [...members.keys()].sort((a, b) => sizes[b] - sizes[a] || members[a] - members[b]);
  const leaders = Uint32Array.from(members.keys());
  const leaderOf = (member: number): number => {
    let at = member;
    for (; leaders[at] !== at; at = leaders[at]) leaders[at] = leaders[leaders[at]];
    return at;
  };
  // Sheets in one plane keep the order that they have.
  const areFlush = (a: number, b: number): boolean =>
    [0, 1, 2].some((axis) => boxes[a + axis] === boxes[a + high + axis] && boxes[b + axis] === boxes[a + axis]);
  let tests = 0;
  for (const outer of bySize) {
    const [left, bottom, back] = boxes.subarray(members[outer] * stride);
    const [right, top, front] = boxes.subarray(members[outer] * stride + high);
    let at = outer;
    while (at > 0 && xs[at - 1] >= left) at--;
    for (; at < xs.length && xs[at] <= right; at++, tests++) {
      if (ys[at] < bottom || ys[at] > top || zs[at] < back || zs[at] > front || leaderOf(at) === leaderOf(outer))
        continue;
      const [a, b] = [members[outer], members[at]];
      if (slots.inherited[a].sector === slots.inherited[b].sector && !areFlush(a * stride, b * stride))
        leaders[leaderOf(at)] = leaderOf(outer);
    }
    if (tests > MOST_TESTS) break;
  }
  const groups = new Map<number, number[]>();
  for (const member of bySize)
    if (!groups.get(leaderOf(member))?.push(members[member])) groups.set(leaderOf(member), [members[member]]);
  return [...groups.values()].filter(({ length }) => length > 1);
}
