import { Box3, Vector3 } from 'three';
import type { Bounds, Vec3 } from '../../core/math.ts';
import { Geometry } from '../../geometry/geometry.ts';
import { boxOf, type Land, type LandHit, type LandTile, type Tiled } from '../../scene/land.ts';
import type { TerrainLayer, TerrainValues } from './components.ts';
import { gridOf, stepsOf, writeNormal } from './grid.ts';
import { EDIT_SIDE, Heights, type Relief, squareKey } from './heights.ts';
import { colorAt, layersOf } from './layers.ts';
import { castOn } from './rays.ts';
import { baseKey, editedBetween, rangeOf } from './relief.ts';

/** Cells along a side. */
const TILE = 16;
const SKETCH = 128;
const MOST_WRITTEN = 2048;
const MOST_KEPT_TILES = 512;
/** Land with more cells is measured through fewer of its samples. */
const MOST_MEASURED = 2 ** 27;

const serials = new WeakMap<object, number>();
let lastSerial = 0;

function serialOf(samples: Float32Array | null | undefined): number {
  if (samples && !serials.has(samples)) serials.set(samples, ++lastSerial);
  return samples ? (serials.get(samples) as number) : 0;
}

/** One state of a `Terrain`, for all that needs its true triangles. */
export class TerrainLand implements Land {
  readonly values: TerrainValues;
  readonly heights: Heights;
  readonly layers: readonly TerrainLayer[];
  readonly bounds: Bounds;
  readonly reach: number;
  readonly tileSize: number;
  readonly #stamp: string;
  /** Least lately used first. */
  readonly #tiles = new Map<string, LandTile>();
  #sketch: Geometry | undefined;

  constructor(values: TerrainValues, relief: Relief) {
    const heights = new Heights(relief);
    const rises = [...relief.edits.values()].map(rangeOf);
    const low = relief.range[0] + rises.reduce((least, [rise]) => Math.min(least, rise), 0);
    const high = relief.range[1] + rises.reduce((most, [, rise]) => Math.max(most, rise), 0);
    this.values = values;
    this.heights = heights;
    this.layers = layersOf(values, relief);
    this.bounds = {
      min: [heights.xOf(heights.first), low, heights.zOf(heights.first)],
      max: [heights.xOf(heights.last[0]), high, heights.zOf(heights.last[1])],
    };
    this.reach = relief.endless ? values.viewDistance : Infinity;
    this.tileSize = TILE * Math.min(...relief.spacing);
    this.#stamp = `${serialOf(relief.samples)} ${baseKey(relief)}`;
  }

  /** The columns and rows of a grid with at most so many cells on a side. */
  #lines(most: number): [columns: number[], rows: number[], step: number] {
    const { cells } = this.heights.relief;
    const step = Math.ceil(Math.max(...cells) / most);
    return [stepsOf(0, cells[0], step), stepsOf(0, cells[1], step), step];
  }

  get sketch(): Geometry {
    if (!this.#sketch) {
      const [columns, rows] = this.#lines(SKETCH);
      const grid = gridOf(this.heights, columns, rows);
      const [x, , z] = grid.origin;
      // Two loose vertices stand for the peaks and pits that it steps over.
      const extremes = [-x, this.bounds.min[1], -z, -x, this.bounds.max[1], -z];
      this.#sketch = new Geometry({ ...grid, positions: Float32Array.from([...grid.positions, ...extremes]) });
    }
    return this.#sketch;
  }

  mesh(): { geometry: Geometry; step: number } {
    const { heights, layers } = this;
    const [columns, rows, step] = this.#lines(MOST_WRITTEN);
    const grid = gridOf(heights, columns, rows);
    const count = columns.length * rows.length;
    const [normals, colors] = [new Float32Array(count * 3), new Float32Array(count * 4).fill(1)];
    const sample = heights.sample.bind(heights);
    for (let i = 0; i < count; i++) {
      writeNormal(
        heights,
        sample,
        [columns[i % columns.length], rows[Math.floor(i / columns.length)], step],
        normals,
        i * 3,
      );
      colors.set(colorAt(layers, grid.positions[i * 3 + 1], Math.acos(normals[i * 3 + 1])), i * 4);
    }
    return { geometry: new Geometry({ ...grid, normals, colors }), step };
  }

  get triangleCount(): number {
    const { cells } = this.heights.relief;
    return 2 * cells[0] * cells[1];
  }

  *strips(): Iterable<Geometry> {
    const isVast = this.triangleCount > 2 * MOST_MEASURED;
    const [columns, rows] = this.#lines(isVast ? MOST_WRITTEN : Number.MAX_SAFE_INTEGER);
    for (let row = 0; row < rows.length - 1; row += TILE)
      yield new Geometry(gridOf(this.heights, columns, rows.slice(row, row + TILE + 1)));
  }

  tile(key: string): LandTile | undefined {
    const tile = this.#tiles.get(key) ?? this.#makeTile(key);
    this.#tiles.delete(key);
    if (tile) this.#tiles.set(key, tile);
    if (this.#tiles.size > MOST_KEPT_TILES) this.#tiles.delete(this.#tiles.keys().next().value as string);
    return tile;
  }

  #makeTile(key: string): LandTile | undefined {
    const { heights } = this;
    const [column, row] = key.split(',').map((index) => Number(index) * TILE);
    const [right, bottom] = [heights.clamp(column + TILE, 0), heights.clamp(row + TILE, 1)];
    if (!(Math.min(column, row) >= heights.first && right > column && bottom > row)) return undefined;
    const squareOf = (x: number, z: number): number =>
      serialOf(heights.relief.edits.get(squareKey(Math.floor(x / EDIT_SIDE), Math.floor(z / EDIT_SIDE))));
    const squares = [squareOf(column, row), squareOf(right, row), squareOf(column, bottom), squareOf(right, bottom)];
    const geometry = new Geometry(gridOf(heights, stepsOf(column, right, 1), stepsOf(row, bottom, 1)));
    return { key, stamp: `${this.#stamp} ${key} ${squares}`, geometry };
  }

  tilesIn(box: Box3): LandTile[] {
    const { heights } = this;
    const { min, max } = box.clone().intersect(boxOf(this.bounds).expandByScalar(0.01));
    const tiles: LandTile[] = [];
    if (!(min.x <= max.x && min.z <= max.z)) return tiles;
    for (let row = Math.floor(heights.rowAt(min.z) / TILE); row <= heights.rowAt(max.z) / TILE; row++) {
      for (
        let column = Math.floor(heights.columnAt(min.x) / TILE);
        column <= heights.columnAt(max.x) / TILE;
        column++
      ) {
        const tile = this.tile(`${column},${row}`);
        const bounds = tile?.geometry.bounds;
        if (tile && bounds && bounds.min[1] <= box.max.y && bounds.max[1] >= box.min.y) tiles.push(tile);
      }
    }
    return tiles;
  }

  cast(origin: Vec3, direction: Vec3, range: readonly [number, number], backFaces: boolean): LandHit | null {
    return castOn(this, origin, direction, range, backFaces);
  }

  changedSince(earlier: Tiled): Box3[] | null {
    const { heights, bounds } = this;
    const areas = earlier instanceof TerrainLand ? editedBetween(earlier.heights.relief, heights.relief) : null;
    const [low, high] = [
      Math.min(bounds.min[1], earlier.bounds.min[1]),
      Math.max(bounds.max[1], earlier.bounds.max[1]),
    ];
    return (
      areas?.map(
        ({ columns, rows }) =>
          new Box3(
            new Vector3(heights.xOf(columns[0] - 1), low, heights.zOf(rows[0] - 1)),
            new Vector3(heights.xOf(columns[1] + 1), high, heights.zOf(rows[1] + 1)),
          ),
      ) ?? null
    );
  }
}
