import { type Matrix4, Vector3 } from 'three';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { isVisible } from '../../scene/land.ts';
import { sectorOf } from '../../scene/sectors.ts';
import { rigidPose } from '../../scene/view.ts';
import { Terrain } from '../terrain/components.ts';
import type { TerrainLand } from '../terrain/land.ts';
import { Terrains } from '../terrain/lands.ts';
import { terrainsIn } from '../terrain/queries.ts';
import { type Species, Vegetation, type VegetationValues } from './components.ts';
import { decoded } from './maps.ts';
import { type Grounding, planOf, speciesIn } from './planning.ts';
import { Scatter } from './scatter.ts';

/** One state of a `Vegetation` on its ground. It never changes: an edit to either makes another. */
export interface Plot {
  readonly values: VegetationValues;
  readonly species: readonly Species[];
  readonly land: TerrainLand | null;
  readonly scatter: Scatter;
}

export interface PlacedPlot {
  readonly node: Node;
  readonly plot: Plot;
  readonly sector: Node | null;
  /** Its node's place and turn, with the scale along X on all axes, so that plants on exaggerated land keep their shape. */
  readonly matrix: Matrix4;
  readonly inverse: Matrix4;
}

/** What rounding leaves of a plot's and its terrain's common turn and place. */
const ROUNDING = 1e-9;

export function frameOf(elements: ArrayLike<number>): Matrix4 {
  return rigidPose(elements).scale(new Vector3().setScalar(Math.hypot(elements[0], elements[1], elements[2])));
}

const isNear = (a: Matrix4, b: Matrix4): boolean =>
  a.elements.every((value, i) => Math.abs(value - b.elements[i]) <= (i < 12 ? ROUNDING : 1e3 * ROUNDING));

/** The vegetation of a world as it stands. It compares, and keeps no cursor, since a world has only a few. */
export class Plots {
  static readonly #all = new WeakMap<World, Plots>();
  warn: (code: string, message: string) => void = () => {};
  readonly #world: World;
  readonly #made = new WeakMap<
    VegetationValues,
    WeakMap<Node, { from: unknown[]; ground: Grounding | null; placed: PlacedPlot }>
  >();
  readonly #waits = new Set<Promise<void>>();

  static in(world: World): Plots {
    const plots = Plots.#all.get(world) ?? new Plots(world);
    Plots.#all.set(world, plots);
    return plots;
  }

  private constructor(world: World) {
    this.#world = world;
  }

  get isDecoding(): boolean {
    return this.#waits.size > 0;
  }

  /** Resolves when the maps of all are decoded. Null if they are. */
  awaited(): Promise<unknown> | null {
    for (const node of this.#world.query(Vegetation)) this.place(node);
    return this.isDecoding ? Promise.all(this.#waits) : null;
  }

  async ready(): Promise<void> {
    await this.awaited();
  }

  /** The same object until anything about it changes. Null while its maps are being decoded, and if it cannot grow. */
  place(node: Node, values = node.get(Vegetation)): PlacedPlot | null {
    const matrix = frameOf(node.worldMatrix);
    if (!values || !matrix.determinant() || !matrix.elements.every(Number.isFinite)) return null;
    const ground = this.#groundOf(node, values, matrix);
    if (ground === undefined) return null;
    const maps = [values.densityMap, ground?.land.values.coverageMap ?? null];
    const images = maps.map((map) => map && decoded(map));
    for (const image of images) if (image && 'wait' in image) this.#await(image.wait);
    if (images.some((image) => image && 'wait' in image)) return null;
    if (images[0] && 'problem' in images[0])
      return this.#refuse(node, `its density map cannot be read: ${images[0].problem}`);

    const byNode = this.#made.get(values) ?? new WeakMap();
    this.#made.set(values, byNode);
    const [known, from, sector] = [byNode.get(node), [ground?.land, ...maps.map((map) => map?.values)], sectorOf(node)];
    const stands =
      known &&
      from.every((value, i) => value === known.from[i]) &&
      (!ground || isNear(ground.toGround, (known.ground as Grounding).toGround));
    if (stands && known.placed.sector === sector && known.placed.matrix.equals(matrix)) return known.placed;
    const land = ground?.land ?? null;
    const plot: Plot = stands
      ? known.placed.plot
      : {
          values,
          land,
          species: speciesIn(values),
          scatter: new Scatter(planOf(values, ground), land?.heights ?? null),
        };
    const placed = { node, plot, sector, matrix, inverse: matrix.clone().invert() };
    byNode.set(node, { from, ground: stands ? known.ground : ground, placed });
    return placed;
  }

  #await(wait: Promise<void>): void {
    if (this.#waits.has(wait)) return;
    this.#waits.add(wait);
    void wait.then(() => this.#waits.delete(wait));
  }

  #refuse(node: Node, cause: string): null {
    this.warn('bad-vegetation', `Nothing grows of the vegetation "${node.name || node.id}", as ${cause}.`);
    return null;
  }

  /** Null for level ground, and undefined if it has a terrain that it cannot grow on. */
  #groundOf(node: Node, { ground }: VegetationValues, frame: Matrix4): Grounding | null | undefined {
    const terrains = Terrains.in(this.#world);
    let above: Node | null = node;
    while (above && !above.has(Terrain)) above = above.parent;
    if (ground && !ground.alive) return this.#refuse(node, 'its `ground` has gone') ?? undefined;
    const sector = sectorOf(node);
    const placed = ground
      ? terrainsIn(ground)[0]
      : above
        ? terrains.place(above)
        : terrains.placed().find((one) => one.sector === sector);
    const isTerrain = (one: Node): boolean => ground?.store.tree.contains(ground.index, one.index) ?? false;
    if (ground && !placed && !this.#world.query(Terrain).some(isTerrain))
      return (
        this.#refuse(node, `its \`ground\`, "${ground.name || ground.id}", has no Terrain on or below it`) ?? undefined
      );
    // A terrain whose heights have yet to arrive is not level ground.
    const isAwaited = (one: Node): boolean => sectorOf(one) === sector && isVisible(one);
    if (!placed) return ground || above || this.#world.query(Terrain).some(isAwaited) ? undefined : null;
    const toGround = placed.inverse.clone().multiply(frame);
    const m = toGround.elements;
    const tilt = Math.abs(m[1]) + Math.abs(m[4]) + Math.abs(m[6]) + Math.abs(m[9]);
    if (tilt < 1e-6 * m[5]) return { land: placed.land, toGround };
    return this.#refuse(node, 'it is tilted against its terrain: make it a child of that, with no turn') ?? undefined;
  }
}
