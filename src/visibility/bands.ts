import type { ComponentValues } from '../core/component.ts';
import type { Column, Rows } from '../kernels/arena.ts';
import { BAND } from '../kernels/layout.ts';
import type { Lod } from '../scene/components.ts';

/** Over what distances each artist-made level is shown, as the kernels read it. A level is named by its top node. */
export class Bands {
  /** The innermost level that each slot is in, or 0. */
  readonly bandOf: Column<Uint32Array>;
  readonly table: Column<Uint32Array>;

  constructor(rows: Rows) {
    this.bandOf = rows.column(Uint32Array);
    this.table = rows.column(Uint32Array, BAND);
  }

  /** The node with a `Lod` that this one was last a level of, or 0. */
  groupOf(top: number): number {
    return this.table.data[top * BAND];
  }

  clear(top: number): void {
    this.table.data[top * BAND] = 0;
  }

  write(top: number, group: number, lod: ComponentValues<typeof Lod>, rank: number, outer: number): void {
    const byError = lod.errors.length > 0;
    const starts = byError ? lod.errors : lod.distances;
    // A value below an earlier one counts as equal to it, so that two levels never show at once.
    const startOf = (level: number): number =>
      level === 0 ? 0 : level > starts.length ? Infinity : Math.max(1e-30, ...starts.slice(0, level));
    const { data } = this.table;
    data.set([group, 0, 0, Number(byError), outer], top * BAND);
    new Float32Array(data.buffer, data.byteOffset).set([startOf(rank), startOf(rank + 1)], top * BAND + 1);
  }
}
