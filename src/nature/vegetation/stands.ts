import type { Cursor } from '../../core/journal.ts';
import type { Node } from '../../core/node.ts';
import type { World } from '../../core/world.ts';
import { isVisible, type PlacedLand, type Stands } from '../../scene/land.ts';
import { type Species, Vegetation, type VegetationValues } from './components.ts';
import { HABITS } from './kinds.ts';
import { shapeOfModel } from './models.ts';
import { speciesIn } from './planning.ts';
import { growPlant } from './plants/grow.ts';
import { type PlacedPlot, Plots } from './plots.ts';
import { spreadOf, type TrunkSize, Trunks } from './trunks.ts';

/** Past these, one walker would be near thousands. In metres, and in spacings. */
const [LEAST_SPACING, MOST_SPREAD] = [0.2, 32];
/** Of what is given a `trunk` and has no height of its own, in metres. */
const LOW = 1;
const NONE: TrunkSize = { radius: 0, height: 0 };

const isSolid = ({ kind, trunk, weight }: Species): boolean =>
  weight > 0 && (trunk === null ? HABITS[kind].solid : trunk > 0);

/** A generated plant knows it without growing. */
function sizeOf(species: Species): TrunkSize {
  const { kind, model, seed, trunk } = species;
  if (!isSolid(species)) return NONE;
  const { radius, height } = (model ? shapeOfModel(model) : growPlant(kind, { seed })).trunk;
  if (model && height === 0) return NONE;
  return { radius: trunk ?? radius, height: height || LOW };
}

/** The trunks of a world as they stand. */
export class TrunkStands implements Stands {
  readonly #world: World;
  readonly #plots: Plots;
  readonly #known = new WeakMap<Node, { from: PlacedPlot; placed: PlacedLand<Trunks> }>();
  #placed: readonly PlacedLand<Trunks>[] = [];
  /** Only says whether anything has changed, since every ray asks. */
  #cursor: Cursor | undefined;
  #wasDecoding = false;

  constructor(world: World) {
    this.#world = world;
    this.#plots = Plots.in(world);
  }

  awaited(): Promise<unknown> | null {
    return this.#plots.awaited();
  }

  placed(): readonly PlacedLand<Trunks>[] {
    const [world, before] = [this.#world, this.#placed];
    if (before.length === 0 && !world.store.components.get(Vegetation)?.size) return before;
    this.#cursor ??= world.cursor();
    if (this.#cursor.take().empty && !this.#wasDecoding) return before;
    const now = world.query(Vegetation).flatMap((node) => this.#place(node) ?? []);
    this.#wasDecoding = this.#plots.isDecoding;
    if (now.length !== before.length || now.some((placed, i) => placed !== before[i])) this.#placed = now;
    return this.#placed;
  }

  #place(node: Node): PlacedLand<Trunks> | null {
    const species = speciesIn(node.get(Vegetation) as VegetationValues);
    const from = species.some(isSolid) && isVisible(node) && this.#plots.place(node);
    if (!from) return null;
    const { plot, sector, matrix, inverse } = from;
    const known = this.#known.get(node);
    const kept = known?.from.plot === plot ? known.placed.land : undefined;
    const sizes = species.map((one, i) => (kept && !one.model ? kept.sizes[i] : sizeOf(one)));
    const stands = kept?.sizes.every(
      ({ radius, height }, i) => radius === sizes[i].radius && height === sizes[i].height,
    );
    if (stands && known?.from === from) return known.placed;
    const { plan } = plot.scatter;
    if (sizes.every(({ radius }) => radius === 0)) return null;
    if (
      plan.spacing * matrix.getMaxScaleOnAxis() < LEAST_SPACING ||
      spreadOf(plan, sizes) > MOST_SPREAD * plan.spacing
    ) {
      this.#plots.warn(
        'crowded-trunks',
        `The vegetation "${node.name || node.id}" is not solid, as its trunks stand too close. Raise its \`spacing\`, or give its species \`trunk: 0\`.`,
      );
      return null;
    }
    const placed = { node, sector, matrix, inverse, land: kept && stands ? kept : new Trunks(plot, sizes) };
    this.#known.set(node, { from, placed });
    return placed;
  }

  dispose(): void {
    this.#cursor?.close();
  }
}
