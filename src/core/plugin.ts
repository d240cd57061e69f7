import type { ComponentType } from './component.ts';
import type { CoreEngine } from './engine.ts';

export const PHASES = ['input', 'fixed', 'update', 'late', 'render'] as const;
export type Phase = (typeof PHASES)[number];

/** Reused from call to call: copy what you keep. */
export interface Frame {
  /** Seconds of the engine's clock that this call covers; always 1/60 in `fixed`. */
  readonly dt: number;
  readonly time: number;
  /** True under `engine.step`, which always draws; false under `engine.start`, which may skip an unchanged picture. */
  readonly forced: boolean;
}

export type System = (frame: Frame) => void;

export interface SystemOptions {
  /** Lower runs earlier within the phase; equals run in the order added. 0 unless given. */
  order?: number;
}

/** A named place where plugins put values of one type: readers, passes, hooks. */
export interface Point<T> {
  readonly name: string;
  /** Only carries the type. */
  readonly value?: T;
}

export function definePoint<T>(name: string): Point<T> {
  return { name };
}

/** A point that holds one value, which `engine.get` returns. */
export function defineService<T>(name: string): Point<T> {
  return { name };
}

/** The component types that plugins have made known, so that files and peers can name them. */
export const Components: Point<ComponentType> = definePoint('components');

/**
 * @internal Each starts to fetch, as tracked work, the drawing code that the world now wants. `engine.ready` waits for
 * that before any preparation, since shaders that were built without it would have to be built again.
 */
export const Installations: Point<() => unknown> = definePoint('installations');

/** What each plugin needs done before `engine.ready` resolves. */
export const Preparations: Point<() => Promise<unknown>> = definePoint('preparations');

export interface Progress {
  loaded: number;
  total: number;
}

/** What each plugin does for `engine.precompile`. */
export const Precompilers: Point<(onProgress: (progress: Progress) => void) => Promise<unknown>> =
  definePoint('precompilers');

/** What each plugin needs done about a file's new nodes before `engine.load` resolves. None may fail. */
export const AfterLoad: Point<() => Promise<unknown>> = definePoint('after load');

/** All that is registered through it is removed with the plugin. */
export interface PluginContext<Engine = CoreEngine> {
  readonly engine: Engine;
  on(phase: Phase, system: System, options?: SystemOptions): void;
  add<T>(point: Point<T>, value: NoInfer<T>): void;
  provide<T>(service: Point<T>, value: NoInfer<T>): void;
  onDispose(cleanUp: () => void): void;
  warn(code: string, message: string): void;
}

export interface Plugin<Engine = CoreEngine> {
  readonly name: string;
  /** The names of plugins that must be set up first, and stay for as long as this one does. */
  readonly needs?: readonly string[];
  /** The names of plugins that are set up first if they are added with this one. It works without them. */
  readonly after?: readonly string[];
  setup(context: PluginContext<Engine>): void | Promise<void>;
}
