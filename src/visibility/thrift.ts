/** What a frame's occlusion culling did. */
export interface OcclusionWork {
  tests: number;
  occluders: number;
  occluderTriangles: number;
  tiles: number;
  hiddenSlots: number;
  hiddenTriangles: number;
}

// In microseconds. The costs are the kernels' own. A saving is a slot listed and sent, and a triangle on a modest GPU.
const COSTS = { tests: 0.08, occluders: 0.5, occluderTriangles: 0.15, tiles: 0.005 };
const SAVINGS = { hiddenSlots: 0.02, hiddenTriangles: 0.002 };
/** Less than this is not worth stopping. */
const SLIGHT = 150;
const LONGEST_REST = 64;

function priced<Key extends string>(work: Record<NoInfer<Key>, number>, prices: Record<Key, number>): number {
  let sum = 0;
  for (const key in prices) sum += work[key] * prices[key];
  return sum;
}

/** Rests occlusion culling where it costs more than it saves. It counts work, not time, so every machine decides alike. */
export class Thrift {
  #framesLeft = 0;
  #nextRest = 0;

  get resting(): boolean {
    return this.#framesLeft > 0;
  }

  /** Ends a frame. Each loss in a row doubles the rest that follows it. */
  judge(work: OcclusionWork): void {
    if (this.resting) {
      this.#framesLeft--;
    } else if (priced(work, COSTS) > Math.max(SLIGHT, priced(work, SAVINGS))) {
      this.#framesLeft = this.#nextRest;
      this.#nextRest = Math.min(Math.max(this.#nextRest * 2, 2), LONGEST_REST);
    } else {
      this.#nextRest = 0;
    }
  }
}
