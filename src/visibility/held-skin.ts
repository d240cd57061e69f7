import type { Palette } from '../animation/poses.ts';
import type { Node } from '../core/node.ts';
import { MATRIX } from '../kernels/layout.ts';
import { type SkinValues, writePalette } from '../scene/deform.ts';

/** A skin that follows its joints' nodes: one that is at rest, or that the program poses. */
export class HeldSkin {
  readonly palette: Palette;
  readonly #frame: Node;
  readonly #values: SkinValues;

  /** The palette is in the space of `frame`. */
  constructor(frame: Node, values: SkinValues) {
    this.#frame = frame;
    this.#values = values;
    this.palette = { rows: new Float32Array(values.joints.length * MATRIX), version: 0 };
  }

  /** Call when the world's transforms are up to date. */
  follow(): void {
    writePalette(this.#frame, this.#values, this.#frame.store.tree.drawnWorlds.data, this.palette.rows);
    this.palette.version++;
  }
}
