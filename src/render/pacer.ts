/** A GPU that takes longer than this over a frame is given one frame at a time. */
const SLOW_MS = 100;
const FRAMES_AHEAD = 3;

/** Keeps frames from queueing up behind a slow GPU, where they would delay input and in the end block the page. */
export class Pacer {
  #inFlight = 0;
  #slow = false;

  get busy(): boolean {
    return this.#inFlight >= (this.#slow ? 1 : FRAMES_AHEAD);
  }

  /** `finished` resolves when the GPU has drawn the frame. */
  async submitted(finished: Promise<void>): Promise<void> {
    const start = performance.now();
    this.#inFlight++;
    await finished;
    this.#inFlight--;
    this.#slow = performance.now() - start > SLOW_MS;
  }
}
