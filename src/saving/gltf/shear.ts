import { Matrix4, Quaternion, Vector3 } from 'three';
import { decompose, type Quat, type Vec3 } from '../../core/math.ts';

const SWEEPS = 30;

/**
 * glTF has no shear, but any stretch is a turn, a scale and another turn: its singular value decomposition, found by
 * turning pairs of its columns until all are at right angles (Hestenes's method). The input is a local transform's last six numbers.
 */
export function withoutShear([sx, sy, sz, xy, xz, yz]: Iterable<number>): { outer: Quat; scale: Vec3; inner: Quat } {
  const columns = [new Vector3(sx, 0, 0), new Vector3(xy, sy, 0), new Vector3(xz, yz, sz)];
  const turn = [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)];
  for (let step = 0; step < SWEEPS * 3; step++) {
    const [i, j] = [step % 3, (step + 1) % 3];
    const overlap = columns[i].dot(columns[j]);
    if (Math.abs(overlap) <= 1e-16 * columns[i].length() * columns[j].length()) continue;
    const angle = Math.atan((2 * overlap) / (columns[i].lengthSq() - columns[j].lengthSq())) / 2;
    for (const set of [columns, turn]) {
      const first = set[i].clone();
      set[i].multiplyScalar(Math.cos(angle)).addScaledVector(set[j], Math.sin(angle));
      set[j].multiplyScalar(Math.cos(angle)).addScaledVector(first, -Math.sin(angle));
    }
  }
  // Columns at right angles factor with no shear, whether they are flat or mirrored.
  const [, , , x, y, z, w, ...scale] = decompose(new Matrix4().makeBasis(columns[0], columns[1], columns[2]).elements);
  const inner = new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(turn[0], turn[1], turn[2])).invert();
  return { outer: [x, y, z, w], scale: [scale[0], scale[1], scale[2]], inner: inner.normalize().toArray() as Quat };
}
