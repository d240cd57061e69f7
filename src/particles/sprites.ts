import { Matrix4, Vector3 } from 'three';
import { Change, type Changes } from '../core/journal.ts';
import type { Node } from '../core/node.ts';
import { sectorOf } from '../scene/sectors.ts';
import { Sprite, type SpriteValues } from './components.ts';

export interface PlacedSprite {
  values: SpriteValues;
  /** In the world. */
  position: Vector3;
  scale: number;
  sector: Node | null;
  shown: boolean;
}

/** The cell of its flipbook that a sprite shows at a time, and whether that will change. */
export function cellAt({ values }: PlacedSprite, time: number): { cell: number; playing: boolean } {
  const { columns, rows, frameRate, loop, start } = values;
  const first = Math.min(values.frame, columns * rows - 1);
  const count = Math.min(values.frames ?? Infinity, columns * rows - first);
  const played = Math.floor((time - (start ?? 0)) * frameRate + 1e-6);
  const step = loop && start === null ? ((played % count) + count) % count : Math.max(played, 0);
  const cell = first + (loop ? step % count : Math.min(step, count - 1));
  return { cell, playing: frameRate > 0 && count > 1 && (loop || step < count - 1) };
}

/** Where each `Sprite` is drawn, kept from the journal. */
export class PlacedSprites {
  readonly byNode = new Map<Node, PlacedSprite>();

  /** `edited` have had their component changed. Returns whether any sprite has changed. */
  update({ bits, anyBits, removed }: Changes, edited: readonly Node[], rearranged: boolean): boolean {
    const outdated = new Set(edited);
    if (rearranged || removed.length > 0 || anyBits & Change.Moved)
      for (const [node, { shown, sector }] of this.byNode) {
        const moved = !node.alive || bits[node.index] & Change.Moved;
        if (moved || (rearranged && (shown !== node.shown || sector !== sectorOf(node)))) outdated.add(node);
      }
    for (const node of outdated) {
      const values = node.alive ? node.drawn(Sprite) : undefined;
      if (!values) {
        this.byNode.delete(node);
        continue;
      }
      const matrix = new Matrix4().fromArray(node.drawnMatrix);
      const [position, scale] = [new Vector3().setFromMatrixPosition(matrix), matrix.getMaxScaleOnAxis()];
      const shown = node.shown && Number.isFinite(position.length() + scale);
      this.byNode.set(
        node,
        Object.assign(this.byNode.get(node) ?? {}, { values, position, scale, sector: sectorOf(node), shown }),
      );
    }
    return outdated.size > 0;
  }
}
