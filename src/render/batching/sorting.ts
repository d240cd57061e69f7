import { Vector3 } from 'three/webgpu';
import { BOX, Entry, HIGH } from '../../kernels/layout.ts';
import { poseFrom, type View } from '../../scene/view.ts';
import type { Slots } from '../../visibility/slots.ts';

/** Sort keys hold an entry below this, and a rank above it. */
const ENTRY_SPAN = 2 ** 28;
const DEPTH_STEPS = 2 ** 25 - 1;

/** Measures to the middle of an entry's box: along a view's axis, or straight from its head, so that walls agree. */
export function distanceAhead(slots: Slots, view: View): (entry: number) => number {
  const pose = poseFrom(view, slots.origin);
  const eye = new Vector3().setFromMatrixPosition(pose);
  const back = new Vector3().setFromMatrixColumn(pose, 2);
  const head = view.head && new Vector3(...view.head.position).sub(new Vector3(...slots.origin));
  const [boxes, centre, corner] = [slots.boxes.data, new Vector3(), new Vector3()];
  return (entry) => {
    const at = (entry & Entry.Slot) * BOX;
    centre
      .fromArray(boxes, at)
      .add(corner.fromArray(boxes, at + HIGH))
      .multiplyScalar(0.5);
    return head ? centre.distanceTo(head) : -centre.sub(eye).dot(back);
  };
}

/** Orders blended slots from back to front. */
export class Sorter {
  readonly #maxCalls: number;
  #keys = new Float64Array(0);

  /** Each change of batch costs a call, so an exact order is kept only while it takes at most `maxCalls`. */
  constructor(maxCalls: number) {
    this.#maxCalls = Math.max(maxCalls, 1);
  }

  /** Writes the entries of `groups`, one for each batch, into `out`. */
  sort(
    distanceOf: (entry: number) => number,
    view: View,
    groups: readonly Uint32Array[],
    batchOf: Uint32Array,
    out: Uint32Array,
  ): void {
    if (out.length > this.#keys.length) this.#keys = new Float64Array(out.length * 2);
    const keys = this.#keys.subarray(0, out.length);
    const callOf = (entry: number): number => batchOf[entry & Entry.Slot] * 16 + (entry >>> 24);
    let count = 0;
    for (const members of groups) {
      for (const entry of members) {
        const ahead = distanceOf(entry) / (2 * view.far);
        // A root gives the near distances most of the steps.
        const nearness = 0.5 - 0.5 * Math.sign(ahead) * Math.sqrt(Math.min(Math.abs(ahead), 1));
        keys[count++] = Math.round(nearness * DEPTH_STEPS) * ENTRY_SPAN + entry;
      }
    }
    keys.sort();
    let calls = 0;
    for (let i = 0; i < count; i++) {
      out[i] = keys[i] % ENTRY_SPAN;
      if (i === 0 || callOf(out[i]) !== callOf(out[i - 1])) calls++;
    }
    if (calls <= this.#maxCalls) return;
    const sliceSize = Math.ceil(count / Math.ceil(this.#maxCalls / groups.length));
    for (let start = 0; start < count; start += sliceSize) this.#gather(out.subarray(start, start + sliceSize), callOf);
  }

  /** Brings each call's entries together within one slice of depth, keeping their own order. */
  #gather(slice: Uint32Array, callOf: (entry: number) => number): void {
    const next = new Map<number, number>();
    for (const entry of slice) next.set(callOf(entry), (next.get(callOf(entry)) ?? 0) + 1);
    let start = 0;
    for (const [call, size] of next) {
      next.set(call, start);
      start += size;
    }
    this.#keys.set(slice);
    for (const entry of this.#keys.subarray(0, slice.length)) {
      const at = next.get(callOf(entry)) ?? 0;
      slice[at] = entry;
      next.set(callOf(entry), at + 1);
    }
  }
}
