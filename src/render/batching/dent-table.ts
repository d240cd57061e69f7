import type { Node } from '../../core/node.ts';
import type { Geometry } from '../../geometry/geometry.ts';
import { Dent } from '../../scene/feel.ts';
import { Table } from '../gpu/table.ts';

/** Two texels for each dented slot: the dent's middle and radius, and then its push. */
export class DentTable {
  readonly table = new Table<Float32Array>(new Float32Array(0));
  readonly #addresses = new Map<number, number>();
  readonly #free: number[] = [];

  /** Returns the first of the node's texels, or -1 if it has no dent. */
  write(node: Node, { values }: Geometry): number {
    const dent = node.drawn(Dent);
    if (!dent) {
      this.release(node.index);
      return -1;
    }
    const address = this.#addresses.get(node.index) ?? this.#free.pop() ?? 2 * this.#addresses.size;
    const point = dent.point.map((value, axis) => value - values.origin[axis]);
    this.#addresses.set(node.index, address);
    this.table.reserve(address + 2).set([...point, dent.radius, ...dent.push], address * 4);
    this.table.mark(address, 2);
    return address;
  }

  release(slot: number): void {
    const address = this.#addresses.get(slot);
    if (address !== undefined && this.#addresses.delete(slot)) this.#free.push(address);
  }
}
