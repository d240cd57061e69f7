import { Matrix4, Quaternion, Vector3 } from 'three';

export type Vec2 = readonly [number, number];
export type Vec3 = readonly [number, number, number];
export type Quat = readonly [x: number, y: number, z: number, w: number];
/** Sixteen numbers, column by column. */
export type Mat4 = ArrayLike<number>;

export interface Bounds {
  min: Vec3;
  max: Vec3;
}

/** Any affine matrix as the 13 numbers of a local transform: a QR decomposition, which keeps shear. */
export function decompose(m: Mat4): number[] {
  const [a, b, c] = [0, 4, 8].map((at) => new Vector3().fromArray(m, at));
  const x = firstDirection(a, b.clone().cross(c), perpendicular(b), perpendicular(c), new Vector3(1, 0, 0));
  // A mirror is put on X, which gives a plain `scale: [-1, 1, 1]` back as it was written.
  if (a.dot(b.clone().cross(c)) < 0) x.negate();
  const y = firstDirection(rejection(b, x), rejection(c, x).cross(x), perpendicular(x));
  const z = x.clone().cross(y);
  const rotation = new Quaternion().setFromRotationMatrix(new Matrix4().makeBasis(x, y, z));
  const shear = (axis: Vector3, column: Vector3): number =>
    Math.abs(axis.dot(column)) > 1e-14 * column.length() ? axis.dot(column) : 0;
  return [m[12], m[13], m[14], ...rotation, x.dot(a), y.dot(b), z.dot(c), shear(x, b), shear(x, c), shear(y, c)];
}

/** The part of `vector` at right angles to a unit `axis`; zero where only rounding is left. */
function rejection(vector: Vector3, axis: Vector3): Vector3 {
  const rest = vector.clone().projectOnPlane(axis).projectOnPlane(axis);
  return rest.length() > 1e-13 * vector.length() ? rest : rest.set(0, 0, 0);
}

function perpendicular({ x, y, z }: Vector3): Vector3 {
  return Math.abs(z) > Math.abs(x) ? new Vector3(0, z, -y) : new Vector3(-y, x, 0);
}

function firstDirection(...candidates: Vector3[]): Vector3 {
  return (candidates.find((candidate) => candidate.lengthSq() > 1e-290) ?? candidates[0]).clone().normalize();
}

/** The rotation that aims -Z from `eye` at `target`, both in the same space. */
export function aim(eye: Vector3, target: Vector3, up: Vector3): Quat {
  const back = firstDirection(eye.clone().sub(target), new Vector3(0, 0, 1));
  // Straight up or down there is no horizon, so north goes to the top of the picture when looking down.
  const right = firstDirection(
    rejection(up, back).cross(back),
    rejection(new Vector3(1, 0, 0), back),
    perpendicular(back),
  );
  const basis = new Matrix4().makeBasis(right, back.clone().cross(right), back);
  const { x, y, z, w } = new Quaternion().setFromRotationMatrix(basis);
  return [x, y, z, w];
}
