import { Box3, type Ray, Vector3 } from 'three';
import { boxOf, type PlacedTiles } from '../../scene/land.ts';

/** World boxes about a tile long, nearest first, around the parts of a thick ray that may meet a terrain or trunks. `reach` may shrink meanwhile. */
export function* stretchesOver(
  { land, inverse }: PlacedTiles,
  ray: Ray,
  radius: number,
  reach: () => number,
): Iterable<Box3> {
  const bounds = boxOf(land.bounds).expandByScalar(0.01);
  const pending = [[0, reach()]];
  let followed = 0;
  for (let next = pending.pop(); next && next[0] <= reach() && followed <= land.reach; next = pending.pop()) {
    const [from, to] = next;
    const ends = next.map((distance) => ray.at(distance, new Vector3()));
    const box = new Box3().setFromPoints(ends).expandByScalar(radius + 0.01);
    if (!box.clone().applyMatrix4(inverse).intersectsBox(bounds)) continue;
    const across = ends[0].applyMatrix4(inverse).sub(ends[1].applyMatrix4(inverse)).setY(0).length();
    if (across > land.tileSize) pending.push([(from + to) / 2, to], [from, (from + to) / 2]);
    else {
      followed += across;
      yield box;
    }
  }
}
