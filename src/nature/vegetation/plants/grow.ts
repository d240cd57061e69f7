import { MathUtils } from 'three';
import type { Color } from '../../../core/color.ts';
import { field } from '../../../core/fields.ts';
import type { Vec3 } from '../../../core/math.ts';
import { Random } from '../../../core/random.ts';
import { remember } from '../../../files/remember.ts';
import { Material } from '../../../scene/material.ts';
import { PLANT_KINDS, type PlantKind } from '../kinds.ts';
import type { PlantLevel, PlantShape } from '../shape.ts';
import { BROADLEAVES, BUSHES, PINE } from './crowned.ts';
import { FERN, FLOWERS, GRASSES } from './herbs.ts';
import { PALMS } from './palms.ts';
import { type Recipe, tintFor } from './recipe.ts';
import { ROCKS } from './rocks.ts';
import { FIR, SPRUCE } from './whorled.ts';

export interface PlantOptions {
  /** Chooses the species: its habit, its leaves and its bark. */
  seed?: number;
  /** Chooses one individual of that species. All of a species share their textures. */
  form?: number;
  /** Of its leaves, petals or stone. */
  color?: Color | null;
}

/** Seeds go round each list. */
const RECIPES: Readonly<Record<PlantKind, readonly Recipe[]>> = {
  broadleaf: BROADLEAVES,
  conifer: [SPRUCE, PINE, FIR],
  palm: PALMS,
  bush: BUSHES,
  fern: [FERN],
  grass: GRASSES,
  flowers: FLOWERS,
  rock: ROCKS,
};

const kinds = field.choice(...PLANT_KINDS);
const settings = field.record({
  seed: field.number({ integer: true }),
  form: field.number({ integer: true }),
  color: field.optional(field.color()),
});

/** Painted once each, and kept. Those of all recipes take about 9 MB. */
const painted = new Map<Recipe, Material[]>();

function materialsOf(recipe: Recipe, color: Vec3 | null): Material[] {
  const own = remember(painted, recipe, () => recipe.materials(new Random(`${recipe.color}`)));
  return color ? own.with(-1, new Material({ ...own[own.length - 1].values, color: tintFor(color) })) : own;
}

/** The same arguments give the same plant. Its meshes and textures are made when `levels` is first read. */
export function growPlant(kind: PlantKind, options: PlantOptions = {}): PlantShape {
  const recipes = RECIPES[kinds.parse(kind, 'growPlant.kind')];
  const { seed, form, color } = settings.parse(options, 'growPlant');
  const recipe = recipes[MathUtils.euclideanModulo(seed, recipes.length)];
  const growLevels = (): PlantLevel[] => {
    const materials = materialsOf(recipe, color);
    return recipe.errors.map((error, level) => ({
      error,
      parts: recipe.grow(new Random(`${kind} ${seed} ${form}`), level).map((builder, part) => ({
        geometry: builder.build(),
        material: materials[part],
        leafy: materials[part].values.doubleSided,
      })),
    }));
  };
  let levels: PlantLevel[] | undefined;
  return {
    trunk: { ...recipe.trunk },
    get levels() {
      levels ??= growLevels();
      return levels;
    },
  };
}
