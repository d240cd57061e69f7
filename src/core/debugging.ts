// Where plugins add to the debugger. Adding here loads none of it, and nothing is called until it is used.
import type { Color } from './color.ts';
import type { Mat4, Vec3 } from './math.ts';
import type { Node } from './node.ts';
import { definePoint, type Phase, type Point } from './plugin.ts';

/** Draws over one frame's picture, for this participant alone. Points are in the world, or in the space of `matrix`. */
export interface Pen {
  /** The camera's. Draw only what is in its sector. */
  readonly eye: Vec3;
  readonly sector: Node | null;
  /** True once it takes no more, so draw what is nearest first. */
  readonly full: boolean;
  line(from: Vec3, to: Vec3, color: Color): void;
  /** Six numbers for each. */
  lines(ends: ArrayLike<number>, color: Color, matrix?: Mat4): void;
  /** Translucent. Nine numbers for each. */
  triangles(corners: ArrayLike<number>, color: Color, matrix?: Mat4): void;
  box(min: Vec3, max: Vec3, color: Color, matrix?: Mat4): void;
  circle(centre: Vec3, axis: Vec3, radius: number, color: Color): void;
  sphere(centre: Vec3, radius: number, color: Color): void;
}

/** What each colour means, by its CSS string. */
export type Legend = readonly (readonly [meaning: string, color: string])[];

export interface DebugEntry {
  /** One word, for the console. */
  readonly name: string;
  /** A short sentence. */
  readonly about: string;
}

export type DebugDrawing = (pen: Pen) => void;

/** It draws at each frame while it is on. Give `load` in place of `draw` to fetch that code on first use. */
export type DebugView = DebugEntry & { readonly legend?: Legend } & (
    | { readonly draw: DebugDrawing }
    | { load(): Promise<DebugDrawing> }
  );

/** It is put back as it was when the debugger is removed. */
export interface DebugSwitch extends DebugEntry {
  readonly legend?: Legend;
  read(): boolean;
  write(on: boolean): void;
}

/** What completion offers for one word: nodes, some choices, or those that follow from the words before it. */
export type DebugWord = 'node' | readonly string[] | ((before: readonly string[], typed: string) => Iterable<string>);

export interface DebugCommand extends DebugEntry {
  /** The words that follow it, as in `NODE [SPEED]`. Those not in brackets must be given. */
  readonly usage?: string;
  readonly takes?: readonly DebugWord[];
  /** Returns the text to show. `node` finds what a word names, or throws. */
  run(words: readonly string[], node: (word: string) => Node): unknown;
}

export const DebugViews: Point<DebugView> = definePoint('debug views');
export const DebugSwitches: Point<DebugSwitch> = definePoint('debug switches');
export const DebugCommands: Point<DebugCommand> = definePoint('debug commands');

/** Is told whose time it is from now until its next call. */
export interface Stopwatch {
  beginFrame(): void;
  system(phase: Phase, source: string, name: string): void;
  /** A stretch of the renderer's own system. */
  pass(name: string): void;
  endFrame(): void;
}
