import { Matrix3, Vector3 } from 'three';
import type { Vec3 } from '../core/math.ts';
import type { Node } from '../core/node.ts';
import { type PlacedTiles, placedLands, placedStands } from '../scene/land.ts';
import type { Scope } from './scope.ts';

interface Way {
  origin: Vec3;
  direction: Vec3;
  sector: Node | null;
}

export interface LandFound {
  node: Node;
  distance: number;
  /** In the world, on the side that the ray came from. */
  normal: Vec3;
  front: boolean;
}

export function castOnTiles(
  { node, land, matrix, inverse }: PlacedTiles,
  origin: Vec3,
  direction: Vec3,
  range: readonly [number, number],
  backFaces: boolean,
): LandFound | null {
  const start = new Vector3(...origin).applyMatrix4(inverse);
  const way = new Vector3(...direction).applyMatrix3(new Matrix3().setFromMatrix4(inverse));
  const hit = land.cast(start.toArray(), way.toArray(), range, backFaces);
  if (!hit) return null;
  const normal = new Vector3(...hit.normal).applyNormalMatrix(new Matrix3().getNormalMatrix(matrix));
  return {
    ...hit,
    node,
    normal: normal
      .multiplyScalar(hit.front ? 1 : -1)
      .addScalar(0)
      .toArray(),
  };
}

/** Where a ray first meets each terrain, and each vegetation's trunks, whatever is drawn of them. */
export function landHits(
  scope: Scope,
  { origin, direction, sector }: Way,
  [from, to]: readonly [number, number],
  { backFaces, trunks, all }: { backFaces: boolean; trunks: boolean; all: boolean },
): LandFound[] {
  const found: LandFound[] = [];
  for (const placed of [...placedLands(scope.world), ...(trunks ? placedStands(scope.world) : [])]) {
    if (placed.sector !== sector || !placed.node.shown || !scope.accepts(placed.node)) continue;
    const limit = all ? to : (found.at(-1)?.distance ?? to);
    const hit = castOnTiles(placed, origin, direction, [from, limit], backFaces);
    if (hit) found.push(hit);
  }
  return found;
}
