import { Box3, Matrix3, Vector3 } from 'three';
import { type Geometry, type Node, Sector, type World } from '../../index.ts';
import { Presence } from '../../net/components.ts';
import { extentsOfParticles } from '../../particles/extent.ts';
import { platesOf } from '../../picking/plates.ts';
import { forEachPosedMesh, forEachShownMesh } from '../../scene/meshes.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { watersOf } from '../../scene/water.ts';
import { extentOfTexts } from '../../ui/text/extent.ts';
import type { Outline } from './framing.ts';

/** Up to this many vertices, framing is exact. Past it, each mesh stands for the corners of its box. */
const MOST_POINTS = 300_000;
const SAMPLED_TRIANGLES = 100_000;
/** An effect that is this many times as large as all else is left out of the frame. */
const DWARFING = 8;

function cornersOf({ bounds }: Pick<Geometry, 'bounds'>): number[] {
  if (!bounds) return [];
  return [0, 1, 2, 3, 4, 5, 6, 7].flatMap((bits) =>
    [0, 1, 2].map((axis) => (bits & (1 << axis) ? bounds.max : bounds.min)[axis]),
  );
}

/** The default sector, unless it has no meshes and another has. */
export function homeSector(world: World): Node | null {
  if (world.queryDrawn(Sector).length === 0) return null;
  const filled = new Set<Node | null>();
  forEachShownMesh(world, true, (node) => filled.add(sectorOf(node)));
  const [first = null] = filled;
  return filled.has(null) ? null : first;
}

/** Those who look at a scene are no part of it: framing them would send each farther out than the last. */
export function withoutPeople<T>(world: World, read: () => T): T {
  const people = world.query(Presence).filter((node) => node.drawnVisible);
  for (const node of people) node.override({ visible: false });
  const result = read();
  for (const node of people) node.clearOverride();
  return result;
}

/** Adds the effects, sprites and lakes, but for those that would dwarf the rest, as rain or stars would. */
function withEffects(points: Float64Array, world: World, sector: Node | null): Float64Array {
  const lakes = watersOf(world, true).flatMap(({ node, bounds }) => (bounds ? { node, box: bounds } : []));
  const extents = [...extentsOfParticles(world), ...lakes].filter(({ node }) => sectorOf(node) === sector);
  if (extents.length === 0) return points;
  const diagonalOf = (box: Box3): number => box.getSize(new Vector3()).length();
  const most = DWARFING * diagonalOf(new Box3().setFromArray(points)) || Infinity;
  const corners = extents
    .filter(({ box }) => diagonalOf(box) <= most)
    .flatMap(({ box: { min, max } }) => cornersOf({ bounds: { min: min.toArray(), max: max.toArray() } }));
  const all = new Float64Array(points.length + corners.length);
  all.set(points);
  all.set(corners, points.length);
  return all;
}

/** Reads a sector's shown meshes, texts, panels, particles and lakes, at a cost that is bounded however many triangles they have. */
export function outlineOf(world: World, sector: Node | null = null): Outline {
  const divided = world.queryDrawn(Sector).length > 0;
  const forEachMesh = (visit: Parameters<typeof forEachShownMesh>[2]): void =>
    forEachPosedMesh(world, true, (node, geometry, rows) => {
      if (!divided || sectorOf(node) === sector) visit(node, geometry, rows);
    });
  let meshes = 0;
  let vertices = 0;
  let triangles = 0;
  forEachMesh((_node, geometry) => {
    meshes++;
    vertices += geometry.vertexCount;
    triangles += geometry.triangleCount;
  });
  const exact = vertices <= MOST_POINTS;
  const texts = extentOfTexts(world, sector);
  const flat = [...platesOf(world)]
    .filter((plate) => plate.sector === sector)
    .flatMap(({ bounds: { min, max } }) => cornersOf({ bounds: { min: min.toArray(), max: max.toArray() } }))
    .concat(Array.from(texts.points));
  const points = new Float64Array(3 * (exact ? vertices : 8 * meshes) + flat.length);
  points.set(flat);
  const corners = new Map<Geometry, number[]>();
  const stride = Math.max(1, triangles / SAMPLED_TRIANGLES);
  const [facing, a, b, c, linear] = [new Vector3(), new Vector3(), new Vector3(), new Vector3(), new Matrix3()];
  let filled = flat.length;
  let area = 0;
  let next = 0;

  forEachMesh((_node, geometry, rows) => {
    const { positions, indices } = geometry.values;
    if (!exact && !corners.has(geometry)) corners.set(geometry, cornersOf(geometry));
    const local = corners.get(geometry) ?? positions;
    for (let i = 0; i < local.length; i += 3) {
      for (let r = 0; r < 12; r += 4) {
        points[filled++] = rows[r] * local[i] + rows[r + 1] * local[i + 1] + rows[r + 2] * local[i + 2] + rows[r + 3];
      }
    }

    linear.set(rows[0], rows[1], rows[2], rows[4], rows[5], rows[6], rows[8], rows[9], rows[10]);
    const winding = Math.sign(linear.determinant());
    const corner = (into: Vector3, at: number): Vector3 => into.fromArray(positions, 3 * (indices ? indices[at] : at));
    for (; next < geometry.triangleCount; next += stride) {
      const first = 3 * Math.floor(next);
      corner(a, first);
      corner(b, first + 1)
        .sub(a)
        .applyMatrix3(linear);
      b.cross(
        corner(c, first + 2)
          .sub(a)
          .applyMatrix3(linear),
      );
      facing.addScaledVector(b, winding);
      area += b.length();
    }
    next -= geometry.triangleCount;
  });
  return {
    points: withEffects(points.subarray(0, filled), world, sector),
    facing: meshes > 0 ? facing.divideScalar(area || 1) : texts.facing,
  };
}
