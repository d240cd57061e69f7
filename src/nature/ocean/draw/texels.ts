import { Table } from '../../../render/gpu/table.ts';

/** A table that is written afresh, from its start, in each frame. */
export class Texels extends Table<Float32Array> {
  length = 0;

  constructor() {
    super(new Float32Array(4));
  }

  add(x: number, y: number, z: number, w: number): void {
    const [data, at] = [this.reserve(this.length + 1), 4 * this.length];
    data[at] = x;
    data[at + 1] = y;
    data[at + 2] = z;
    data[at + 3] = w;
    this.mark(this.length++, 1);
  }
}
