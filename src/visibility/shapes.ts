import type { Geometry } from '../geometry/geometry.ts';
import { type Arena, type Column, Rows } from '../kernels/arena.ts';
import { SHAPE } from '../kernels/layout.ts';

interface Shape {
  row: number;
  slots: Set<number>;
}

/** The origin and box of each geometry in use, as the kernels read them, and the slots that use it. */
export class Shapes {
  readonly table: Column<Float64Array>;
  readonly #rows: Rows;
  readonly #shapes = new Map<Geometry, Shape>();
  readonly #freeRows: number[] = [];

  constructor(arena: Arena) {
    this.#rows = new Rows(arena);
    this.table = this.#rows.column(Float64Array, SHAPE);
  }

  /** Returns the geometry's row. */
  join(geometry: Geometry, slot: number): number {
    let shape = this.#shapes.get(geometry);
    if (!shape) {
      shape = { row: this.#freeRows.pop() ?? this.#shapes.size, slots: new Set() };
      this.#shapes.set(geometry, shape);
      this.#rows.reserve(shape.row + 1);
      this.refresh(geometry);
    }
    shape.slots.add(slot);
    return shape.row;
  }

  leave(geometry: Geometry, slot: number): void {
    const shape = this.#shapes.get(geometry);
    if (!shape?.slots.delete(slot) || shape.slots.size > 0) return;
    this.#shapes.delete(geometry);
    this.#freeRows.push(shape.row);
  }

  /** Reads a geometry's box again, and returns the slots that use it. */
  refresh(geometry: Geometry): Iterable<number> {
    const shape = this.#shapes.get(geometry);
    if (!shape) return [];
    const { origin } = geometry.values;
    const { min, max } = geometry.bounds ?? { min: origin, max: origin };
    for (let axis = 0; axis < 3; axis++) {
      const at = shape.row * SHAPE + axis;
      this.table.data[at] = origin[axis];
      this.table.data[at + 3] = (max[axis] + min[axis]) / 2;
      this.table.data[at + 6] = (max[axis] - min[axis]) / 2;
    }
    return shape.slots;
  }

  dispose(): void {
    this.#rows.free();
  }
}
