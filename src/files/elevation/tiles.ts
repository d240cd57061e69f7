// Tiles of a folder are laid on one flat map, whose degrees are as long as those in the middle of them all.
import { MathUtils } from 'three';
import type { Node } from '../../core/node.ts';
import type { Model } from '../model.ts';
import { degreeAt } from './grid.ts';

/** Moves and stretches the roots of those that are SRTM tiles, so that neighbours share their edges. */
export function layTiles(parts: readonly { root: Node; model: Model | undefined }[]): void {
  const tiles = parts.flatMap(({ root, model }) => {
    const { latitude = null, longitude = null } = (model?.format === 'hgt' && model.heightmaps[0].values) || {};
    return latitude === null || longitude === null ? [] : { root, latitude, longitude };
  });
  if (tiles.length < 2) return;
  // Counted from the first, so that they may span the date line.
  const eastOf = (longitude: number): number =>
    MathUtils.euclideanModulo(longitude - tiles[0].longitude + 180, 360) - 180;
  const middleOf = (values: number[]): number => (Math.min(...values) + Math.max(...values)) / 2;
  const north = middleOf(tiles.map(({ latitude }) => latitude));
  const east = middleOf(tiles.map(({ longitude }) => eastOf(longitude)));
  const [width, depth] = degreeAt(north);
  for (const { root, latitude, longitude } of tiles) {
    const own = degreeAt(latitude);
    root.setPosition((eastOf(longitude) - east) * width, 0, (north - latitude) * depth);
    root.setScale(width / own[0], 1, depth / own[1]);
  }
}
