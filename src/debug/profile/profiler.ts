import type { CoreEngine } from '../../core/engine.ts';
import type { Phase } from '../../core/plugin.ts';
import type { Trade } from '../../render/governor.ts';
import { Graphics } from '../../render/graphics.ts';
import { type Memory, memoryOf } from './memory.ts';
import { type FrameSample, Recorder } from './recorder.ts';

export interface SystemTime {
  readonly phase: Phase;
  /** Its plugin; or `script`, `timer` or `events`. */
  readonly source: string;
  /** Of its function, if that has one. */
  readonly name: string;
  readonly ms: number;
}

export interface PassTime {
  readonly name: string;
  /** On the main thread. */
  readonly ms: number;
  /** Null without timer queries. */
  readonly gpuMs: number | null;
  readonly draws: number;
}

export interface Picture {
  /** Of the frames: those that were drawn, and those that the renderer sat out since the GPU was behind. */
  readonly drawn: number;
  readonly held: number;
  /** For each drawn frame, in the order that they run. */
  readonly passes: readonly PassTime[];
  /** Null until the GPU has answered. */
  readonly gpuMs: number | null;
  /** If not, `gpuMs` is how long the page waited for the GPU. */
  readonly gpuTimed: boolean;
  /** Of the views' own passes, in the last frame. */
  readonly draws: number;
  readonly triangles: number;
  readonly pixels: number;
  /** What the governor has given up to come to these figures. */
  readonly trade: Trade;
  /** Whether the processor does the GPU's work. */
  readonly software: boolean;
}

/** Means over the latest frames. Times are in milliseconds. */
export interface Profile {
  readonly frames: number;
  /** What a frame may take, by the governor's frame rate, or at 60 a second. */
  readonly budget: number;
  /** The median from one frame's start to the next. Null unless the engine runs its own loop. */
  readonly interval: number | null;
  /** Frames a second, less those that the renderer sat out. */
  readonly rate: number;
  /** The main thread's time in a frame, and in the slowest. */
  readonly cpuMs: number;
  readonly worstMs: number;
  /** The dearest first. */
  readonly systems: readonly SystemTime[];
  /** Null with no renderer. */
  readonly picture: Picture | null;
  readonly nodes: number;
  readonly memory: Memory;
}

export const KEPT_FRAMES = 240;
/** A report covers this long, but no fewer frames than this. */
const [WINDOW_MS, FEWEST] = [2000, 10];

/** Times an engine's frames, from when it is made until `stop`. It needs no page. */
export class Profiler {
  readonly #engine: CoreEngine;
  readonly #frames: FrameSample[] = [];
  readonly stop: () => void;

  constructor(engine: CoreEngine) {
    this.#engine = engine;
    this.stop = Recorder.listen(engine, (frame) => {
      if (this.#frames.push(frame) > KEPT_FRAMES) this.#frames.shift();
    });
  }

  /** The times of the latest 240 frames, oldest first. */
  get history(): { cpuMs: number; gpuMs: number | null }[] {
    return this.#frames.map(({ cpu, gpu }) => ({ cpuMs: cpu, gpuMs: gpu?.ms ?? null }));
  }

  /** Forgets the frames so far. */
  clear(): void {
    this.#frames.length = 0;
  }

  /** Of the last 2 s in which there were frames, and of 10 frames at least. */
  report(): Profile {
    const engine = this.#engine;
    const end = this.#frames.at(-1)?.start ?? 0;
    const frames = this.#frames.filter(({ start }, at, all) => start > end - WINDOW_MS || at >= all.length - FEWEST);
    const gaps = frames.slice(1).map(({ start }, at) => start - frames[at].start);
    const graphics = engine.extensions(Graphics).at(-1);
    const picture = graphics ? pictureOf(frames, graphics) : null;
    const shown = picture?.held ? 1 - picture.held / frames.length : 1;
    return {
      frames: frames.length,
      budget: 1000 / (graphics?.governor.frameRate ?? 60),
      interval: engine.running ? (gaps.toSorted((a, b) => a - b)[gaps.length >> 1] ?? null) : null,
      rate: gaps.length > 0 ? (1000 * shown) / mean(gaps) : 0,
      cpuMs: mean(frames.map(({ cpu }) => cpu)),
      worstMs: Math.max(0, ...frames.map(({ cpu }) => cpu)),
      systems: grouped(frames.map(({ systems }) => systems))
        .map((samples) => ({ ...samples[0], ms: sum(samples.map(({ ms }) => ms)) / frames.length }))
        .sort((a, b) => b.ms - a.ms),
      picture,
      nodes: engine.world.size,
      memory: memoryOf(engine),
    };
  }
}

function pictureOf(frames: readonly FrameSample[], { stats, canvas, isSoftware, governor }: Graphics): Picture {
  const drawn = frames.filter((frame) => frame.drawn);
  const answered = drawn.filter(({ gpu }) => gpu);
  const gpuTimed = answered.some(({ gpu }) => gpu?.timed);
  // A frame that ran out of time while it built shaders has worked for the next that is drawn.
  const working = frames.filter(({ passes }) => passes.has('culling'));
  const passes = grouped(working.toReversed().map((frame) => frame.passes)).map((samples) => {
    const [{ name }] = samples;
    return {
      name,
      ms: sum(samples.map(({ ms }) => ms)) / Math.max(drawn.length, 1),
      gpuMs: gpuTimed ? mean(answered.map((frame) => frame.passes.get(name)?.gpuMs ?? 0)) : null,
      draws: sum(samples.map(({ draws }) => draws)) / Math.max(drawn.length, 1),
    };
  });
  return {
    drawn: drawn.length,
    held: frames.filter((frame) => frame.passes.size === 0).length,
    passes,
    gpuMs: answered.length > 0 ? mean(answered.map(({ gpu }) => gpu?.ms ?? 0)) : null,
    gpuTimed,
    draws: stats.drawCalls,
    triangles: stats.trianglesDrawn,
    pixels: canvas.width * canvas.height,
    trade: governor.trade,
    software: isSoftware,
  };
}

/** The values that share a key. */
function grouped<T>(maps: readonly ReadonlyMap<string, T>[]): T[][] {
  const groups = new Map<string, T[]>();
  for (const map of maps) {
    for (const [key, value] of map) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key)?.push(value);
    }
  }
  return [...groups.values()];
}

const sum = (values: readonly number[]): number => values.reduce((all, value) => all + value, 0);
const mean = (values: readonly number[]): number => (values.length > 0 ? sum(values) / values.length : 0);
