// Which level is drawn where. It is a function of the head's place alone, so that all eyes and walls agree.
import type { Vec3 } from '../../../core/math.ts';
import type { TerrainLand } from '../land.ts';
import { CHUNK, type ChunkPlace } from './build.ts';

/**
 * A level is drawn out to this many of its chunks, and turns into the next from this share of that on. A chunk that has been split
 * reaches two of its parts farther, which must be short of where its own level starts to turn: RANGE + 2 <= 2 * RANGE * MORPH_START.
 */
const RANGE = 3.4;
export const MORPH_START = 0.8;
const MOST_LEVELS = 24;

export class Levels {
  readonly land: TerrainLand;
  /** The level of the roots. */
  readonly top: number;
  /** How far level 0 is drawn. */
  readonly range: number;

  constructor(land: TerrainLand) {
    const { cells, spacing, endless } = land.heights.relief;
    this.land = land;
    this.range = RANGE * CHUNK * Math.max(...spacing) * land.values.detail;
    const doublings = Math.log2(endless ? land.reach / this.range : Math.max(...cells) / land.values.fewestCells);
    this.top = Math.min(Math.max(Math.ceil(doublings), 0), endless ? MOST_LEVELS : Infinity);
  }

  /** About the most chunks that are shown at once, with a third more for those that linger in a fast flight. */
  get mostShown(): number {
    const { heights, reach, values } = this.land;
    const { cells, spacing } = heights.relief;
    const across = (level: number, axis: number): number => {
      const width = CHUNK * 2 ** level * spacing[axis];
      const all = reach === Infinity ? Math.ceil((cells[axis] * spacing[axis]) / width) : (2 * reach) / width + 1;
      return level === this.top
        ? all
        : Math.min(all, 2 * RANGE * values.detail * (Math.max(...spacing) / spacing[axis]) + 2);
    };
    let count = 0;
    // Each four of a level take the place of one of the next.
    for (let level = 0; level <= this.top; level++)
      count += across(level, 0) * across(level, 1) * (level < this.top ? 0.75 : 1);
    return Math.ceil(this.top > 0 ? (4 * count) / 3 : count);
  }

  /** From a head in the land's space: its X, its height above or below the ground, and its Z. */
  viewpoint([x, y, z]: Vec3): Vec3 {
    const { heights, bounds } = this.land;
    const [nearX, nearZ] = [0, 2].map((axis) => Math.min(Math.max(axis ? z : x, bounds.min[axis]), bounds.max[axis]));
    return [x, Math.abs(y - (heights.heightAt(nearX, nearZ) ?? y)), z];
  }

  /** The greater of the distances along X and along Z. */
  away({ level, column, row }: ChunkPlace, viewpoint: Vec3): number {
    const { heights } = this.land;
    const cells = CHUNK * 2 ** level;
    return Math.max(
      heights.xOf(column * cells) - viewpoint[0],
      viewpoint[0] - heights.xOf((column + 1) * cells),
      heights.zOf(row * cells) - viewpoint[2],
      viewpoint[2] - heights.zOf((row + 1) * cells),
      0,
    );
  }

  /** Below 1 where a chunk is too near, and its parts are drawn. */
  fitness(place: ChunkPlace, viewpoint: Vec3): number {
    if (place.level === 0) return Infinity;
    return Math.max(this.away(place, viewpoint), viewpoint[1]) / (this.range * 2 ** (place.level - 1));
  }

  partsOf({ level, column, row }: ChunkPlace): ChunkPlace[] {
    const parts = [0, 1, 2, 3].map((i) => ({
      level: level - 1,
      column: 2 * column + (i & 1),
      row: 2 * row + (i >> 1),
    }));
    const [{ last }, cells] = [this.land.heights, CHUNK * 2 ** (level - 1)];
    return parts.filter((part) => part.column * cells < last[0] && part.row * cells < last[1]);
  }

  /** The first and last column, and the first and last row, of the roots. */
  rootsAround([x, , z]: Vec3): [number, number, number, number] {
    const { heights, reach } = this.land;
    const [cells, { last }] = [CHUNK * 2 ** this.top, heights];
    if (reach === Infinity) return [0, Math.ceil(last[0] / cells) - 1, 0, Math.ceil(last[1] / cells) - 1];
    const ends = [
      heights.columnAt(x - reach),
      heights.columnAt(x + reach),
      heights.rowAt(z - reach),
      heights.rowAt(z + reach),
    ];
    return ends.map((end) => Math.floor(end / cells)) as [number, number, number, number];
  }
}
