import { MathUtils, Vector3 } from 'three';
import { ConvexHull, type Face } from 'three/addons/math/ConvexHull.js';
import type { Vec3 } from '../../../core/math.ts';
import type { Random } from '../../../core/random.ts';
import { Builder, GOLDEN_ANGLE, heading, TURN } from './builder.ts';
import { type Recipe, tintFor } from './recipe.ts';
import { surfaceMaterial } from './surfaces.ts';

const { lerp, smoothstep } = MathUtils;
/** In metres, of one copy of the texture. */
const TILE = 1.3;

const facesOf = (points: Vector3[]): Face[] => new ConvexHull().setFromPoints(points).faces;
const cornersOf = ({ edge }: Face): Vector3[] => [edge, edge.next, edge.next.next].map((one) => one.head().point);

/** The corners of a stone that broke along some planes, with the normal at each. `wear` of each face is rounded off. */
function cleave(random: Random, count: number, wear: number): Map<Vector3, Vector3> {
  const start = random.range(0, TURN);
  const planes = Array.from({ length: count }, (_, i) => {
    const rise = Math.asin((2 * i + 1) / count - 1) + random.range(-0.2, 0.2);
    return heading(start + i * GOLDEN_ANGLE + random.range(-0.3, 0.3), rise).divideScalar(random.range(0.72, 1));
  });
  // By duality, each face of the planes' hull is a point where three of them meet.
  const meetings = facesOf(planes);
  const normals = new Map<Vector3, Vector3>();
  for (const plane of planes) {
    const corners = meetings
      .filter((face) => cornersOf(face).includes(plane))
      .map(({ normal, constant }) => normal.clone().divideScalar(constant));
    const middle = corners.reduce((sum, corner) => sum.addScaledVector(corner, 1 / corners.length), new Vector3());
    for (const corner of corners) {
      corner.lerp(middle, wear * random.range(0.5, 1.5)).clampLength(0, 1.15);
      normals.set(corner, plane.clone().normalize().lerp(corner.clone().normalize(), wear));
    }
  }
  return normals;
}

function addStone(stone: Builder, corners: Map<Vector3, Vector3>, centre: Vector3, radii: Vector3): void {
  for (const face of facesOf([...corners.keys()])) {
    const sizes = face.normal.toArray().map(Math.abs);
    const axis = sizes.indexOf(Math.max(...sizes));
    const vertexAt = (corner: Vector3): number => {
      const point = corner.clone().multiply(radii).add(centre);
      const normal = (corners.get(corner) as Vector3).clone().divide(radii);
      const damp = 1 - smoothstep(point.y + 0.15 * Math.sin(5 * point.x + 3 * point.z), 0, 0.6);
      const shade: Vec3 = [lerp(1, 0.52, damp), lerp(1, 0.56, damp), lerp(1, 0.4, damp)];
      const [u, v] = [axis === 0 ? point.z : point.x, axis === 1 ? point.z : point.y];
      return stone.vertex(point, normal, u / TILE, v / TILE, shade);
    };
    stone.triangle(cornersOf(face).map(vertexAt));
  }
}

/** A boulder, partly buried, with a smaller one against it. */
function grow(random: Random, wear: number): Builder[] {
  const stone = new Builder();
  const radii = new Vector3(random.range(0.85, 1.05), random.range(0.75, 0.95), random.range(0.7, 0.85));
  addStone(stone, cleave(random, 19, wear), new Vector3(0, 0.3, 0), radii);
  const beside = heading(random.range(0, TURN)).multiplyScalar(0.75).setY(0.06);
  addStone(stone, cleave(random, 12, wear), beside, new Vector3(0.55, random.range(0.35, 0.6), 0.5));
  return [stone];
}

const rock = (color: Vec3, wear: number): Recipe => ({
  color,
  trunk: { radius: 0.75, height: 1.1 },
  errors: [0],
  materials: () => [surfaceMaterial('stone', tintFor(color))],
  grow: (random) => grow(random, wear),
});

/** Broken, and worn by water. */
export const ROCKS = [rock([0.16, 0.157, 0.14], 0.12), rock([0.2, 0.18, 0.145], 0.32)];
