// Terrain and trunks, which give each tile of the navigation mesh their triangles when that is built.
import { Box3, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import { boxOf, type PlacedLand, type PlacedTiles, tilesTouching } from '../../scene/land.ts';
import { costOf, type Piece, placedPiece } from './scenery.ts';
import type { Plot } from './soup.ts';

const EVERYWHERE: Plot = { west: -Infinity, north: -Infinity, east: Infinity, south: Infinity };

export interface NavLand {
  readonly placed: PlacedTiles;
  readonly cost: number;
  /** A part of it, in its own space, that has its full height. */
  outline(): Box3;
}

/** Stands in for the sides of an endless plot. */
const FAR = 1000;

export function navLandsOf(lands: readonly PlacedLand[], stands: readonly PlacedTiles[]): NavLand[] {
  const grounds = lands.flatMap((placed): NavLand[] => {
    const [cost, { land }] = [costOf(placed.node), placed];
    const outline = (): Box3 =>
      boxOf(land.sketch.bounds ?? land.bounds).translate(new Vector3(...land.sketch.values.origin));
    return cost === null ? [] : [{ placed, cost, outline }];
  });
  const trunks = stands.flatMap((placed): NavLand[] => {
    const { min, max } = placed.land.bounds;
    const finite = (side: number): number => (Number.isFinite(side) ? side : Math.sign(side) * FAR);
    const outline = (): Box3 => new Box3().setFromArray([...min, ...max].map(finite));
    return costOf(placed.node) === null ? [] : [{ placed, cost: 0, outline }];
  });
  return [...grounds, ...trunks];
}

export function landPieces(
  lands: readonly NavLand[],
  sector: Node | null,
  { west, north, east, south }: Plot,
): Piece[] {
  return lands.flatMap(({ placed, cost, outline }) => {
    if (placed.sector !== sector) return [];
    const { node, matrix } = placed;
    const { min, max } = outline().applyMatrix4(matrix);
    const box = new Box3(new Vector3(west, min.y - 1, north), new Vector3(east, max.y + 1, south));
    return tilesTouching(placed, box).flatMap(
      ({ key, geometry }) => placedPiece({ node, id: `${node.id} ${key}`, geometry, cost }, matrix.elements) ?? [],
    );
  });
}

/** Where the ground differs between two states of the world's terrains and trunks. */
export function changedPlots(before: readonly NavLand[], after: readonly NavLand[]): Plot[] {
  if (before.length !== after.length) return [EVERYWHERE];
  return after.flatMap(({ placed, cost }, i) => {
    const { placed: was, cost: costWas } = before[i];
    if (was === placed && costWas === cost) return [];
    const stands = was.node === placed.node && was.sector === placed.sector && was.matrix.equals(placed.matrix);
    const boxes = stands && costWas === cost ? placed.land.changedSince(was.land) : null;
    const plotOf = ({ min, max }: Box3): Plot => ({ west: min.x, north: min.z, east: max.x, south: max.z });
    return boxes?.map((box) => plotOf(box.applyMatrix4(placed.matrix))) ?? EVERYWHERE;
  });
}
