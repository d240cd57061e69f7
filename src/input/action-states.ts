import type { Vec2 } from '../core/math.ts';
import type { Action, ActionMap } from './action-map.ts';
import { combine, type FullBinding, scaled, shapeHeld } from './bindings.ts';
import { type Device, type Devices, valueThrough } from './devices.ts';
import { type ActionEvent, Period } from './period.ts';

const REST: Vec2 = Object.freeze([0, 0]);
/** Two levels, so that a trigger that is held half way does not chatter. */
export const [PRESS, RELEASE] = [0.5, 0.4];

type Cause = Pick<ActionEvent, 'device' | 'control' | 'cursor'>;
const NO_CAUSE: Cause = { device: '', control: '', cursor: null };

/** Turns changes of controls into actions, and shows frames and fixed steps each what came since their last. */
export class ActionStates {
  /** While true, every action is at rest. */
  muted = false;
  readonly #map: ActionMap;
  readonly #devices: Devices;
  readonly #live = new Map<string, Vec2>();
  readonly #down = new Set<string>();
  /** As they stood when the frame began. */
  #held = new Map<string, Vec2>();
  #heldDown = new Set<string>();
  #coming = new Period();
  #frame = new Period();
  #comingStep = new Period();
  #step = new Period();
  #frameSeconds = 0;
  /** Null outside the `fixed` phase. */
  #stepSeconds: number | null = null;
  /** For each action, the count of frames or of steps at which it was last read. */
  readonly #reads = { frame: new Map<string, number>(), step: new Map<string, number>() };
  readonly #counts = { frame: 0, step: 0 };

  constructor(map: ActionMap, devices: Devices) {
    this.#map = map;
    this.#devices = devices;
  }

  #counted({ with: modifier }: FullBinding): boolean {
    return !this.muted && (modifier === undefined || Math.abs(this.#devices.read(modifier)) >= PRESS);
  }

  /** Reads every action again. */
  refresh(cause: Cause = NO_CAUSE): void {
    for (const { name, type, bindings } of this.#map.all.values()) {
      let value = REST;
      let push = 0;
      for (const binding of bindings) {
        if (!this.#counted(binding)) continue;
        const raw = combine(binding, type, this.#devices.read);
        const shaped = shapeHeld(binding, raw);
        if (Math.hypot(...shaped) > Math.hypot(...value)) [value, push] = [shaped, Math.hypot(...raw)];
      }
      this.#live.set(name, value);
      const wasDown = this.#down.has(name);
      if (wasDown === push >= (wasDown ? RELEASE : PRESS)) continue;
      if (wasDown) this.#down.delete(name);
      else {
        this.#down.add(name);
        this.#coming.taps.set(name, value);
      }
      this.#coming.record(Object.freeze({ action: name, type: wasDown ? 'released' : 'pressed', ...cause }));
    }
  }

  move(device: Device, control: string, amount: number): void {
    const read = (path: string): number => valueThrough(path, device, (name) => (name === control ? amount : 0));
    for (const { name, type, bindings } of this.#map.all.values()) {
      for (const binding of bindings) {
        const moved = scaled(binding, combine(binding, type, read));
        if ((moved[0] || moved[1]) && this.#counted(binding)) this.#coming.move(name, moved);
      }
    }
  }

  /** While the clock stands still no step comes, and what is done meanwhile must not go off when it starts again. */
  beginFrame(seconds: number, clockRuns: boolean): void {
    [this.#frame, this.#coming] = [this.#coming, new Period()];
    if (clockRuns) this.#comingStep.append(this.#frame);
    [this.#held, this.#heldDown] = [new Map(this.#live), new Set(this.#down)];
    this.#frameSeconds = seconds;
    this.#counts.frame++;
  }

  beginStep(seconds: number): void {
    [this.#step, this.#comingStep] = [this.#comingStep, new Period()];
    this.#stepSeconds = seconds;
    this.#counts.step++;
  }

  endStep(): void {
    this.#stepSeconds = null;
  }

  get period(): Period {
    return this.#stepSeconds === null ? this.#frame : this.#step;
  }

  /** Finds an action, and notes that something is asking for it. */
  ask(name: string): Action {
    const action = this.#map.get(name);
    const clock = this.#stepSeconds === null ? 'frame' : 'step';
    this.#reads[clock].set(name, this.#counts[clock]);
    return action;
  }

  wasAsked(name: string): boolean {
    return (['frame', 'step'] as const).some(
      (clock) => (this.#reads[clock].get(name) ?? -2) >= this.#counts[clock] - 1,
    );
  }

  isDown(name: string): boolean {
    return this.#heldDown.has(name) || this.period.taps.has(name);
  }

  valueOf({ name, relative }: Action): Vec2 {
    const { taps, motion } = this.period;
    const held = this.#held.get(name) ?? REST;
    const [x, y] = held[0] || held[1] ? held : (taps.get(name) ?? REST);
    const [movedX, movedY] = motion.get(name) ?? REST;
    const seconds = relative ? (this.#stepSeconds ?? this.#frameSeconds) : 1;
    return [x * seconds + movedX, y * seconds + movedY];
  }

  consume(name: string): void {
    for (const period of [this.#frame, this.#step, this.#comingStep]) period.forget(name);
    this.#held.delete(name);
    this.#heldDown.delete(name);
  }
}
