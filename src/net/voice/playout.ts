/** In seconds: the wait before a run of packets starts, which covers those that come late. */
const [LEAST_CUSHION, MOST_CUSHION] = [0.04, 0.2];
/** No packet waits longer than this, however many come at once. */
const LONGEST_WAIT = 0.45;
/** What every packet of such a stretch has had to spare is delay that serves nothing. */
const WINDOW = 1;
/** With more of that, speech is skipped too, and not only the pauses in it. */
const PATIENCE = 0.08;

/** A jitter buffer, as the times at which one speaker's packets are to play. */
export class Playout {
  #cushion = LEAST_CUSHION;
  #next = -Infinity;
  #window = { ends: -Infinity, leastWait: Infinity };
  #surplus = 0;

  /** Returns when a packet starts, or null to skip it. One that `resumes` follows a silence, and so is not late. */
  place(now: number, duration: number, { resumes = false, quiet = false } = {}): number | null {
    if (this.#next < now) {
      if (!resumes && this.#next > -Infinity) this.#cushion = Math.min(this.#cushion * 1.5, MOST_CUSHION);
      this.#next = now + this.#cushion;
      this.#window = { ends: now + WINDOW, leastWait: Infinity };
      this.#surplus = 0;
    } else if (now > this.#window.ends) {
      this.#cushion = Math.max(this.#cushion * 0.9, LEAST_CUSHION);
      this.#surplus = Math.min(this.#window.leastWait, this.#next - now) - this.#cushion;
      this.#window = { ends: now + WINDOW, leastWait: Infinity };
    }
    const start = this.#next;
    this.#window.leastWait = Math.min(this.#window.leastWait, start - now);
    if (start - now > LONGEST_WAIT) return null;
    if (this.#surplus > (quiet ? duration : PATIENCE)) {
      this.#surplus -= duration;
      return null;
    }
    this.#next += duration;
    return start;
  }
}
