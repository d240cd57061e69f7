import type { Report } from '../reports.ts';
import type { Batch } from './protocol.ts';

/** What waits for a page: each button change and status in order, and of all else only the newest. */
export class Outbox {
  readonly #waiting = new Map<string | number, Batch[number]>();
  #serial = 0;

  get size(): number {
    return this.#waiting.size;
  }

  add(report: Report): void {
    if (report.kind === 'button' || report.kind === 'status') {
      this.#waiting.set(this.#serial++, [report, 1]);
      return;
    }
    const key = `${report.kind} ${report.kind === 'force' ? 0 : report.sensor} ${report.device}`;
    const [, count = 0] = this.#waiting.get(key) ?? [];
    // It goes to the end, since a pose after a loss says that the sensor is back.
    this.#waiting.delete(key);
    this.#waiting.set(key, [report, count + 1]);
  }

  take(): Batch {
    const batch = [...this.#waiting.values()];
    this.#waiting.clear();
    return batch;
  }
}
