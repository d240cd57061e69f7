import { type Box3, Plane, Vector3 } from 'three/webgpu';
import { clipPolygon } from '../../geometry/clip.ts';
import { planesOf, type View } from '../../scene/view.ts';

/** Bits 0, 1 and 2 of a corner's number choose its side along X, Y and Z. */
const FACES = [
  [0, 1, 3, 2],
  [4, 5, 7, 6],
  [0, 1, 5, 4],
  [2, 3, 7, 6],
  [0, 2, 6, 4],
  [1, 3, 7, 5],
];

function clipSolid(cornerAt: (x: number, y: number, z: number) => Vector3, planes: Plane[]): Vector3[] {
  return FACES.flatMap((face) =>
    planes.reduce(
      clipPolygon,
      face.map((i) => cornerAt(i & 1, (i >> 1) & 1, i >> 2)),
    ),
  );
}

/** The corners of the solid that a view and a box share, in the world. */
export function cornersInView(view: View, { min, max }: Box3): Vector3[] {
  const boxPlanes = [0, 1, 2].flatMap((axis) => [
    new Plane(new Vector3().setComponent(axis, 1), -min.getComponent(axis)),
    new Plane(new Vector3().setComponent(axis, -1), max.getComponent(axis)),
  ]);
  const viewCorner = (x: number, y: number, z: number): Vector3 => {
    const depth = z ? view.far : view.near;
    const spread = view.orthographic ? 1 : depth;
    const [across, up] = [x ? view.right : view.left, y ? view.top : view.bottom];
    return new Vector3(across * spread, up * spread, -depth).applyMatrix4(view.pose);
  };
  const boxCorner = (x: number, y: number, z: number): Vector3 =>
    new Vector3(x ? max.x : min.x, y ? max.y : min.y, z ? max.z : min.z);
  return [...clipSolid(viewCorner, boxPlanes), ...clipSolid(boxCorner, planesOf(view, [0, 0, 0]))];
}
