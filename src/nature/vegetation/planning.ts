// From a `Vegetation` and its terrain to a plan.
import type { Matrix4 } from 'three';
import type { Vec2 } from '../../core/math.ts';
import type { Texture } from '../../scene/texture.ts';
import type { TerrainLand } from '../terrain/land.ts';
import { type Species, speciesOf, type VegetationValues } from './components.ts';
import { HABITS, PLANT_KINDS } from './kinds.ts';
import { decoded } from './maps.ts';
import type { Footing, Plan, PlanMap, SpeciesPlan } from './plan.ts';

const WOOD = [speciesOf({ kind: 'broadleaf' }), speciesOf({ kind: 'conifer' })];
const CHANNELS = 'rgba';
/** A generated species has this many shapes, and fewer where that would make more than the most. */
const [FORMS, MOST_FORMS] = [3, 16];
/** In spacings, unless it is given. */
const PATCH = 24;
/** A density map with neither a size nor a terrain has a pixel for each metre. */
const spanOfPixels = ({ width, height }: Pick<PlanMap, 'width' | 'height'>): Vec2 => [width, height];

export const speciesIn = ({ species }: VegetationValues): readonly Species[] => (species.length > 0 ? species : WOOD);

export interface Grounding {
  readonly land: TerrainLand;
  /** From the plot's space to the terrain's. It keeps Y upright. */
  readonly toGround: Matrix4;
}

function sizeOf({ heights: { relief } }: TerrainLand): Vec2 {
  return [relief.cells[0] * relief.spacing[0], relief.cells[1] * relief.spacing[1]];
}

function mapOf(texture: Texture | null, size: Vec2 | null, land: TerrainLand | undefined): PlanMap | null {
  const image = texture && decoded(texture);
  if (!image || !('pixels' in image)) return null;
  const isEndless = !size && (land?.heights.relief.endless ?? true);
  return {
    ...image.pixels,
    span: size ?? (land ? sizeOf(land) : spanOfPixels(image.pixels)),
    onGround: !size && Boolean(land),
    wraps: isEndless ? [texture.values.wrapU, texture.values.wrapV] : ['clamp', 'clamp'],
  };
}

function footingOf({ land, toGround: { elements: m } }: Grounding): Footing {
  return {
    toGround: [m[0], m[8], m[12], m[2], m[10], m[14]],
    lift: [1 / m[5], -m[13] / m[5]],
    layers: land.layers.map(({ heights, slopes, channel }) => ({
      heights,
      slopes,
      channel: CHANNELS.indexOf(channel),
    })),
    coverage: mapOf(land.values.coverageMap, null, land),
  };
}

/** A terrain that has none of the soils of its kind, as an aerial photograph has not, suits it everywhere. */
function layersFor({ soils, kind }: Species, land: TerrainLand | undefined): number {
  const wanted = soils ?? HABITS[kind].soils;
  const bits = land?.layers.reduce((all, layer, index) => all | (Number(wanted.includes(layer.kind)) << index), 0);
  return bits === undefined || (bits === 0 && !soils) ? -1 : bits;
}

function extentOf({ size }: VegetationValues, ground: Grounding | null): Plan['extent'] {
  const [x, z] = size?.map((side) => side / 2) ?? [Infinity, Infinity];
  if (!ground || ground.land.heights.relief.endless) return [-x, -z, x, z];
  const m = ground.toGround.clone().invert().elements;
  const [width, depth] = sizeOf(ground.land);
  const [across, down] = [0, 2].map((row) => (Math.abs(m[row]) * width + Math.abs(m[8 + row]) * depth) / 2);
  return [
    Math.max(-x, m[12] - across),
    Math.max(-z, m[14] - down),
    Math.min(x, m[12] + across),
    Math.min(z, m[14] + down),
  ];
}

/** Its images must be decoded. */
export function planOf(values: VegetationValues, ground: Grounding | null): Plan {
  const all = speciesIn(values);
  const spacing = values.spacing ?? Math.max(...all.map(({ kind }) => HABITS[kind].spacing));
  const each = Math.min(Math.floor(MOST_FORMS / all.length), FORMS);
  let count = 0;
  const species = all.map((one): SpeciesPlan => {
    const habit = HABITS[one.kind];
    const forms = one.model ? 1 : each;
    count += forms;
    return {
      weight: one.weight,
      heights: one.heights ?? values.heights,
      slopes: one.slopes ?? values.slopes ?? habit.slopes,
      channel: CHANNELS.indexOf(one.channel ?? values.channel),
      layers: layersFor(one, ground?.land),
      firstForm: count - forms,
      forms,
      scale: one.scale ?? habit.scale,
      lean: one.lean ?? habit.lean,
      wonk: habit.wonk,
      sink: one.sink,
    };
  });
  const { seed, density, glades, mixing, clearings } = values;
  return {
    ...{ seed, spacing, density, glades, mixing, clearings, species },
    salt: PLANT_KINDS.indexOf(all[0].kind),
    extent: extentOf(values, ground),
    map: mapOf(values.densityMap, values.size, ground?.land),
    patchSize: values.patchSize ?? PATCH * spacing,
    footing: ground && footingOf(ground),
  };
}
