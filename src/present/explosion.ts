import { Box3, Matrix3, Matrix4, Vector3 } from 'three';
import type { Node } from '../core/node.ts';
import { OwnFields } from '../core/overrides.ts';
import { Lod } from '../scene/components.ts';
import { forEachShownMesh, worldBox } from '../scene/meshes.ts';
import { Skin } from '../scene/skin.ts';
import { isAid } from '../visibility/aids.ts';
import { Exploded } from './components.ts';
import { Veil } from './veil.ts';

interface Part {
  node: Node;
  /** In its parent's space, at an amount of 1. */
  away: Vector3;
}

/** The world box of each node that has a shown mesh on or below it. */
function boxesBelow(top: Node): Map<Node, Box3> {
  const boxes = new Map<Node, Box3>();
  const corners = new Float64Array(6);
  forEachShownMesh(top, false, (node, { bounds }, rows) => {
    if (isAid(node) || node.has(Skin)) return;
    worldBox(bounds, rows, corners);
    const box = new Box3().setFromArray(corners);
    for (let above: Node | null = node; above && above !== top.parent; above = above.parent)
      boxes.set(above, boxes.get(above)?.union(box) ?? box.clone());
  });
  return boxes;
}

function partsOf(top: Node, levels: number): Part[] {
  const boxes = boxesBelow(top);
  const middleOf = (node: Node): Vector3 => (boxes.get(node) as Box3).getCenter(new Vector3());
  const parts: Part[] = [];
  const waiting: [Node, number][] = boxes.has(top) ? [[top, levels || Infinity]] : [];
  for (const [parent, left] of waiting) {
    if (left === 0 || parent.has(Lod) || (parent !== top && parent.has(Exploded))) continue;
    const children = parent.children.filter((child) => boxes.has(child));
    const inwards = new Matrix3().setFromMatrix4(new Matrix4().fromArray(parent.worldMatrix)).invert();
    let hasSplit = false;
    for (const node of children) {
      const away = middleOf(node).sub(middleOf(parent)).applyMatrix3(inwards);
      if (away.lengthSq() > 0) parts.push({ node, away });
      hasSplit ||= away.lengthSq() > 0;
    }
    // A node that only wraps another is no level.
    for (const node of children) waiting.push([node, hasSplit ? left - 1 : left]);
  }
  return parts;
}

/** The drawn positions of one assembly's parts. */
export class Explosion {
  readonly #top: Node;
  readonly #veil = new Veil();
  #parts: Part[] | undefined;
  #shown = { amount: 0, levels: 0 };

  constructor(top: Node) {
    this.#top = top;
  }

  /** Its parts have changed. */
  outdate(): void {
    this.#parts = undefined;
  }

  show(amount: number, levels: number): void {
    if (levels !== this.#shown.levels) this.outdate();
    if (amount === this.#shown.amount && (this.#parts || amount === 0)) return;
    this.#shown = { amount, levels };
    this.#veil.lift();
    if (amount === 0) return;
    this.#parts ??= partsOf(this.#top, levels);
    for (const { node, away } of this.#parts)
      this.#veil.lay(node, OwnFields, {
        position: new Vector3(...node.position).addScaledVector(away, amount).toArray(),
      });
  }

  dispose(): void {
    this.#veil.lift();
  }
}
