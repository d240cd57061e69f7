import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import type { Bounds } from '../../core/math.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import type { Geometry } from '../../geometry/geometry.ts';
import { queryBox } from '../../picking/queries.ts';
import { Mesh } from '../../scene/components.ts';
import {
  boxOf,
  type LandTile,
  type PlacedLand,
  type PlacedTiles,
  type Post,
  placedLands,
  placedStands,
  tilesTouching,
} from '../../scene/land.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { Collider } from '../components/index.ts';
import { Unfit } from '../faults.ts';
import { type Placement, placementOf, worldMatrixOf } from '../frames.ts';
import type { Jolt } from '../jolt/runtime.ts';
import { joinedTriangles, withBacks } from '../outlines.ts';
import type { Space } from '../space.ts';
import { type Patch, wholePatch } from './patches.ts';
import { Solidities, type Solidity } from './solidity.ts';

/** A mesh that is scenery, as it stands. */
export interface Prop {
  readonly node: Node;
  readonly geometry: Geometry;
  readonly role: NonNullable<Solidity>;
  readonly sector: Node | null;
  readonly placement: Placement;
  /** From the geometry's positions to the world, and back. */
  readonly matrix: Matrix4;
  readonly inverse: Matrix4;
  readonly box: Box3;
  /** Given if it is a piece of a terrain, or some trunks. */
  readonly tile?: LandTile;
}

/** In metres. */
const CELL = 8;
const MOST_CELLS = 20_000;
/** Shapes that no body has are kept for so long, since a walker often comes back. */
const SPARE_SHAPES = 400;

/** Plants keep their shape, however their node is stretched. */
function evenPlacement(matrix: Matrix4): Placement {
  const [position, rotation, scale] = [new Vector3(), new Quaternion(), new Vector3()];
  matrix.decompose(position, rotation, scale);
  // Rounded, so that a turn alone leaves its shapes as they are.
  const factor = Math.fround(scale.y);
  return { position, rotation, stretch: new Matrix4().makeScale(factor, factor, factor) };
}

function tileProp({ node, sector, matrix: own }: PlacedTiles, tile: LandTile): Prop {
  const { geometry } = tile;
  const matrix = own.clone().multiply(new Matrix4().makeTranslation(...geometry.values.origin));
  const box = boxOf(geometry.bounds as Bounds).applyMatrix4(matrix);
  return {
    node,
    geometry,
    role: 'static',
    sector,
    placement: tile.posts ? evenPlacement(own) : placementOf(node),
    matrix,
    inverse: matrix.clone().invert(),
    box,
    tile,
  };
}

/** Finds the scenery in a place, and makes the shapes of its patches. */
export class Props {
  readonly #world: World;
  readonly #space: Space;
  #solidities: Solidities | undefined;
  readonly #byNode = new Map<Node, Prop | null>();
  readonly #cells = new Map<string, readonly Prop[]>();
  #lands: readonly PlacedLand[] = [];
  #stands: readonly PlacedTiles[] = [];
  /** Least lately used first. */
  readonly #spare = new Set<Jolt.Shape>();

  constructor(world: World, space: Space) {
    this.#world = world;
    this.#space = space;
  }

  get solidities(): Solidities {
    if (!this.#solidities) [this.#lands, this.#stands] = [placedLands(this.#world), placedStands(this.#world)];
    this.#solidities ??= new Solidities(this.#world);
    return this.#solidities;
  }

  /** Whether nothing has been asked since all was forgotten. */
  get isBlank(): boolean {
    return this.#solidities === undefined;
  }

  /** Whether a mesh that it has placed has been destroyed. */
  get anyGone(): boolean {
    for (const node of this.#byNode.keys()) if (!node.alive) return true;
    return false;
  }

  /** The terrains as they were when first asked about, if one has since come, gone, moved or been edited. */
  get formerLands(): readonly PlacedLand[] | null {
    return this.#lands === placedLands(this.#world) ? null : this.#lands;
  }

  /** Whether trunks have come, gone or moved since they were first asked about. */
  get isReplanted(): boolean {
    return this.#stands !== placedStands(this.#world);
  }

  /** The terrains that are solid. */
  landsIn(sector: Node | null): PlacedLand[] {
    return placedLands(this.#world).filter((each) => each.sector === sector && this.solidities.of(each.node));
  }

  /** Those, and the trunks that are. */
  tiledIn(sector: Node | null): PlacedTiles[] {
    const isSolid = (each: PlacedTiles): boolean => each.sector === sector && this.solidities.isGround(each.node);
    return [...this.landsIn(sector), ...placedStands(this.#world).filter(isSolid)];
  }

  /** The pieces that touch a world box. */
  tilesOf(placed: PlacedTiles, box: Box3): Prop[] {
    return tilesTouching(placed, box).map((tile) => tileProp(placed, tile));
  }

  /** With no nodes, everything. */
  forget(moved?: readonly Node[]): void {
    this.#cells.clear();
    for (const node of moved ?? []) this.#byNode.delete(node);
    if (moved) return;
    this.#byNode.clear();
    this.#solidities = undefined;
  }

  /** A mesh, or with `key` a tile. */
  of(node: Node, key?: string): Prop | null {
    if (!node.alive) return null;
    if (key !== undefined) {
      for (const placed of this.tiledIn(sectorOf(node))) {
        const tile = placed.node === node && placed.land.tile(key);
        if (tile) return tileProp(placed, tile);
      }
      return null;
    }
    if (!this.#byNode.has(node)) this.#byNode.set(node, this.#place(node));
    return this.#byNode.get(node) as Prop | null;
  }

  #place(node: Node): Prop | null {
    const role = this.solidities.of(node);
    const geometry = node.get(Mesh)?.geometry;
    if (!role || !geometry?.bounds) return null;
    const matrix = worldMatrixOf(node).multiply(new Matrix4().makeTranslation(...geometry.values.origin));
    if (!matrix.determinant() || !matrix.elements.every((value) => Math.abs(value) < 1e11)) return null;
    const box = new Box3(new Vector3(...geometry.bounds.min), new Vector3(...geometry.bounds.max)).applyMatrix4(matrix);
    return {
      node,
      geometry,
      role,
      sector: sectorOf(node),
      placement: placementOf(node),
      matrix,
      inverse: matrix.clone().invert(),
      box,
    };
  }

  /** Those that touch a world box, in the order of their creation. */
  within(box: Box3, sector: Node | null): Prop[] {
    const [low, high] = [box.min, box.max].map((corner) => corner.clone().divideScalar(CELL).floor());
    if (high.clone().sub(low).manhattanLength() > 3) return this.#search(box, sector);
    const key = `${sector?.serial} ${low.toArray()} ${high.toArray()}`;
    if (this.#cells.size > MOST_CELLS) this.#cells.clear();
    if (!this.#cells.has(key))
      this.#cells.set(
        key,
        this.#search(new Box3(low.multiplyScalar(CELL), high.addScalar(1).multiplyScalar(CELL)), sector),
      );
    return (this.#cells.get(key) as Prop[]).filter((prop) => prop.box.intersectsBox(box));
  }

  #search({ min, max }: Box3, sector: Node | null): Prop[] {
    if (sector && !sector.alive) return [];
    const filter = (node: Node): boolean => this.solidities.of(node) !== null;
    return queryBox(this.#world, { min: min.toArray(), max: max.toArray() }, { sector, filter }).flatMap(
      (node) => this.of(node) ?? [],
    );
  }

  patchesIn({ geometry, inverse }: Prop, box: Box3): Patch[] {
    return wholePatch(geometry).collect(box.clone().applyMatrix4(inverse), []);
  }

  /** The same for every patch whose shape and body would be the same. */
  signature({ geometry, role, sector, placement, tile }: Prop): string {
    return `${tile?.stamp ?? this.#space.shapes.nameOf(geometry.values)} ${role} ${sector?.serial} ${placement.stretch.elements}`;
  }

  /** A patch's shape, and where that is in the rigid frame of the prop. Null if its triangles have no area. */
  shapeOf(prop: Prop, patch: Patch): { shape: Jolt.Shape; anchor: Vector3 } | null {
    const { shapes } = this.#space;
    const { stretch } = prop.placement;
    const centre = patch.box.getCenter(new Vector3());
    const make = (): { shape: Jolt.Shape } => {
      if (prop.tile?.posts)
        return { shape: this.#shapeOfPosts(prop.tile.posts, new Vector3(...patch.data.origin).add(centre), stretch) };
      const matrix = stretch.clone().multiply(new Matrix4().makeTranslation(centre.clone().negate()));
      const triangles = joinedTriangles(patch.data, matrix, patch.triangles);
      if (prop.role !== 'static') return { shape: shapes.mesh(triangles, true) };
      // A terrain goes on beyond each edge of a piece.
      const around = prop.tile ? [patch.box] : wholePatch(prop.geometry).around(patch);
      const neighbours = around.map((box) => box.clone().applyMatrix4(matrix).expandByScalar(0.001));
      return { shape: shapes.mesh(withBacks(triangles), true, neighbours) };
    };
    try {
      const { shape } = shapes.shared(`patch ${patch.path} ${this.signature(prop)}`, make);
      this.#keepSpare(shape);
      return { shape, anchor: centre.add(new Vector3(...patch.data.origin)).applyMatrix4(stretch) };
    } catch (error) {
      if (error instanceof Unfit && error.code === 'bad-physics') return null;
      throw error;
    }
  }

  /** Solid cylinders push out what a tree has been planted on, where triangles would cage it. */
  #shapeOfPosts(posts: readonly Post[], centre: Vector3, stretch: Matrix4): Jolt.Shape {
    const { shapes } = this.#space;
    return shapes.compound(
      posts.map(({ middle, rotation, radius, height }) => ({
        shape: shapes.of({ shape: 'cylinder', radius, topRadius: radius, height }, Collider.schema.defaults, stretch)
          .shape,
        position: middle.clone().sub(centre).applyMatrix4(stretch),
        rotation,
      })),
    );
  }

  #keepSpare(shape: Jolt.Shape): void {
    if (!this.#spare.delete(shape)) shape.AddRef();
    this.#spare.add(shape);
    if (this.#spare.size <= SPARE_SHAPES) return;
    const [oldest] = this.#spare;
    this.#spare.delete(oldest);
    oldest.Release();
    this.#space.shapes.doubt([oldest]);
  }
}
