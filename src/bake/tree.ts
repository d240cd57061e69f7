import { BufferAttribute, BufferGeometry } from 'three';
import { MeshBVH, SAH } from 'three-mesh-bvh';

/** A run of the sorted triangles. */
interface Branch {
  readonly box: number[];
  readonly children: Branch[];
  first: number;
  count: number;
}

const [NODE, PACK] = [32, 40];

function surface({ box }: Branch): number {
  const [x, y, z] = [box[3] - box[0], box[4] - box[1], box[5] - box[2]];
  return x * y + y * z + z * x;
}

function binaryTree(bvh: MeshBVH): Branch {
  const path: Branch[] = [];
  bvh.traverse((depth, isLeaf, box, offset, count) => {
    path[depth] = { box: Array.from(box), children: [], first: Infinity, count: 0 };
    path[depth - 1]?.children.push(path[depth]);
    for (let at = 0; isLeaf && at <= depth; at++) {
      path[at].first = Math.min(path[at].first, offset);
      path[at].count += count;
    }
  });
  return path[0];
}

/** Triangles that could not be told apart by place are halved as they come. */
function halves({ box, children, first, count }: Branch): Branch[] {
  if (children.length > 0) return children;
  const half = Math.ceil(count / 8) * 4;
  return [
    { box, children, first, count: half },
    { box, children, first: first + half, count: count - half },
  ];
}

function quarters(branch: Branch): Branch[] {
  const parts = [branch];
  while (parts.length < 4) {
    const [widest] = parts.filter(({ count }) => count > 4).sort((a, b) => surface(b) - surface(a));
    if (!widest) break;
    parts.splice(parts.indexOf(widest), 1, ...halves(widest));
  }
  return parts;
}

/** three-mesh-bvh's binary tree over nine floats a triangle, folded into nodes of four boxes and packs of four triangles. */
export function buildTree(corners: Float32Array, margin: number): { nodes: Float32Array; packs: Float32Array } {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(corners, 3));
  const queue = [quarters(binaryTree(new MeshBVH(geometry, { strategy: SAH, targetLeafSize: 4 })))];
  const order = (geometry.index as BufferAttribute).array;
  const leaves: Branch[] = [];
  const links: number[][] = [];
  for (const parts of queue)
    links.push(parts.map((part) => (part.count > 4 ? queue.push(quarters(part)) - 1 : -leaves.push(part))));

  const [nodes, packs] = [new Float32Array(queue.length * NODE), new Float32Array(leaves.length * PACK)];
  const [nodeWords, packWords] = [new Int32Array(nodes.buffer), new Int32Array(packs.buffer)];
  for (const [index, parts] of queue.entries()) {
    nodeWords.set(links[index], index * NODE + 24);
    for (let lane = 0; lane < 4; lane++)
      for (let axis = 0; axis < 3; axis++) {
        nodes[index * NODE + axis * 8 + lane] = (parts[lane]?.box[axis] ?? Infinity) - margin;
        nodes[index * NODE + axis * 8 + 4 + lane] = (parts[lane]?.box[axis + 3] ?? -Infinity) + margin;
      }
  }
  for (const [index, { first, count }] of leaves.entries())
    for (let lane = 0; lane < count; lane++) {
      const triangle = Math.floor(order[(first + lane) * 3] / 3);
      packWords[index * PACK + 36 + lane] = triangle;
      for (let i = 0; i < 9; i++)
        packs[index * PACK + i * 4 + lane] = corners[triangle * 9 + i] - (i < 3 ? 0 : corners[triangle * 9 + (i % 3)]);
    }
  return { nodes, packs };
}
