// Where plants grow. Each square of a lattice is decided by hashes of its own numbers alone, so any part of a plot can be
// had in any order, on any machine.
import type { Vec2 } from '../../core/math.ts';
import type { Heights } from '../terrain/heights.ts';
import { eased, gradientNoise, hash } from '../terrain/noise.ts';
import { blocksOf, turnOf } from './blocks.ts';
import type { Plan, SpeciesPlan } from './plan.ts';
import { PAGE, RANKS, RECORD, type Seedling, STEPS, UPRIGHT, writeRecord } from './record.ts';
import { Site } from './site.ts';

/**
 * Pages come in tiers, which add up to every plant. Of each four squares, one stands for all in the tier above, and the other
 * three stay in their own. So far ground needs only the upper tiers, and nothing is replaced as the eye comes near.
 */
export interface PagePlace {
  readonly tier: number;
  readonly column: number;
  readonly row: number;
  /** It keeps the squares that would go on up. */
  readonly isTop: boolean;
}

export interface PageData {
  readonly records: Float32Array;
  readonly blocks: Float32Array;
  /** Of the plants' feet. */
  readonly heights: Vec2;
}

/** Steps that are kept clear at each side of a square, so that no two trunks stand in one place. */
const MARGIN = 6;
/** Plants thin out towards their greatest height and slope, over a tenth of the range and at most this. */
const [TREE_LINE, SLOPE_LINE] = [40, 0.08];
/** The noise of glades lies nearly all within this, each way. */
const GLADE_SPREAD = 0.86;
/** What each hash of a square decides. */
const Salt = { place: 0, chance: 1, looks: 2, tiers: 3, groves: 16 } as const;

const unit = (bits: number): number => ((bits & 0xffff) + 0.5) / 0x10000;

function within(range: Vec2 | null, value: number, fringe: number): number {
  if (!range) return 1;
  if (value < range[0] || value > range[1]) return 0;
  const width = Math.min((range[1] - range[0]) / 10, fringe);
  return width > 0 ? Math.min((range[1] - value) / width, 1) : 1;
}

export class Scatter {
  readonly plan: Plan;
  readonly #site: Site;
  readonly #seed: number;
  readonly #shares: Float64Array;
  readonly #plant: Seedling = { xSteps: 0, zSteps: 0, y: 0, scale: 0, turn: 0, form: 0, tiltX: 0, tiltZ: 0, rank: 0 };
  #clearings: Plan['clearings'] = [];

  constructor(plan: Plan, heights: Heights | null) {
    this.plan = plan;
    this.#site = new Site(plan.footing, heights);
    this.#seed = hash(plan.seed, plan.salt, 1) << 5;
    this.#shares = new Float64Array(plan.species.length);
  }

  /** Visits the plant of each square in a block. Its steps count from that square's corner, and it is reused. */
  forEachIn(columns: Vec2, rows: Vec2, visit: (plant: Seedling, column: number, row: number) => void): void {
    this.#narrow(columns, rows);
    for (let row = rows[0]; row <= rows[1]; row++)
      for (let column = columns[0]; column <= columns[1]; column++)
        if (this.#sow(column, row)) visit(this.#plant, column, row);
  }

  page({ tier, column, row, isTop }: PagePlace): PageData {
    const side = PAGE * 2 ** tier;
    const plant = this.#plant;
    const unsorted = new Float32Array(PAGE * PAGE * RECORD);
    const order: number[] = [];
    let [low, high] = [Infinity, -Infinity];
    this.#narrow([column * side, (column + 1) * side - 1], [row * side, (row + 1) * side - 1]);
    for (let index = 0; index < PAGE * PAGE; index++) {
      let across = column * PAGE + (index % PAGE);
      let down = row * PAGE + Math.floor(index / PAGE);
      const own = (across & 1) + 2 * (down & 1);
      if (!isTop && this.#promoted(Math.floor(across / 2), Math.floor(down / 2), tier) === own) continue;
      for (let below = tier - 1; below >= 0; below--) {
        const chosen = this.#promoted(across, down, below);
        across = 2 * across + (chosen & 1);
        down = 2 * down + (chosen >> 1);
      }
      if (!this.#sow(across, down)) continue;
      plant.xSteps += (across - column * side) * STEPS;
      plant.zSteps += (down - row * side) * STEPS;
      writeRecord(unsorted, index, plant);
      // The top tier is never thinned.
      order.push(turnOf(index, isTop ? 0 : plant.rank) * PAGE * PAGE + index);
      low = Math.min(low, plant.y);
      high = Math.max(high, plant.y);
    }
    const records = new Float32Array(order.length * RECORD);
    for (const [to, key] of Uint32Array.from(order).sort().entries())
      for (let i = 0; i < RECORD; i++) records[to * RECORD + i] = unsorted[(key % (PAGE * PAGE)) * RECORD + i];
    return { records, blocks: blocksOf(records), heights: [low, high] };
  }

  /** Which of a square's four, in the tier below it, stands for them. */
  #promoted(column: number, row: number, below: number): number {
    return hash(column, row, this.#seed + Salt.tiers + below) & 3;
  }

  #narrow(columns: Vec2, rows: Vec2): void {
    const { spacing, clearings } = this.plan;
    const meets = ([first, last]: Vec2, at: number, radius: number): boolean =>
      at + radius >= first * spacing && at - radius <= (last + 1) * spacing;
    this.#clearings = clearings.filter(({ at, radius }) => meets(columns, at[0], radius) && meets(rows, at[1], radius));
  }

  /** Whether a square has a plant, which it then describes. The tests that cost least come first. */
  #sow(column: number, row: number): boolean {
    const { spacing, extent, density, map, species } = this.plan;
    const plant = this.#plant;
    const place = hash(column, row, this.#seed + Salt.place);
    plant.xSteps = MARGIN + (((place & 255) * (STEPS - 2 * MARGIN + 1)) >> 8);
    plant.zSteps = MARGIN + ((((place >> 8) & 255) * (STEPS - 2 * MARGIN + 1)) >> 8);
    const x = (column + plant.xSteps / STEPS) * spacing;
    const z = (row + plant.zSteps / STEPS) * spacing;
    if (x < extent[0] || z < extent[1] || x > extent[2] || z > extent[3]) return false;
    const chances = hash(column, row, this.#seed + Salt.chance);
    const needed = unit(chances) / (density * this.#wooded(x, z));
    if (needed > 1) return false;
    for (const { at, radius } of this.#clearings)
      if ((x - at[0]) ** 2 + (z - at[1]) ** 2 < radius * radius) return false;

    const site = this.#site;
    const shares = this.#shares;
    site.moveTo(x, z);
    let most = 0;
    for (let i = 0; i < species.length; i++) {
      shares[i] = species[i].weight === 0 ? 0 : map ? site.read(map, species[i].channel) : 1;
      most = Math.max(most, shares[i]);
    }
    if (most < needed || !site.survey()) return false;
    const layer = 1 << site.layer(unit(place >>> 16));
    most = 0;
    for (let i = 0; i < species.length; i++) {
      const { heights, slopes, layers } = species[i];
      shares[i] *= layers & layer ? within(heights, site.y, TREE_LINE) * within(slopes, site.slope, SLOPE_LINE) : 0;
      most = Math.max(most, shares[i]);
    }
    if (most < needed) return false;
    this.#describe(this.#choose(x, z, unit(chances >>> 16)), hash(column, row, this.#seed + Salt.looks), place >>> 16);
    return true;
  }

  /** 0 in a glade and 1 well outside any. */
  #wooded(x: number, z: number): number {
    const { glades, patchSize } = this.plan;
    if (glades === 0 || glades === 1) return 1 - glades;
    const u = x / (2 * patchSize);
    const v = z / (2 * patchSize);
    const seed = Math.imul(this.plan.seed, 2) + 0x5eed;
    const noise = gradientNoise(u, v, seed) + 0.45 * gradientNoise(2.3 * v + 0.4, 2.3 * u + 0.7, seed + 1);
    // Within 0.01 of the share of all places where the noise is lower.
    const lower = eased(Math.min(Math.max(0.5 + noise / (2 * GLADE_SPREAD), 0), 1));
    const fringe = 0.3 * Math.min(glades, 1 - glades);
    return lower >= glades + fringe ? 1 : Math.max((lower - glades + fringe) / (2 * fringe), 0);
  }

  #choose(x: number, z: number, chance: number): SpeciesPlan {
    const { species, mixing, patchSize } = this.plan;
    if (species.length === 1) return species[0];
    const shares = this.#shares;
    let total = 0;
    for (let i = 0; i < species.length; i++) total += shares[i] * species[i].weight;
    // Noise that wraps round several times is about as even as chance is, so the weights hold in groves too.
    const grove =
      2.5 * gradientNoise(x / (5 * patchSize), z / (5 * patchSize), this.#seed + Salt.groves) + chance * mixing;
    let left = (grove - Math.floor(grove)) * total;
    let chosen = 0;
    for (let i = 0; i < species.length && left >= 0; i++) {
      if (shares[i] > 0) chosen = i;
      left -= shares[i] * species[i].weight;
    }
    return species[chosen];
  }

  #describe({ firstForm, forms, scale, lean, wonk, sink }: SpeciesPlan, looks: number, more: number): void {
    const { y, east, south } = this.#site;
    const plant = this.#plant;
    plant.scale = looks & 255;
    plant.turn = (looks >> 8) & 255;
    plant.rank = (looks >> 16) & (RANKS - 1);
    plant.form = firstForm + (more % forms);
    plant.y = Math.fround(y - sink * (scale[0] + ((scale[1] - scale[0]) * plant.scale) / 255));
    const x = (((looks >> 22) & 31) / 15.5 - 1) * wonk - east * lean;
    const z = ((looks >>> 27) / 15.5 - 1) * wonk - south * lean;
    const steps = UPRIGHT / Math.sqrt(x * x + 1 + z * z);
    plant.tiltX = Math.min(UPRIGHT + Math.round(x * steps), 2 * UPRIGHT - 1);
    plant.tiltZ = Math.min(UPRIGHT + Math.round(z * steps), 2 * UPRIGHT - 1);
  }
}
