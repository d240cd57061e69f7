import { type Triangle, Vector3 } from 'three';

const edges = Array.from({ length: 6 }, () => new Vector3());
const normals = [new Vector3(), new Vector3()];
const axis = new Vector3();

/**
 * Whether two triangles meet, given the `slack` of their corners along X, Y and Z. They do unless some axis separates
 * them. One with no area meets nothing, since it is no surface.
 */
export function trianglesTouch(first: Triangle, second: Triangle, slack: Vector3): boolean {
  for (const [i, { a, b, c }] of [first, second].entries()) {
    edges[i * 3].subVectors(b, a);
    edges[i * 3 + 1].subVectors(c, b);
    edges[i * 3 + 2].subVectors(a, c);
    if (normals[i].crossVectors(edges[i * 3], edges[i * 3 + 1]).lengthSq() === 0) return false;
  }
  const separates = (along: Vector3): boolean => {
    const gap = Math.abs(along.x) * slack.x + Math.abs(along.y) * slack.y + Math.abs(along.z) * slack.z;
    const [a, b, c] = [along.dot(first.a), along.dot(first.b), along.dot(first.c)];
    const [d, e, f] = [along.dot(second.a), along.dot(second.b), along.dot(second.c)];
    return Math.min(a, b, c) - Math.max(d, e, f) > gap || Math.min(d, e, f) - Math.max(a, b, c) > gap;
  };
  if (normals.some(separates)) return false;
  for (let i = 0; i < 3; i++) {
    for (let k = 3; k < 6; k++) if (separates(axis.crossVectors(edges[i], edges[k]))) return false;
  }
  // Only these separate triangles that lie in one plane.
  return !normals.some((normal) => edges.some((edge) => separates(axis.crossVectors(normal, edge))));
}
