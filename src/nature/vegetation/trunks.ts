// What is solid of a plot: a cylinder for each trunk or rock, in tiles that are made where they are asked for.
import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import type { Bounds, Vec2, Vec3 } from '../../core/math.ts';
import type { Geometry } from '../../geometry/geometry.ts';
import { boxOf, type LandHit, type LandTile, type Post, type Tiled } from '../../scene/land.ts';
import type { Plan } from './plan.ts';
import type { Plot } from './plots.ts';
import { boxOfPost, castOnPost, prismsOf } from './posts.ts';
import { plantsOfSquares } from './queries.ts';
import { UPRIGHT } from './record.ts';
import type { PlantShape } from './shape.ts';

export type TrunkSize = PlantShape['trunk'];

/** Squares along a side of a tile, and that a ray follows. */
const [TILE, REACH] = [4, 128];
/** A larger box finds only so many tiles each way, about its middle. */
const MOST_ACROSS = 64;
const MOST_KEPT = 2048;
const PREFIX = 'trunks ';

class TrunkTile implements LandTile {
  readonly key: string;
  readonly posts: readonly Post[];
  readonly box = new Box3();
  #geometry: Geometry | undefined;
  #stamp: string | undefined;

  constructor(key: string, posts: readonly Post[]) {
    this.key = key;
    this.posts = posts;
    for (const post of posts) this.box.union(boxOfPost(post));
  }

  get stamp(): string {
    this.#stamp ??= this.posts
      .map(({ middle, rotation, radius, height }) => [...middle, ...rotation, radius, height])
      .join();
    return this.#stamp;
  }

  get geometry(): Geometry {
    this.#geometry ??= prismsOf(this.posts);
    return this.#geometry;
  }
}

/** The farthest that any reaches from its foot, over the ground. */
export function spreadOf({ species, footing }: Plan, sizes: readonly TrunkSize[]): number {
  return species.reduce((most, { scale, lean, wonk, slopes }, i) => {
    const { radius, height } = sizes[i];
    const steepest = footing ? Math.tan(Math.min(Math.max(slopes[1], 0), Math.PI / 2)) : 0;
    const tilt = Math.min(lean * steepest + Math.SQRT2 * wonk + 1 / UPRIGHT, 1);
    return radius > 0 ? Math.max(most, scale[1] * (radius + tilt * Math.max(height, radius))) : most;
  }, 0);
}

/** A plan as text, but for the pixels of its maps. */
const outlineOf = (plan: Plan): string => JSON.stringify(plan, (key, value) => (key === 'data' ? null : value));

export class Trunks implements Tiled {
  readonly plot: Plot;
  /** Of each species, at a scale of 1. */
  readonly sizes: readonly TrunkSize[];
  readonly bounds: Bounds;
  readonly reach: number;
  readonly tileSize: number;
  readonly #spread: number;
  /** Oldest first. */
  readonly #tiles = new Map<string, TrunkTile>();

  constructor(plot: Plot, sizes: readonly TrunkSize[]) {
    const { plan } = plot.scatter;
    const [west, north, east, south] = plan.extent;
    const [factor, term] = plan.footing?.lift ?? [1, 0];
    const [low, high] = [plot.land?.bounds.min, plot.land?.bounds.max].map(
      (corner) => (corner?.[1] ?? 0) * factor + term,
    );
    const tallest = Math.max(
      ...plan.species.map(({ scale, sink }, i) => scale[1] * (sizes[i].height + 2 * sizes[i].radius + Math.abs(sink))),
    );
    const spread = spreadOf(plan, sizes);
    this.plot = plot;
    this.sizes = sizes;
    this.bounds = {
      min: [west - spread, low - tallest, north - spread],
      max: [east + spread, high + tallest, south + spread],
    };
    this.reach = REACH * plan.spacing;
    this.tileSize = TILE * plan.spacing;
    this.#spread = spread;
  }

  tile(key: string): LandTile | undefined {
    const [column, row] = key.slice(PREFIX.length).split(',').map(Number);
    const tile = key.startsWith(PREFIX) ? this.#tileAt(column, row) : undefined;
    return tile?.posts.length ? tile : undefined;
  }

  #tileAt(column: number, row: number): TrunkTile {
    const key = `${PREFIX}${column},${row}`;
    const known = this.#tiles.get(key);
    if (known) return known;
    const squares = (first: number): Vec2 => [first * TILE, first * TILE + TILE - 1];
    // Past this, doubles no longer count one by one.
    const plants =
      Math.abs(column) + Math.abs(row) < 2 ** 40 ? plantsOfSquares(this.plot, squares(column), squares(row)) : [];
    const posts = plants.flatMap(({ species, position, rotation: turn, scale }): Post[] => {
      const [radius, top] = [this.sizes[species].radius * scale, this.sizes[species].height * scale];
      if (radius === 0) return [];
      const rotation = new Quaternion(...turn);
      // It goes as far into the ground as its radius, which leaves no gap on a slope.
      const middle = new Vector3(0, (top - radius) / 2, 0).applyQuaternion(rotation).add(new Vector3(...position));
      return [{ middle, rotation, radius, height: top + radius }];
    });
    const tile = new TrunkTile(key, posts);
    this.#tiles.set(key, tile);
    if (this.#tiles.size > MOST_KEPT) this.#tiles.delete(this.#tiles.keys().next().value as string);
    return tile;
  }

  tilesIn(box: Box3): TrunkTile[] {
    const { min, max } = box.clone().intersect(boxOf(this.bounds));
    const [columns, rows] = (['x', 'z'] as const).map((axis): Vec2 => {
      const middle = (min[axis] + max[axis]) / 2 / this.tileSize;
      const half = Math.min(((max[axis] - min[axis]) / 2 + this.#spread) / this.tileSize, MOST_ACROSS / 2);
      return [Math.floor(middle - half), Math.floor(middle + half)];
    });
    const tiles: TrunkTile[] = [];
    if (![...columns, ...rows].every(Number.isSafeInteger)) return tiles;
    for (let row = rows[0]; row <= rows[1]; row++) {
      for (let column = columns[0]; column <= columns[1]; column++) {
        const tile = this.#tileAt(column, row);
        if (tile.box.intersectsBox(box)) tiles.push(tile);
      }
    }
    return tiles;
  }

  cast(origin: Vec3, direction: Vec3, range: readonly [number, number], backFaces: boolean): LandHit | null {
    let [from, to] = range;
    for (const [axis, rate] of direction.entries()) {
      const [low, high] = [this.bounds.min[axis] - origin[axis], this.bounds.max[axis] - origin[axis]];
      if (rate === 0 && (low > 0 || high < 0)) return null;
      if (rate === 0) continue;
      from = Math.max(from, Math.min(low / rate, high / rate));
      to = Math.min(to, Math.max(low / rate, high / rate));
    }
    const [start, way] = [new Vector3(...origin), new Vector3(...direction)];
    const stride = this.tileSize / Math.hypot(way.x, way.z);
    const met = new Set<TrunkTile>();
    let nearest: LandHit | null = null;
    for (let step = 0, near = from; step < REACH / TILE && near <= to && near < Infinity; step++, near += stride) {
      const ends = [near, Math.min(near + stride, to)].map((along) => start.clone().addScaledVector(way, along));
      for (const tile of this.tilesIn(new Box3().setFromPoints(ends))) {
        if (met.has(tile)) continue;
        met.add(tile);
        for (const post of tile.posts) {
          nearest = castOnPost(post, start, way, [range[0], to], backFaces) ?? nearest;
          to = nearest?.distance ?? to;
        }
      }
    }
    return nearest;
  }

  changedSince(earlier: Tiled): Box3[] | null {
    if (!(earlier instanceof Trunks && this.plot.land && earlier.plot.land)) return null;
    const [is, was] = [this.plot.scatter.plan, earlier.plot.scatter.plan];
    const { footing } = is;
    const isAlike =
      is.map?.data === was.map?.data &&
      footing?.coverage?.data === was.footing?.coverage?.data &&
      outlineOf(is) === outlineOf(was) &&
      JSON.stringify(this.sizes) === JSON.stringify(earlier.sizes);
    if (!isAlike || !footing) return null;
    const [[a, b, c, d, e, f], [factor, term]] = [footing.toGround, footing.lift];
    const fromGround = new Matrix4(a, 0, b, c, 0, 1 / factor, 0, -term / factor, d, 0, e, f, 0, 0, 0, 1).invert();
    const edits = this.plot.land.changedSince(earlier.plot.land);
    return edits?.map((box) => box.applyMatrix4(fromGround).expandByScalar(this.#spread)) ?? null;
  }
}
