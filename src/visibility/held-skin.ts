import type { Palette } from '../animation/poses.ts';
import { encloseMoved, stretchOf } from '../core/affine.ts';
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

  /** Widens `box` to hold what the joints hold, and returns the most that any of them scales that by. */
  enclose(jointBoxes: Float64Array, margin: number, box: Float64Array): number {
    const { rows } = this.palette;
    let stretch = 0;
    for (let joint = 0; joint * MATRIX < rows.length; joint++) {
      if (!(jointBoxes[joint * 6] < Infinity)) continue;
      encloseMoved(rows, joint * MATRIX, jointBoxes, joint * 6, margin, box);
      stretch = Math.max(stretch, stretchOf(rows, joint * MATRIX));
    }
    return stretch;
  }
}
