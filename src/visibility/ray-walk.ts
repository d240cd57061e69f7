import type { Vec3 } from '../core/math.ts';
import { BOX, BRANCH, BRANCH_BYTES, BRANCH_CHILDREN, HIGH } from '../kernels/layout.ts';
import { SlotFlag } from './flags.ts';
import type { Slots } from './slots.ts';

/** Where a ray enters a box: 0 if it starts inside, and infinite if it misses. */
function entryOf(boxes: Float32Array, at: number, origin: Vec3, direction: Vec3): number {
  let enter = 0;
  let leave = Infinity;
  for (let axis = 0; axis < 3; axis++) {
    const low = boxes[at + axis] - origin[axis];
    const high = boxes[at + HIGH + axis] - origin[axis];
    const step = direction[axis];
    if (step === 0) {
      if (low > 0 || high < 0) return Infinity;
    } else {
      enter = Math.max(enter, (step > 0 ? low : high) / step);
      leave = Math.min(leave, (step > 0 ? high : low) / step);
    }
  }
  return enter <= leave * (1 + 1e-12) ? enter : Infinity;
}

/**
 * Visits the queried slots whose boxes a ray meets, nearest first within each branch. `visit` returns the distance beyond
 * which nothing matters, and must not change the world.
 */
export function walkRay(
  slots: Slots,
  root: number,
  origin: Vec3,
  direction: Vec3,
  visit: (slot: number) => number,
): void {
  const words = slots.index.branches.data;
  const branches = new Float32Array(words.buffer, words.byteOffset, words.length);
  let limit = Infinity;
  const open = (branch: number): void => {
    const bytes = words[branch * BRANCH + BRANCH_BYTES];
    const leaf = ((bytes >> 8) & 255) === 0;
    const met: [entry: number, child: number][] = [];
    for (let place = 0; place < (bytes & 255); place++) {
      const child = words[branch * BRANCH + BRANCH_CHILDREN + place];
      if (leaf && !(slots.flags.data[child] & SlotFlag.Queried)) continue;
      const entry = entryOf(leaf ? slots.boxes.data : branches, child * (leaf ? BOX : BRANCH), origin, direction);
      if (entry < Infinity) met.push([entry, child]);
    }
    for (const [entry, child] of met.sort((a, b) => a[0] - b[0])) {
      if (entry > limit) return;
      if (leaf) limit = Math.min(limit, visit(child));
      else open(child);
    }
  };
  if (root !== 0) open(root);
}
