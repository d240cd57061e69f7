import { field } from '../core/fields.ts';

/** What is given up for speed. Full quality is 1 for each. */
export interface Trade {
  /** Multiplies the error, in pixels, that a simpler mesh may have. */
  readonly detail: number;
  /** Multiplies the side of each shadow map. */
  readonly shadows: number;
  /** Multiplies the side of the picture. */
  readonly resolution: number;
}

/** What one frame cost, in milliseconds. */
export interface FrameCost {
  /** The main thread's time in the whole frame, scripts included. */
  busy: number;
  /** The renderer's part of that. */
  cpu: number;
  /** From submission until the GPU was seen to finish, for the latest frame that has. It may be too high. */
  gpu: number;
}

type Sample = FrameCost & { interval: number };

/** The least noticed goes first. */
const LADDER: readonly Trade[] = [
  { detail: 1, shadows: 1, resolution: 1 },
  { detail: 2, shadows: 1, resolution: 1 },
  { detail: 3, shadows: 0.5, resolution: 1 },
  { detail: 3, shadows: 0.5, resolution: 0.85 },
  { detail: 4, shadows: 0.5, resolution: 0.7 },
  { detail: 4, shadows: 0.25, resolution: 0.6 },
  { detail: 6, shadows: 0.25, resolution: 0.5 },
];
export const FULL_QUALITY: Trade = LADDER[0];
const LOWEST = LADDER.length - 1;
/** Fewer pixels do nothing for the CPU. */
const LOWEST_FOR_CPU = LADDER.findLastIndex(({ resolution }) => resolution === 1);
/** About what one step gains. */
const STEP_GAIN = 1.4;
const LATE = 1.12;
const STILL_MS = 300;
/** How long there must be room before a step is given back. */
const PATIENCE_MS = 1200;

/** @internal */
export const frameRateField = field.number({ default: 60, min: 1, max: 1000 });

/** Holds a frame rate by trading quality. It reads no clock and touches no renderer: it is told what happened. */
export class Governor {
  #enabled = false;
  #frameRate = frameRateField.default;
  #step = 0;
  #resting = true;
  #samples: Sample[] = [];
  /** When the last frame was drawn, if the picture has been changing ever since. */
  #last: number | null = null;
  #idleSince: number | null = null;
  #roomFor = 0;
  /** The step just given back, on trial for so many more verdicts. */
  #trial = 0;
  /** After a failed trial: how long to wait, unless the GPU's time falls well below what it was. */
  #setback: { wait: number; gpu: number } | null = null;
  #gpuBeforeTrial = 0;
  /** The interval when quality started down from the top, to tell whether that did any good. */
  #intervalAtTop = 0;
  /** An interval that no trade improves, such as that of a slow display. */
  #floor = 0;

  get enabled(): boolean {
    return this.#enabled;
  }
  set enabled(enabled: boolean) {
    this.#enabled = field.boolean().parse(enabled, 'governor.enabled');
    if (!enabled) this.#reset();
  }

  /** The frames a second to hold. */
  get frameRate(): number {
    return this.#frameRate;
  }
  set frameRate(rate: number) {
    if (rate === this.#frameRate) return;
    this.#frameRate = frameRateField.parse(rate, 'governor.frameRate');
    this.#reset();
  }

  /** What is given up while the picture changes. */
  get moving(): Trade {
    return LADDER[this.#step];
  }

  /** What is given up now. A still picture has full quality. */
  get trade(): Trade {
    return this.#resting ? FULL_QUALITY : this.moving;
  }

  /** @internal More frames are sure to follow. Otherwise a lone change is drawn at full quality. */
  wake(): void {
    this.#resting = false;
    this.#idleSince = null;
  }

  /** @internal A refresh had nothing new to show. */
  idled(now: number): void {
    this.#last = null;
    this.#idleSince ??= now;
    if (now - this.#idleSince >= STILL_MS) this.#resting = true;
  }

  /** @internal The time up to the next frame says nothing of drawing, as when shaders are being built. */
  interrupted(): void {
    this.#last = null;
  }

  /** @internal */
  drew(now: number, cost: FrameCost): void {
    if (!this.#enabled) return;
    const last = this.#last;
    this.#last = now;
    this.#idleSince = null;
    if (last === null) return;
    if (this.#resting) {
      this.wake();
      return;
    }
    this.#samples.push({ ...cost, interval: now - last });
    const intervals = this.#samples.map(({ interval }) => interval).sort((a, b) => a - b);
    // One hitch decides nothing, and a few count for little.
    const kept = intervals.slice(0, -1).map((interval) => Math.min(interval, 2.5 * middle(intervals)));
    const span = kept.reduce((sum, interval) => sum + interval, 0);
    if (kept.length < 3 || span < 400) return;
    const median = (key: keyof FrameCost): number => middle(this.#samples.map((s) => s[key]).sort((a, b) => a - b));
    this.#judge({ interval: span / kept.length, busy: median('busy'), cpu: median('cpu'), gpu: median('gpu') }, span);
    this.#samples = [];
  }

  #judge({ interval, busy, cpu, gpu }: Sample, span: number): void {
    const target = 1000 / this.#frameRate;
    if (interval < this.#floor / LATE) this.#floor = 0;
    const budget = Math.max(target, this.#floor);
    const late = interval > budget * LATE;
    // Missing a refresh can double the interval. A main thread that never rests sees even a quick GPU finish late.
    const gpuBound = late && gpu > Math.max(0.9 * budget, 0.45 * interval) && busy < 0.8 * interval;
    const cpuBound = late && cpu > 0.4 * budget && busy > 0.8 * budget && busy - cpu < budget;
    if (gpuBound) this.#lower(interval, budget, LOWEST);
    else if (cpuBound && this.#step <= LOWEST_FOR_CPU) this.#lower(interval, budget, LOWEST_FOR_CPU);
    else this.#raise(gpu, span);
  }

  #lower(interval: number, budget: number, lowest: number): void {
    this.#roomFor = 0;
    if (this.#trial > 0) {
      this.#setback = { wait: 4 * (this.#setback?.wait ?? 2 * PATIENCE_MS), gpu: this.#gpuBeforeTrial };
      this.#trial = 0;
      this.#move(this.#step + 1);
    } else if (this.#step < lowest) {
      if (this.#step === 0) this.#intervalAtTop = interval;
      const steps = Math.round(Math.log(interval / budget) / Math.log(STEP_GAIN));
      this.#move(Math.min(this.#step + Math.min(Math.max(steps, 1), 3), lowest));
    } else {
      if (Math.abs(interval / this.#intervalAtTop - 1) < 0.05) {
        this.#floor = interval;
        this.#move(0);
      }
      this.#intervalAtTop = 0;
    }
  }

  #raise(gpu: number, span: number): void {
    if (this.#trial > 0 && --this.#trial === 0) this.#setback = null;
    if (this.#step === 0) return;
    this.#roomFor += span;
    const setback = this.#setback;
    const lighter = setback && gpu < setback.gpu / STEP_GAIN;
    if (this.#roomFor < (setback && !lighter ? setback.wait : PATIENCE_MS)) return;
    this.#roomFor = 0;
    this.#trial = 3;
    this.#gpuBeforeTrial = gpu;
    this.#move(this.#step - 1);
  }

  #move(step: number): void {
    this.#step = step;
    // The next frame pays for new render targets.
    this.#last = null;
  }

  #reset(): void {
    this.#move(0);
    this.#samples = [];
    this.#setback = null;
    this.#roomFor = this.#trial = this.#floor = 0;
  }
}

function middle(sorted: readonly number[]): number {
  return sorted[(sorted.length - 1) >> 1];
}
