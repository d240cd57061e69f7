import { Matrix4, Vector3 } from 'three';
import { Change, type Changes } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import { sectorOf } from '../scene/sectors.ts';
import { Sprite, type SpriteValues } from './components.ts';

export interface PlacedSprite {
  readonly values: SpriteValues;
  /** In the world. */
  readonly position: Vector3;
  readonly scale: number;
  readonly sector: Node | null;
  readonly shown: boolean;
  readonly appeared: number;
}

/** The cell of its flipbook that a sprite shows at a time, and whether that will change. */
export function cellAt({ values, appeared }: PlacedSprite, time: number): { cell: number; playing: boolean } {
  const { columns, rows, frameRate, loop, start } = values;
  const first = Math.min(values.frame, columns * rows - 1);
  const count = Math.min(values.frames ?? Infinity, columns * rows - first);
  const played = Math.floor((time - (start ?? (loop ? 0 : appeared))) * frameRate + 1e-6);
  const step = loop && start === null ? ((played % count) + count) % count : Math.max(played, 0);
  const cell = first + (loop ? step % count : Math.min(step, count - 1));
  return { cell, playing: frameRate > 0 && count > 1 && (loop || step < count - 1) };
}

/** Where each `Sprite` is drawn, kept from the journal. */
export class PlacedSprites {
  readonly byNode = new Map<Node, PlacedSprite>();

  /** `edited` have had their component changed. Returns whether any sprite has changed. */
  update({ bits, anyBits, removed }: Changes, edited: readonly Node[], rearranged: boolean, time: number): boolean {
    const outdated = new Set(edited);
    if (rearranged || removed.length > 0 || anyBits & Change.Moved)
      for (const node of this.byNode.keys())
        if (rearranged || !node.alive || bits[node.index] & Change.Moved) outdated.add(node);
    for (const node of outdated) {
      const values = node.alive ? node.drawn(Sprite) : undefined;
      if (!values) {
        this.byNode.delete(node);
        continue;
      }
      const matrix = new Matrix4().fromArray(node.drawnMatrix);
      const [position, scale] = [new Vector3().setFromMatrixPosition(matrix), matrix.getMaxScaleOnAxis()];
      const shown = node.shown && Number.isFinite(position.length() + scale);
      const appeared = this.byNode.get(node)?.appeared ?? time;
      this.byNode.set(node, { values, position, scale, sector: sectorOf(node), shown, appeared });
    }
    return outdated.size > 0;
  }
}
