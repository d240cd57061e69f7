import type { Geometry } from '../geometry/geometry.ts';
import { type Arena, type Column, Rows } from '../kernels/arena.ts';
import { FIRST_OCCLUDER, LEVELS, LevelState, OccluderState, SHAPE } from '../kernels/layout.ts';
import { type Level, MIN_TRIANGLES } from './levels/builder.ts';
import { ownOccluders } from './own-occluders.ts';

export interface ShapeLevel extends Level {
  /** From here on, an impostor may be drawn in the mesh's place. */
  readonly impostor?: boolean;
}

export interface Shape {
  readonly row: number;
  readonly slots: Set<number>;
  /** Those after full detail. */
  levels: readonly ShapeLevel[];
  /** With this many slots it is worth an impostor, and its levels are built again. */
  rebuildsAt?: number;
  /** What its occluders take in their pool. */
  occluderWords: number;
}

const NO_LEVELS: readonly ShapeLevel[] = [];
/** An edited geometry is taken to be deforming until it has kept still for this many frames. */
const FRAMES_TO_SETTLE = 30;

/** The box, levels and occluders of each geometry in use, as the kernels read them, and the slots that use it. */
export class Shapes {
  readonly table: Column<Float64Array>;
  readonly levels: Column<Uint32Array>;
  /** The part of the occluders' pool that no shape uses any more. */
  deadOccluderWords = 0;
  readonly #rows: Rows;
  readonly #shapes = new Map<Geometry, Shape>();
  readonly #freeRows: number[] = [];
  #rowCount = 0;
  readonly #deforming = new Map<Geometry, number>();

  constructor(arena: Arena) {
    this.#rows = new Rows(arena);
    this.table = this.#rows.column(Float64Array, SHAPE);
    this.levels = this.#rows.column(Uint32Array, LEVELS);
  }

  get size(): number {
    return this.#shapes.size;
  }

  get(geometry: Geometry): Shape | undefined {
    return this.#shapes.get(geometry);
  }

  /** The geometries with at least so many slots whose levels have not been asked for. They now count as asked for. */
  takeUnseen(copies: number): Geometry[] {
    const { data } = this.levels;
    const found = [...this.#shapes].filter(
      ([, { row, slots }]) => slots.size >= copies && data[row * LEVELS] === LevelState.Unseen,
    );
    for (const [, { row }] of found) data[row * LEVELS] = LevelState.Built;
    return found.map(([geometry]) => geometry);
  }

  /** Returns the geometry's row. */
  join(geometry: Geometry, slot: number): number {
    let shape = this.#shapes.get(geometry);
    if (!shape) {
      shape = { row: this.takeRow(), slots: new Set(), levels: NO_LEVELS, occluderWords: 0 };
      this.#shapes.set(geometry, shape);
      this.#measure(geometry, shape);
      this.reset(geometry);
    }
    shape.slots.add(slot);
    if (shape.slots.size === shape.rebuildsAt) this.reset(geometry);
    return shape.row;
  }

  leave(geometry: Geometry, slot: number): void {
    const shape = this.#shapes.get(geometry);
    if (!shape?.slots.delete(slot) || shape.slots.size > 0) return;
    this.deadOccluderWords += shape.occluderWords;
    this.#shapes.delete(geometry);
    this.#deforming.delete(geometry);
    this.freeRow(shape.row);
  }

  takeRow(): number {
    const row = this.#freeRows.pop() ?? this.#rowCount++;
    this.#rows.reserve(row + 1);
    return row;
  }

  freeRow(row: number): void {
    this.#freeRows.push(row);
  }

  /** Reads a geometry's box again, drops its levels and occluders, and returns the slots that use it. */
  edited(geometry: Geometry): Iterable<number> {
    const shape = this.#shapes.get(geometry);
    if (!shape) return [];
    this.#measure(geometry, shape);
    this.#fill(shape, LevelState.None, OccluderState.None);
    this.#deforming.set(geometry, FRAMES_TO_SETTLE);
    return shape.slots;
  }

  /** Counts some frames as gone by, so that what has stopped deforming gets levels and occluders again. */
  settle(frames: number): void {
    for (const [geometry, left] of this.#deforming) {
      if (left > frames) this.#deforming.set(geometry, left - frames);
      else if (this.#deforming.delete(geometry)) this.reset(geometry);
    }
  }

  /** Has its levels and occluders asked for when they are next needed. */
  reset(geometry: Geometry): void {
    const shape = this.#shapes.get(geometry);
    const state =
      geometry.triangleCount >= MIN_TRIANGLES && !ownOccluders.has(geometry) ? LevelState.Unseen : LevelState.None;
    if (shape) this.#fill(shape, state, OccluderState.Unmade);
  }

  setLevels(shape: Shape, levels: readonly ShapeLevel[]): void {
    const { data } = this.levels;
    shape.levels = levels;
    data[shape.row * LEVELS] = LevelState.Built + levels.length;
    new Float32Array(data.buffer, data.byteOffset).set(
      levels.map(({ error }) => error),
      shape.row * LEVELS + 1,
    );
  }

  setOccluder({ row }: Shape, level: number, address: number): void {
    this.levels.data[row * LEVELS + FIRST_OCCLUDER + level] = address;
  }

  forgetOccluders(): void {
    this.deadOccluderWords = 0;
    for (const [geometry, shape] of this.#shapes) {
      const { row } = shape;
      shape.occluderWords = 0;
      const first = row * LEVELS + FIRST_OCCLUDER;
      if (!this.#deforming.has(geometry)) this.levels.data.fill(OccluderState.Unmade, first, (row + 1) * LEVELS);
    }
  }

  #fill(shape: Shape, levelState: number, occluderState: number): void {
    shape.levels = NO_LEVELS;
    shape.rebuildsAt = undefined;
    this.deadOccluderWords += shape.occluderWords;
    shape.occluderWords = 0;
    this.levels.data[shape.row * LEVELS] = levelState;
    this.levels.data.fill(occluderState, shape.row * LEVELS + FIRST_OCCLUDER, (shape.row + 1) * LEVELS);
  }

  #measure(geometry: Geometry, { row }: Shape): void {
    const { origin } = geometry.values;
    const { min, max } = geometry.bounds ?? { min: origin, max: origin };
    this.#write(row, geometry, [...min, ...max], 1);
  }

  /** For a deformed geometry: a box in its node's space, and the most that it is scaled by. */
  write(row: number, geometry: Geometry, box: Float64Array, stretch: number): void {
    const { origin } = geometry.values;
    this.#write(
      row,
      geometry,
      box.map((value, i) => value - origin[i % 3]),
      stretch,
    );
  }

  #write(row: number, geometry: Geometry, box: ArrayLike<number>, stretch: number): void {
    const { data } = this.table;
    for (let axis = 0; axis < 3; axis++) {
      const at = row * SHAPE + axis;
      data[at] = geometry.values.origin[axis];
      data[at + 3] = (box[axis + 3] + box[axis]) / 2;
      data[at + 6] = (box[axis + 3] - box[axis]) / 2;
    }
    data[row * SHAPE + 9] = geometry.cornerCount / 3;
    data[row * SHAPE + 10] = stretch;
  }

  dispose(): void {
    this.#rows.free();
  }
}
