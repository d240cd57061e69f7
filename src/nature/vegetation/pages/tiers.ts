// How far each tier of a plot's pages is drawn. It depends on no view, so all eyes and walls agree.
import type { Vec2 } from '../../../core/math.ts';
import { HABITS } from '../kinds.ts';
import type { Plot } from '../plots.ts';
import { MOST_TIERS, PAGE } from '../record.ts';

/** In pages beyond a tier's reach: they are fetched within the first, and kept within the second. */
export const [FETCH, KEEP] = [0.6, 0.9];

export interface Tier {
  readonly side: number;
  /** Over the ground, how far off its plants start to be thinned, and how far any is drawn. */
  readonly start: number;
  readonly reach: number;
  /** The first and last of the pages that the plot touches. */
  readonly columns: Vec2;
  readonly rows: Vec2;
}

export interface Tiers {
  readonly all: readonly Tier[];
  readonly viewDistance: number;
  /** The most pages that can be kept at once. */
  readonly capacity: number;
}

/** `share` is of the distance out to which every plant is drawn. */
export function tiersOf({ values, species, land, scatter }: Plot, share: number): Tiers {
  const { spacing, extent } = scatter.plan;
  const most = (figure: 'dense' | 'viewDistance'): number =>
    Math.max(...species.map(({ kind }) => HABITS[kind][figure]));
  const dense = most('dense') * spacing * values.detail * share;
  const wanted = values.viewDistance ?? Math.min(most('viewDistance'), land?.reach ?? Infinity);
  const viewDistance = Math.min(wanted, dense * 2 ** (MOST_TIERS - 1));
  const count = Math.max(Math.ceil(Math.log2(viewDistance / dense) - 1e-9), 0) + 1;
  let capacity = 0;
  const all = Array.from({ length: count }, (_, tier): Tier => {
    const [side, start] = [PAGE * spacing * 2 ** tier, dense * 2 ** tier];
    const reach = Math.min(2 * start, viewDistance);
    const [columns, rows] = [0, 1].map(
      (axis): Vec2 => [Math.floor(extent[axis] / side), Math.floor(extent[axis + 2] / side)],
    );
    const radius = reach / side + KEEP + Math.SQRT2;
    const across = ([first, last]: Vec2): number => Math.max(Math.min(last - first + 1, 2 * radius), 0);
    capacity += Math.ceil(Math.min(Math.PI * radius ** 2, across(columns) * across(rows)));
    return { side, start, reach, columns, rows };
  });
  return { all, viewDistance, capacity };
}
