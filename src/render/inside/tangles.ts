import { Box3, Vector3 } from 'three/webgpu';
import { BOX, HIGH } from '../../kernels/layout.ts';
import { sizeOf } from '../../visibility/caps.ts';
import type { Slots } from '../../visibility/slots.ts';

/** Meshes that span more than this many times the largest of them are a chain or a cloud, which sorting serves better. */
const MOST_SPREAD = 4;
/** Past so many pairs, the smaller meshes are not asked what they hold. */
const MOST_TESTS = 500_000;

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
  #bySlot: Map<number, Tangle> | null = null;

  constructor(slots: Slots) {
    this.#slots = slots;
  }

  /** For each restyled slot. */
  set(slot: number, blended: boolean): void {
    if (blended) this.#blended.add(slot);
    if (blended || (this.#blended.size > 0 && this.#blended.delete(slot))) this.#bySlot = null;
  }

  /** At each update of the slots. */
  follow(): void {
    if (this.#blended.size < 2) return;
    const { placed, placedCount } = this.#slots;
    for (let i = 0; this.#bySlot && i < placedCount; i++) if (this.#blended.has(placed.data[i])) this.#bySlot = null;
  }

  get bySlot(): ReadonlyMap<number, Tangle> {
    this.#bySlot ??= this.#find();
    return this.#bySlot;
  }

  #find(): Map<number, Tangle> {
    const slots = this.#slots;
    const boxes = slots.boxes.data;
    const members = [...this.#blended].filter((slot) => slots.flags.data[slot]);
    const middle = (slot: number, axis: number): number =>
      (boxes[slot * BOX + axis] + boxes[slot * BOX + HIGH + axis]) / 2;
    const holds = (outer: number, inner: number): boolean => {
      for (let axis = 0, at = outer * BOX; axis < 3; axis++, at++) {
        const [low, high, centre] = [boxes[at], boxes[at + HIGH], middle(inner, axis)];
        // Sheets in one plane keep the order that they have.
        if (centre < low || centre > high || (low === high && boxes[inner * BOX + axis] === low)) return false;
      }
      return slots.inherited[outer].sector === slots.inherited[inner].sector;
    };
    const bySize = members.toSorted((a, b) => sizeOf(slots, b) - sizeOf(slots, a) || a - b);
    members.sort((a, b) => middle(a, 0) - middle(b, 0));
    const leaders = new Map<number, number>();
    const leaderOf = (slot: number): number => {
      let top = slot;
      while (leaders.has(top)) top = leaders.get(top) as number;
      if (top !== slot) leaders.set(slot, top);
      return top;
    };
    let tests = 0;
    for (const outer of bySize) {
      let [at, end] = [0, members.length];
      while (at < end) {
        const half = (at + end) >> 1;
        if (middle(members[half], 0) < boxes[outer * BOX]) at = half + 1;
        else end = half;
      }
      for (; at < members.length && middle(members[at], 0) <= boxes[outer * BOX + HIGH]; at++, tests++) {
        if (!holds(outer, members[at])) continue;
        const [own, other] = [leaderOf(outer), leaderOf(members[at])];
        if (own !== other) leaders.set(other, own);
      }
      if (tests > MOST_TESTS) break;
    }

    const groups = new Map<number, number[]>([...leaders.keys()].map((slot) => [leaderOf(slot), []]));
    for (const slot of bySize) groups.get(leaderOf(slot))?.push(slot);
    const bySlot = new Map<number, Tangle>();
    const corner = new Vector3();
    for (const group of groups.values()) {
      const tangle = { anchor: group[0], box: new Box3() };
      for (const slot of group)
        for (const at of [0, HIGH]) tangle.box.expandByPoint(corner.fromArray(boxes, slot * BOX + at));
      const { x, y, z } = tangle.box.getSize(corner);
      if (x + y + z <= MOST_SPREAD * sizeOf(slots, tangle.anchor)) for (const slot of group) bySlot.set(slot, tangle);
    }
    return bySlot;
  }
}
