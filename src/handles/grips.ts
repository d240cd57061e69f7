import { Matrix4, Quaternion, Vector3 } from 'three';
import type { PointerDetails } from '../picking/pointable.ts';

/** A box's side is never dragged to less than this share of its length. */
const THINNEST = 0.01;
/** Within about 3 degrees of an axis, a pointer cannot say how far along it to go. */
const END_ON = 0.003;

/** A handle. Its vectors are in the cut's own space, where the frame is 1 wide. */
export interface Grip {
  readonly name: string;
  readonly at: Vector3;
  /** Which way its arrow points; null for a ball. */
  readonly axis: Vector3 | null;
  /** The cut's world matrix after a drag that began at `start`. */
  dragged(start: Matrix4, drag: PointerDetails): Matrix4;
}

const inWorld = (vector: Vector3, matrix: Matrix4): Vector3 =>
  vector.clone().applyMatrix4(matrix.clone().setPosition(0, 0, 0));

/** How many times `axis` the pointer's ray has gone along the line through the point that was pressed. */
function along(axis: Vector3, { point, offset, origin, direction }: PointerDetails): number {
  const toPress = new Vector3(...point).sub(new Vector3(...offset)).sub(new Vector3(...origin));
  const across = axis.clone().projectOnPlane(new Vector3(...direction));
  return -toPress.dot(across) / Math.max(across.lengthSq(), END_ON * axis.lengthSq());
}

const Z = new Vector3(0, 0, 1);
const label = ({ x, y, z }: Vector3): string =>
  [x, y, z].map((value, axis) => (value ? `${value > 0 ? '+' : '-'}${'xyz'[axis]}` : '')).join('');

function slide(at: Vector3): Grip {
  return {
    name: `slide ${label(at)}`,
    at,
    axis: Z,
    dragged: (start, drag) =>
      start.clone().multiply(new Matrix4().makeTranslation(0, 0, along(inWorld(Z, start), drag))),
  };
}

function tilt(at: Vector3): Grip {
  return {
    name: `tilt ${label(at)}`,
    at,
    axis: null,
    dragged(start, drag) {
      const [arm, normal] = [inWorld(at, start), inWorld(Z, start).normalize()];
      const angle = Math.atan(along(normal, drag) / arm.length());
      const turn = new Quaternion().setFromAxisAngle(arm.cross(normal).normalize(), angle);
      return new Matrix4().makeRotationFromQuaternion(turn).multiply(start).copyPosition(start);
    },
  };
}

function resize(axis: Vector3): Grip {
  return {
    name: `resize ${label(axis)}`,
    at: axis.clone().divideScalar(2),
    axis,
    dragged(start, drag) {
      const growth = Math.max(along(inWorld(axis, start), drag), THINNEST - 1);
      const scale = axis.clone().multiply(axis).multiplyScalar(growth).addScalar(1);
      return start
        .clone()
        .multiply(new Matrix4().compose(axis.clone().multiplyScalar(growth / 2), new Quaternion(), scale));
    },
  };
}

function carry(at: Vector3): Grip {
  return {
    name: `move ${label(at)}`,
    at,
    axis: null,
    dragged: (start, { offset }) => new Matrix4().makeTranslation(...offset).multiply(start),
  };
}

const ENDS = [-0.5, 0.5];

export const GRIPS: Record<'plane' | 'box', readonly Grip[]> = {
  plane: [
    ...ENDS.flatMap((x) => ENDS.map((y) => slide(new Vector3(x, y, 0)))),
    ...ENDS.flatMap((end) => [tilt(new Vector3(end, 0, 0)), tilt(new Vector3(0, end, 0))]),
  ],
  box: [
    ...[0, 1, 2].flatMap((axis) => ENDS.map((end) => resize(new Vector3().setComponent(axis, 2 * end)))),
    ...ENDS.flatMap((x) => ENDS.map((z) => carry(new Vector3(x, 0.5, z)))),
  ],
};
