import { Matrix3, Matrix4, Vector3 } from 'three';

export interface Vertices {
  positions: Float32Array | Float64Array;
  normals?: Float32Array;
  tangents?: Float32Array;
}

/** Four joints, and their weights, for each vertex. */
export interface Influences {
  joints: Float32Array;
  weights: Float32Array;
}

/** Moves vertices, in place, to where their joints hold them. Returns the first joint number that there is no matrix for. */
export function applySkin(
  { positions, normals, tangents }: Vertices,
  sets: Influences[],
  joints: Matrix4[],
): number | undefined {
  const blend = new Matrix4();
  const normalMatrix = new Matrix3();
  const vector = new Vector3();
  const { elements } = blend;
  for (let vertex = 0; vertex * 3 < positions.length; vertex++) {
    let total = 0;
    elements.fill(0);
    for (const set of sets) {
      for (let i = vertex * 4; i < vertex * 4 + 4; i++) {
        const weight = set.weights[i];
        if (!(weight > 0)) continue;
        const joint = joints[set.joints[i]];
        if (!joint) return set.joints[i];
        for (let j = 0; j < 16; j++) elements[j] += joint.elements[j] * weight;
        total += weight;
      }
    }
    if (total === 0) continue;
    blend.multiplyScalar(1 / total);
    vector
      .fromArray(positions, vertex * 3)
      .applyMatrix4(blend)
      .toArray(positions, vertex * 3);
    if (normals)
      vector
        .fromArray(normals, vertex * 3)
        .applyMatrix3(normalMatrix.getNormalMatrix(blend))
        .toArray(normals, vertex * 3);
    if (tangents)
      vector
        .fromArray(tangents, vertex * 4)
        .transformDirection(blend)
        .toArray(tangents, vertex * 4);
  }
}
