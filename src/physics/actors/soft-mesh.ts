import { type Matrix4, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { Geometry, type GeometryData } from '../../geometry/geometry.ts';
import { Mesh } from '../../scene/components.ts';
import { joinCorners } from '../outlines.ts';

/** A mesh as a soft body has it, with one point for all the vertices at a place, and the way back to a mesh that is drawn. */
export class SoftMesh {
  /** In the node's space. */
  readonly points: Float32Array;
  /** Of points, with no empty triangle. */
  readonly faces: Uint32Array;
  readonly #rest: GeometryData;
  readonly #pointOf: Uint32Array;
  /** For each vertex, the first at its place that has its normal. Those stay smooth, and other edges stay sharp. */
  readonly #smoothWith: Uint32Array;
  #drawn: Geometry | undefined;

  constructor(rest: GeometryData) {
    const { positions, indices: pointOf } = joinCorners(rest.positions);
    const faces: number[] = [];
    for (let i = 0; i + 2 < (rest.indices ?? pointOf).length; i += 3) {
      const [a, b, c] = [i, i + 1, i + 2].map((corner) => pointOf[rest.indices ? rest.indices[corner] : corner]);
      if (a !== b && b !== c && c !== a) faces.push(a, b, c);
    }
    const firsts = new Map<string, number>();
    this.#rest = rest;
    this.#pointOf = pointOf;
    this.points = positions.map((value, i) => value + rest.origin[i % 3]);
    this.faces = Uint32Array.from(faces);
    this.#smoothWith = pointOf.map((point, vertex) => {
      const key = `${point} ${Array.from(rest.normals?.subarray(vertex * 3, vertex * 3 + 3) ?? [], (part) => Math.round(part * 20))}`;
      if (!firsts.has(key)) firsts.set(key, vertex);
      return firsts.get(key) as number;
    });
  }

  /** Draws the node with its points there. `matrix` takes them to the node's space. */
  draw(node: Node, points: Float64Array, matrix: Matrix4): void {
    const rest = this.#rest;
    const positions = new Float32Array(rest.positions.length);
    const point = new Vector3();
    for (let vertex = 0; vertex < this.#pointOf.length; vertex++)
      point
        .fromArray(points, this.#pointOf[vertex] * 3)
        .applyMatrix4(matrix)
        .toArray(positions, vertex * 3);
    const values = {
      ...rest,
      origin: [0, 0, 0] as const,
      positions,
      normals: rest.normals && this.#normalsOf(positions),
      tangents: undefined,
    };
    if (this.#drawn) this.#drawn.replace(Object.freeze(values));
    else {
      this.#drawn = new Geometry(values);
      node.override(Mesh, { geometry: this.#drawn });
    }
  }

  /** Has it drawn at rest again. */
  release(node: Node): void {
    if (!node.alive || !this.#drawn) return;
    const { geometry: _, ...others } = node.store.overrides.get(node, Mesh) ?? {};
    node.store.overrides.put(node, Mesh, Object.keys(others).length > 0 ? others : undefined);
  }

  #normalsOf(positions: Float32Array): Float32Array {
    const { indices } = this.#rest;
    const smoothWith = this.#smoothWith;
    const normals = new Float32Array(positions.length);
    const [a, b, c] = [new Vector3(), new Vector3(), new Vector3()];
    const vertexAt = (corner: number): number => (indices ? indices[corner] : corner);
    for (let i = 0; i + 2 < (indices ?? smoothWith).length; i += 3) {
      a.fromArray(positions, vertexAt(i) * 3);
      b.fromArray(positions, vertexAt(i + 1) * 3)
        .sub(a)
        .cross(c.fromArray(positions, vertexAt(i + 2) * 3).sub(a));
      for (let corner = i; corner < i + 3; corner++) {
        const at = smoothWith[vertexAt(corner)] * 3;
        a.fromArray(normals, at).add(b).toArray(normals, at);
      }
    }
    for (let vertex = 0; vertex < smoothWith.length; vertex++)
      a.fromArray(normals, smoothWith[vertex] * 3)
        .normalize()
        .toArray(normals, vertex * 3);
    return normals;
  }
}
