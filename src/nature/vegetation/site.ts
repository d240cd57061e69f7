import type { Vec2 } from '../../core/math.ts';
import type { Heights } from '../terrain/heights.ts';
import { type Footing, type PlanMap, readMap } from './plan.ts';

/** Samples that are kept, along each side. Grass asks for the same few many times over. */
const KEPT = 8;

const holds = (range: Vec2 | null, value: number): boolean => !range || (value >= range[0] && value <= range[1]);

/** The ground at one place of a plot at a time, in the plot's space. It allocates nothing. */
export class Site {
  y = 0;
  /** The rise for each metre along X and along Z, and the angle from level. */
  east = 0;
  south = 0;
  slope = 0;
  readonly #footing: Footing | null;
  readonly #heights: Heights | null;
  /** Column, row and height. */
  readonly #kept = new Float64Array(KEPT * KEPT * 3).fill(Number.NaN);
  #x = 0;
  #z = 0;
  #ownX = 0;
  #ownZ = 0;
  #ownY = 0;
  #ownRise = 0;

  constructor(footing: Footing | null, heights: Heights | null) {
    this.#footing = footing;
    this.#heights = heights;
  }

  moveTo(x: number, z: number): void {
    const m = this.#footing?.toGround;
    this.#x = x;
    this.#z = z;
    this.#ownX = m ? m[0] * x + m[1] * z + m[2] : x;
    this.#ownZ = m ? m[3] * x + m[4] * z + m[5] : z;
  }

  read(map: PlanMap, channel: number): number {
    return map.onGround ? readMap(map, this.#ownX, this.#ownZ, channel) : readMap(map, this.#x, this.#z, channel);
  }

  /** Finds its height and slope, on the terrain's finest triangles. False beyond the edge. */
  survey(): boolean {
    const heights = this.#heights;
    const footing = this.#footing;
    if (!heights || !footing) return true;
    const across = heights.columnAt(this.#ownX);
    const down = heights.rowAt(this.#ownZ);
    if (!(Math.min(across, down) >= heights.first && across < heights.last[0] && down < heights.last[1])) return false;
    const column = Math.floor(across);
    const row = Math.floor(down);
    const isUpper = across - column >= down - row;
    const first = this.#sample(heights, column, row);
    const last = this.#sample(heights, column + 1, row + 1);
    const corner = this.#sample(heights, isUpper ? column + 1 : column, isUpper ? row : row + 1);
    const alongX = isUpper ? corner - first : last - corner;
    const alongZ = isUpper ? last - corner : corner - first;
    const east = alongX / heights.relief.spacing[0];
    const south = alongZ / heights.relief.spacing[1];
    const { toGround: m, lift } = footing;
    this.#ownY = first + alongX * (across - column) + alongZ * (down - row);
    this.#ownRise = Math.sqrt(east * east + south * south);
    this.y = this.#ownY * lift[0] + lift[1];
    this.east = (east * m[0] + south * m[3]) * lift[0];
    this.south = (east * m[1] + south * m[4]) * lift[0];
    this.slope = Math.atan(Math.sqrt(this.east * this.east + this.south * this.south));
    return true;
  }

  #sample(heights: Heights, column: number, row: number): number {
    const kept = this.#kept;
    const at = ((row & (KEPT - 1)) * KEPT + (column & (KEPT - 1))) * 3;
    if (kept[at] !== column || kept[at + 1] !== row) {
      kept[at] = column;
      kept[at + 1] = row;
      kept[at + 2] = heights.sample(column, row);
    }
    return kept[at + 2];
  }

  /** The number of the terrain's topmost layer here. `chance`, from 0 to 1, frays the borders of a coverage map. */
  layer(chance: number): number {
    if (!this.#footing) return 0;
    const { layers, coverage } = this.#footing;
    const slope = Math.atan(this.#ownRise);
    for (let index = layers.length - 1; index > 0; index--) {
      const { heights, slopes, channel } = layers[index];
      if (!holds(heights, this.#ownY) || !holds(slopes, slope)) continue;
      if (channel < 0 || (coverage && this.read(coverage, channel) > 0.2 + 0.4 * chance)) return index;
    }
    return 0;
  }
}
