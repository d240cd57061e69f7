import { Box3, Matrix3, Matrix4, Vector3 } from 'three';
import type { Geometry } from '../geometry/geometry.ts';
import type { Member, StillMesh } from './survey.ts';

/** A still mesh in the tracer's space. */
export interface Placed extends StillMesh {
  readonly member: Member;
  readonly matrix: Matrix4;
}

/** The tracer's space is the world's less `middle`, which keeps survey coordinates within single precision. */
export function placeMeshes(members: readonly Member[]): { meshes: Placed[]; middle: Vector3; box: Box3 } {
  const meshes = members.flatMap((member) => {
    if (!member.mesh) return [];
    const shift = new Matrix4().makeTranslation(...member.mesh.geometry.values.origin);
    return { ...member.mesh, member, matrix: new Matrix4().fromArray(member.matrix).multiply(shift) };
  });
  const box = meshes.reduce((all, mesh) => all.union(boxOf(mesh)), new Box3());
  const middle = box.getCenter(new Vector3());
  const back = middle.clone().negate();
  for (const { matrix } of meshes) matrix.premultiply(new Matrix4().makeTranslation(back));
  return { meshes, middle, box: box.translate(back) };
}

export function boxOf({ geometry, matrix }: Placed): Box3 {
  return new Box3()
    .setFromArray([...(geometry.bounds?.min ?? []), ...(geometry.bounds?.max ?? [])])
    .applyMatrix4(matrix);
}

export function cornersOf(geometry: Geometry): Uint32Array | Uint16Array {
  return geometry.values.indices ?? new Uint32Array(geometry.vertexCount).map((_, vertex) => vertex);
}

/** One triangle after another of a placed geometry, with no allocation. */
export class Facet {
  readonly vertices = [0, 0, 0];
  readonly points = [new Vector3(), new Vector3(), new Vector3()];
  readonly normals = [new Vector3(), new Vector3(), new Vector3()];
  /** From its first corner to the others. */
  readonly edges = [new Vector3(), new Vector3()];
  /** Of its front, under a mirroring matrix too. */
  readonly normal = new Vector3();
  area = 0;
  readonly #geometry: Geometry;
  readonly #matrix: Matrix4;
  readonly #turn: Matrix3;
  readonly #hand: number;

  constructor(geometry: Geometry, matrix: Matrix4) {
    this.#geometry = geometry;
    this.#matrix = matrix;
    this.#turn = new Matrix3().getNormalMatrix(matrix);
    this.#hand = matrix.determinant() < 0 ? -1 : 1;
  }

  read(triangle: number): this {
    const { positions, normals, indices } = this.#geometry.values;
    const { vertices, points, edges, normal } = this;
    for (let i = 0; i < 3; i++) {
      vertices[i] = indices ? indices[triangle * 3 + i] : triangle * 3 + i;
      points[i].fromArray(positions, vertices[i] * 3).applyMatrix4(this.#matrix);
    }
    normal.crossVectors(edges[0].subVectors(points[1], points[0]), edges[1].subVectors(points[2], points[0]));
    this.area = normal.length() / 2;
    normal.normalize().multiplyScalar(this.#hand);
    for (let i = 0; i < 3; i++) {
      const own = normals && this.normals[i].fromArray(normals, vertices[i] * 3).applyNormalMatrix(this.#turn);
      if (!(own && own.dot(normal) > 0.05)) this.normals[i].copy(normal);
    }
    return this;
  }
}

export function areaOf({ geometry, matrix }: Placed): number {
  const facet = new Facet(geometry, matrix);
  let area = 0;
  for (let triangle = 0; triangle < geometry.triangleCount; triangle++) area += facet.read(triangle).area;
  return area;
}
