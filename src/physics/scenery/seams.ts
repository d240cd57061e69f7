// To Jolt, an edge that only one triangle of a shape has is a sharp one, and what slides over it trips. Where a mesh is split into
// patches that is wrong, and Jolt has no setting for it. So such edges are noted as the shape is built, and blunted in its bytes.
import { type Box3, Vector3 } from 'three';
import type { Jolt, JoltApi } from '../jolt/runtime.ts';
import type { Triangles } from '../outlines.ts';

/** In a `MeshShape`, the address of its tree; in that, the reference to its root; and in a node, those to its four children. */
const SHAPE_TREE = 40;
const TREE_ROOT = 24;
const NODE_CHILDREN = 48;
/** A reference has an offset in words, under a count of triangles. The count of a node is 0, and that of no child is 15. */
const COUNT_SHIFT = 28;
const NO_CHILD = 15;
/** A leaf has a header, and then for each four triangles their indices and a byte each: three sharp edges over a material. */
const LEAF_FLAGS = 16;
const BLOCK_BYTES = 16;
const SHARP_SHIFT = 5;

/** The notes go in as the numbers of materials, so there have to be so many. */
export const SEAM_MATERIALS = 8;

/** For each triangle, a bit for each edge that no other runs back along, and that a neighbour may share. */
export function seamsOf({ positions, indices }: Triangles, neighbours: readonly Box3[]): Uint8Array {
  const endOf = (edge: number): number => indices[edge % 3 === 2 ? edge - 2 : edge + 1];
  const [first, next] = [new Int32Array(positions.length / 3).fill(-1), new Int32Array(indices.length)];
  for (let edge = 0; edge < indices.length; edge++) {
    next[edge] = first[indices[edge]];
    first[indices[edge]] = edge;
  }
  const seams = new Uint8Array(indices.length / 3);
  const [start, end] = [new Vector3(), new Vector3()];
  const holdsEdge = (box: Box3): boolean => box.containsPoint(start) && box.containsPoint(end);
  for (let edge = 0; edge < indices.length; edge++) {
    let back = first[endOf(edge)];
    while (back >= 0 && endOf(back) !== indices[edge]) back = next[back];
    if (back >= 0) continue;
    start.fromArray(positions, indices[edge] * 3);
    end.fromArray(positions, endOf(edge) * 3);
    if (neighbours.some(holdsEdge)) seams[Math.floor(edge / 3)] |= 1 << (edge % 3);
  }
  return seams;
}

/** Of a mesh shape that was built with `seamsOf` for its materials. */
export function bluntSeams(api: JoltApi, shape: Jolt.Shape): void {
  const [bytes, words] = [api.HEAPU8, api.HEAPU32];
  const tree = words[(api.getPointer(shape) + SHAPE_TREE) / 4];
  const pending = [words[(tree + TREE_ROOT) / 4]];
  for (const reference of pending) {
    const [count, at] = [reference >>> COUNT_SHIFT, tree + (reference % 2 ** COUNT_SHIFT) * 4];
    if (count === 0) pending.push(...words.subarray((at + NODE_CHILDREN) / 4, (at + NODE_CHILDREN) / 4 + 4));
    for (let i = 0; i < count && count !== NO_CHILD; i++) {
      const flags = at + LEAF_FLAGS + (i >> 2) * BLOCK_BYTES + (i & 3);
      bytes[flags] &= ~((bytes[flags] % SEAM_MATERIALS) << SHARP_SHIFT);
    }
  }
}
