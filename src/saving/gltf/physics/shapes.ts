import { Matrix4 } from 'three';
import { joinedGeometry } from '../../../files/collision-mesh.ts';
import type { Geometry, GeometryData } from '../../../geometry/geometry.ts';
import type { Fitted } from '../../../physics/fit.ts';
import type { Part } from '../document.ts';

/** An implicit shape or a mesh, and what takes it into its node's space. */
export type Volume = { matrix: Matrix4 } & (
  | { implicit: Part }
  | {
      /** Its `positions` as they are: the `origin` is in the matrix. */
      data: GeometryData;
      /** If that is a geometry of the world's. */
      geometry?: Geometry;
      isConvex: boolean;
    }
);

const moved = (matrix: Matrix4, x: number, y: number, z: number): Matrix4 =>
  new Matrix4().makeTranslation(x, y, z).premultiply(matrix);

function gridOf({ heights, columns, size }: Extract<Fitted, { shape: 'heightfield' }>): GeometryData | undefined {
  const rows = Math.floor(heights.length / columns);
  if (!(rows > 1 && columns > 1)) return undefined;
  const positions = new Float32Array(rows * columns * 3);
  const indices = new Uint32Array((rows - 1) * (columns - 1) * 6);
  for (let row = 0, at = 0, corner = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at++) {
      const [x, z] = [(column / (columns - 1) - 0.5) * size[0], (row / (rows - 1) - 0.5) * size[2]];
      positions.set([x, heights[at], z], at * 3);
      if (row === rows - 1 || column === columns - 1) continue;
      indices.set([at, at + columns, at + columns + 1, at, at + columns + 1, at + 1], corner);
      corner += 6;
    }
  }
  return { topology: 'triangles', origin: [0, 0, 0], positions, indices };
}

/** Undefined for a shape with no size, which the extension forbids. */
export function volumeOf(fitted: Fitted): Volume | undefined {
  const { matrix } = fitted;
  const implicit = (type: string, sizes: Part, isSound: boolean, place = matrix): Volume | undefined =>
    isSound ? { implicit: { type, [type]: sizes }, matrix: place } : undefined;
  switch (fitted.shape) {
    case 'box':
      return implicit('box', { size: fitted.size.map(Math.abs) }, fitted.size.every(Boolean));
    case 'sphere':
      return implicit('sphere', { radius: fitted.radius }, fitted.radius > 0);
    case 'plane': {
      const [sizeX, , sizeZ] = fitted.size?.map((side) => Math.abs(side) || undefined) ?? [];
      return implicit('plane', { sizeX, sizeZ }, true);
    }
    case 'cylinder':
    case 'capsule': {
      const { shape, radius: radiusBottom, topRadius: radiusTop } = fitted;
      const widest = Math.max(radiusBottom, radiusTop);
      const height = fitted.height - (shape === 'capsule' ? radiusBottom + radiusTop : 0);
      if (shape === 'cylinder') return implicit(shape, { height, radiusBottom, radiusTop }, widest > 0 && height > 0);
      if (height <= 0) return implicit('sphere', { radius: widest }, widest > 0);
      const middle = moved(matrix, 0, (radiusBottom - radiusTop) / 2, 0);
      return implicit(shape, { height, radiusBottom, radiusTop }, widest > 0, middle);
    }
    case 'heightfield': {
      const data = gridOf(fitted);
      return data && { data, isConvex: false, matrix };
    }
    case 'mesh':
      return { data: fitted.geometry.values, geometry: fitted.geometry, isConvex: false, matrix };
    case 'convex': {
      const [{ geometry, matrix: own }, ...others] = fitted.pieces;
      if (others.length === 0)
        return { data: geometry.values, geometry, isConvex: true, matrix: own.clone().premultiply(matrix) };
      const data = joinedGeometry(
        fitted.pieces.map((piece) => ({ data: { ...piece.geometry.values, origin: [0, 0, 0] }, matrix: piece.matrix })),
      );
      return { data, isConvex: true, matrix: moved(matrix, ...data.origin) };
    }
  }
}
