import { Node } from '../core/node.ts';
import type { Property } from './property.ts';

interface Original {
  readonly values: readonly number[];
  borrowers: number;
}

/** By the node or asset that has the field. Copies of a model share their materials, so many rigs may drive one field. */
const originals = new WeakMap<object, Map<string, Original>>();

/** A field that a rig drives for a time. The last rig to let go puts back what the first one found. */
export class Loan {
  readonly property: Property;
  readonly #original: Original;

  constructor(property: Property) {
    const { owner, key } = property;
    const byKey = originals.get(owner) ?? new Map<string, Original>();
    this.property = property;
    this.#original = byKey.get(key) ?? { values: property.read(), borrowers: 0 };
    this.#original.borrowers++;
    originals.set(owner, byKey.set(key, this.#original));
  }

  get rest(): readonly number[] {
    return this.#original.values;
  }

  end(): void {
    const { owner, key, write } = this.property;
    // A destroyed node keeps its entry, since an undo would bring it back with what the clip last wrote.
    if (--this.#original.borrowers > 0 || (owner instanceof Node && !owner.alive)) return;
    originals.get(owner)?.delete(key);
    write(this.rest);
  }
}
