import { Box3, Matrix4, Plane, Vector3 } from 'three';
import type { ComponentValues } from '../core/component.ts';
import type { Node } from '../core/node.ts';
import { sectorOf } from '../scene/sectors.ts';
import { Portal } from './components.ts';
import { MAX_CORNERS, type Shape, shapeOf } from './shape.ts';

/** In metres. A point this little behind a portal is still in front, so that rounding never takes it back through. */
export const SKIN = 1e-7;

/** A portal as it stands in the world. A new one replaces it whenever it or its exit changes. */
export interface PlacedPortal
  extends Pick<ComponentValues<typeof Portal>, 'mirror' | 'tint' | 'depth' | 'cacheDistance'> {
  readonly node: Node;
  readonly exit: Node | null;
  /** The sectors that it stands in and leads to. */
  readonly from: Node | null;
  readonly to: Node | null;
  readonly shape: Shape;
  /** From the world to the space of `shape`. */
  readonly toShape: Matrix4;
  /** Rigid, with +Z along the normal. */
  readonly frame: Matrix4;
  readonly corners: readonly Vector3[];
  readonly box: Box3;
  /** The length of that box's diagonal. */
  readonly span: number;
  /** Faces the side that it is entered from. */
  readonly plane: Plane;
  /** Takes a point on this side to the same point as the far side knows it. */
  readonly warp: Matrix4;
  /** Metres on the far side for each metre on this one. */
  readonly scale: number;
}

const HALF_TURN = new Matrix4().makeScale(-1, 1, -1);
const REFLECTION = new Matrix4().makeScale(1, 1, -1);

/** The rigid frame of a transform's XY plane, and its scale across that plane. Null if it is flat or not finite. */
function frameOf(matrix: Matrix4): { frame: Matrix4; scale: number } | null {
  const [x, y, z] = [0, 1, 2].map((axis) => new Vector3().setFromMatrixColumn(matrix, axis));
  const normal = x.cross(y).normalize();
  const scale = normal.dot(z);
  if (!matrix.elements.every(Number.isFinite) || !(Math.abs(scale) > 1e-12)) return null;
  normal.multiplyScalar(Math.sign(scale));
  const frame = new Matrix4().makeBasis(y.normalize().clone().cross(normal), y, normal).copyPosition(matrix);
  return { frame, scale: Math.abs(scale) };
}

/** Gives the reason, if the portal cannot be used. */
export function place(node: Node): PlacedPortal | string {
  const values = node.drawn(Portal) as ComponentValues<typeof Portal>;
  const { mirror, tint, depth, cacheDistance, sector } = values;
  const exit = mirror ? null : values.exit;
  if (values.outline.length > MAX_CORNERS) return `its outline has more than ${MAX_CORNERS} corners`;
  const shape = shapeOf(values);
  if (shape.pieces.length === 0) return 'it has no area';
  const matrix = new Matrix4().fromArray(node.drawnMatrix);
  const own = frameOf(matrix);
  if (!own) return 'its transform is flat or not finite';
  const target = mirror ? node : (exit ?? sector);
  if (target && !(target.alive && target.world === node.world))
    return `its ${exit ? 'exit' : 'sector'} is no longer in this world`;
  const far = exit ? frameOf(new Matrix4().fromArray(exit.drawnMatrix)) : own;
  if (!far) return "its exit's transform is flat or not finite";

  const { frame } = own;
  const scale = far.scale / own.scale;
  const warp = new Matrix4();
  if (mirror || exit) {
    warp.multiplyMatrices(far.frame, mirror ? REFLECTION : HALF_TURN);
    warp.scale(new Vector3().setScalar(scale)).multiply(frame.clone().invert());
  }
  const corners = shape.corners.map(({ x, y }) => new Vector3(x, y, 0).applyMatrix4(matrix));
  const box = new Box3().setFromPoints(corners);
  return {
    ...{ node, exit, mirror, tint, depth, cacheDistance, shape, frame, corners, box, warp, scale },
    from: sectorOf(node),
    to: target && sectorOf(target),
    toShape: matrix.invert(),
    span: box.min.distanceTo(box.max),
    plane: new Plane(new Vector3(0, 0, 1), 0).applyMatrix4(frame),
  };
}
