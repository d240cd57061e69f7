import type { Vec2 } from '../core/math.ts';

export interface ActionEvent {
  readonly action: string;
  readonly type: 'pressed' | 'released';
  /** The id of the device that did it, and the control. Both are empty if rebinding or `enabled` did. */
  readonly device: string;
  readonly control: string;
  /** Where that device pointed just then, in CSS pixels. */
  readonly cursor: Vec2 | null;
}

/** An engine that has stopped running frames keeps only the latest so many. */
const MOST_EVENTS = 4096;

/** What happened between two frames, or between two fixed steps. */
export class Period {
  events: ActionEvent[] = [];
  /** The value of each action at its latest press. */
  readonly taps = new Map<string, Vec2>();
  readonly motion = new Map<string, Vec2>();

  record(event: ActionEvent): void {
    if (this.events.push(event) > MOST_EVENTS) this.events.shift();
  }

  move(action: string, [x, y]: Vec2): void {
    const [sumX, sumY] = this.motion.get(action) ?? [0, 0];
    this.motion.set(action, [sumX + x, sumY + y]);
  }

  append(later: Period): void {
    for (const event of later.events) this.record(event);
    for (const [action, value] of later.taps) this.taps.set(action, value);
    for (const [action, amount] of later.motion) this.move(action, amount);
  }

  forget(action: string): void {
    this.events = this.events.filter((event) => event.action !== action);
    this.taps.delete(action);
    this.motion.delete(action);
  }
}
