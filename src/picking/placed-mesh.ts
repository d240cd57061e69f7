import { Box3, type Matrix3, Triangle, type Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { CORNERS, type Geometry } from '../geometry/geometry.ts';
import { MATRIX } from '../kernels/layout.ts';
import { posedGeometry } from '../scene/deform.ts';
import { searchPrimitives } from './primitive-tree.ts';

/** Covers the rounding of a tree's single-precision boxes, as a share of their coordinates. */
const BOX_SLACK = 2 ** -22;

/**
 * A mesh as seen from a working space near the query, in doubles. Tests bring the mesh to the query and invert
 * nothing, so they hold for sheared, mirrored and flattened nodes alike.
 */
export class PlacedMesh {
  readonly node: Node;
  /** In its present pose. */
  readonly geometry: Geometry;
  /** The top three rows of the matrix from the geometry's positions to the working space. */
  readonly rows: number[] = [];
  readonly #corners = new Triangle();
  readonly #box = new Box3();

  /** The working space has its origin at `centre`, and the world's axes unless `turn` is given. */
  constructor(node: Node, geometry: Geometry, centre: Vec3, turn?: Matrix3) {
    this.node = node;
    this.geometry = posedGeometry(node, geometry, true);
    const { rows } = this;
    const { tree } = node.store;
    node.store.refresh(node);
    const worlds = tree.drawnWorlds.data;
    const [x, y, z] = geometry.values.origin;
    for (let i = 0; i < MATRIX; i++) rows.push(worlds[node.index * MATRIX + i]);
    for (let i = 0; i < MATRIX; i += 4) {
      rows[i + 3] = rows[i + 3] + (rows[i] * x + rows[i + 1] * y + rows[i + 2] * z) - centre[i >> 2];
    }
    if (!turn) return;
    const m = turn.elements;
    for (let k = 0; k < 4; k++) {
      const [a, b, c] = [rows[k], rows[k + 4], rows[k + 8]];
      for (let row = 0; row < 3; row++) rows[row * 4 + k] = m[row] * a + m[row + 3] * b + m[row + 6] * c;
    }
  }

  get mirrored(): boolean {
    const [a, b, c, , d, e, f, , g, h, i] = this.rows;
    return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g) < 0;
  }

  /** The box, along the working axes, around the geometry's own box. */
  bounds(): Box3 {
    const { bounds } = this.geometry;
    const own = new Box3();
    if (!bounds) return own;
    own.min.fromArray(bounds.min);
    own.max.fromArray(bounds.max);
    return this.#place(own, 0).clone();
  }

  vertex(index: number, out: Vector3, positions = this.geometry.values.positions): Vector3 {
    const m = this.rows;
    const x = positions[index * 3];
    const y = positions[index * 3 + 1];
    const z = positions[index * 3 + 2];
    out.x = m[0] * x + m[1] * y + m[2] * z + m[3];
    out.y = m[4] * x + m[5] * y + m[6] * z + m[7];
    out.z = m[8] * x + m[9] * y + m[10] * z + m[11];
    return out;
  }

  /** Reused by the next call. A line or a point repeats its last corner. */
  corners(primitive: number): Triangle {
    const { indices, topology } = this.geometry.values;
    const first = primitive * CORNERS[topology];
    const last = first + CORNERS[topology] - 1;
    const second = Math.min(first + 1, last);
    const triangle = this.#corners;
    this.vertex(indices ? indices[first] : first, triangle.a);
    this.vertex(indices ? indices[second] : second, triangle.b);
    this.vertex(indices ? indices[last] : last, triangle.c);
    return triangle;
  }

  /** Whether `test` holds for any primitive. Those in a box that `reaches` refuses may be passed over. */
  some(reaches: (box: Box3) => boolean, test: (corners: Triangle) => boolean): boolean {
    return searchPrimitives(this.geometry, {
      rank: (box) => (reaches(this.#place(box, BOX_SLACK)) ? 0 : Infinity),
      wants: (rank) => rank === 0,
      visit: (primitive) => test(this.corners(primitive)),
    });
  }

  /**
   * Visits the triangles that the working space's Z axis crosses between `from` and `to`, roughly in order. `visit`
   * gets the Z there and whether the triangle is anticlockwise seen from -Z, and returns the new `to`.
   */
  alongZ(from: number, to: number, visit: (z: number, facing: boolean, triangle: number) => number): void {
    let limit = to;
    searchPrimitives(this.geometry, {
      rank: (box) => {
        const { min, max } = this.#place(box, BOX_SLACK);
        return min.x <= 0 && max.x >= 0 && min.y <= 0 && max.y >= 0 && max.z >= from ? min.z : Infinity;
      },
      wants: (rank) => rank < Infinity && rank <= limit,
      visit: (triangle) => {
        const { a, b, c } = this.corners(triangle);
        if (missesZero(a.x, b.x, c.x) || missesZero(a.y, b.y, c.y)) return false;
        // Neighbours get the same number with opposite signs for the edge that they share, so no ray slips between.
        const u = b.x * c.y - b.y * c.x;
        const v = c.x * a.y - c.y * a.x;
        const w = a.x * b.y - a.y * b.x;
        if ((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) return false;
        const z = (u * a.z + v * b.z + w * c.z) / (u + v + w);
        if (z >= from && z <= limit) limit = visit(z, u + v + w < 0, triangle);
        return false;
      },
    });
  }

  #place({ min, max }: Box3, slack: number): Box3 {
    const m = this.rows;
    const box = this.#box;
    const x = (min.x + max.x) / 2;
    const y = (min.y + max.y) / 2;
    const z = (min.z + max.z) / 2;
    const width = (max.x - x) * (1 + slack) + Math.abs(x) * slack;
    const height = (max.y - y) * (1 + slack) + Math.abs(y) * slack;
    const depth = (max.z - z) * (1 + slack) + Math.abs(z) * slack;
    for (let axis = 0; axis < 3; axis++) {
      const i = axis * 4;
      const centre = m[i] * x + m[i + 1] * y + m[i + 2] * z + m[i + 3];
      const half = Math.abs(m[i]) * width + Math.abs(m[i + 1]) * height + Math.abs(m[i + 2]) * depth;
      box.min.setComponent(axis, centre - half);
      box.max.setComponent(axis, centre + half);
    }
    return box;
  }
}

function missesZero(a: number, b: number, c: number): boolean {
  return (a > 0 && b > 0 && c > 0) || (a < 0 && b < 0 && c < 0);
}
