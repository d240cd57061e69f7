import { Vector3 } from 'three/webgpu';
import { boxOffset } from '../../kernels/layout.ts';
import { poseFrom, type View } from '../../scene/view.ts';
import type { Slots } from '../../visibility/slots.ts';

/** Sort keys hold a slot below this, and a rank above it. */
const SLOT_SPAN = 2 ** 22;
const DEPTH_STEPS = 2 ** 30;
/** Each change of batch costs a call, so an exact order is kept only while it takes at most this many. */
const MAX_CALLS = 128;

/** Orders blended slots from back to front. */
export class Sorter {
  #keys = new Float64Array(0);

  /** Writes the slots of `groups`, one for each batch, into `out`. */
  sort(slots: Slots, view: View, groups: readonly Uint32Array[], batchOf: Uint32Array, out: Uint32Array): void {
    if (out.length > this.#keys.length) this.#keys = new Float64Array(out.length * 2);
    const keys = this.#keys.subarray(0, out.length);
    const pose = poseFrom(view, slots.origin);
    const eye = new Vector3().setFromMatrixPosition(pose);
    const back = new Vector3().setFromMatrixColumn(pose, 2);
    const [boxes, centre] = [slots.boxes.data, new Vector3()];
    let count = 0;
    for (const members of groups) {
      for (const slot of members) {
        const at = boxOffset(slot);
        centre.set(boxes[at], boxes[at + 4], boxes[at + 8]);
        const nearness = Math.min(Math.max(0.5 + centre.sub(eye).dot(back) / (4 * view.far), 0), 1);
        keys[count++] = Math.round(nearness * DEPTH_STEPS) * SLOT_SPAN + slot;
      }
    }
    keys.sort();
    let calls = 0;
    for (let i = 0; i < count; i++) {
      out[i] = keys[i] % SLOT_SPAN;
      if (i === 0 || batchOf[out[i]] !== batchOf[out[i - 1]]) calls++;
    }
    if (calls <= MAX_CALLS) return;
    const sliceSize = Math.ceil(count / Math.ceil(MAX_CALLS / groups.length));
    for (let start = 0; start < count; start += sliceSize)
      this.#gather(out.subarray(start, start + sliceSize), batchOf);
  }

  /** Brings each batch's slots together within one slice of depth, keeping their own order. */
  #gather(slice: Uint32Array, batchOf: Uint32Array): void {
    const next = new Map<number, number>();
    for (const slot of slice) next.set(batchOf[slot], (next.get(batchOf[slot]) ?? 0) + 1);
    let start = 0;
    for (const [batch, size] of next) {
      next.set(batch, start);
      start += size;
    }
    this.#keys.set(slice);
    for (const slot of this.#keys.subarray(0, slice.length)) {
      const at = next.get(batchOf[slot]) ?? 0;
      slice[at] = slot;
      next.set(batchOf[slot], at + 1);
    }
  }
}
