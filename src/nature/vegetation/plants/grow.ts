import { MathUtils } from 'three';
import type { Color } from '../../../core/color.ts';
import { field } from '../../../core/fields.ts';
import type { Vec3 } from '../../../core/math.ts';
import { Random } from '../../../core/random.ts';
import type { Material } from '../../../scene/material.ts';
import { PLANT_KINDS, type PlantKind } from '../kinds.ts';
import type { PlantLevel, PlantShape } from '../shape.ts';
import { BROADLEAVES, BUSHES, PINE } from './crowned.ts';
import { FERN, FLOWERS, GRASSES } from './herbs.ts';
import { PALMS } from './palms.ts';
import type { Recipe } from './recipe.ts';
import { ROCKS } from './rocks.ts';
import { FIR, SPRUCE } from './whorled.ts';

export interface PlantOptions {
  /** Chooses the species: its habit, its leaves and its bark. */
  seed?: number;
  /** Chooses one individual of that species. All of a species share their materials. */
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

/** The materials of the species that were last grown, the latest last. Each takes up to 1.4 MB. */
const recent = new Map<string, Material[]>();
const MOST_RECENT = 32;

function materialsOf(recipe: Recipe, species: string, color: Vec3): Material[] {
  const key = `${species} ${color}`;
  const materials = recent.get(key) ?? recipe.materials(new Random(species), color);
  recent.delete(key);
  recent.set(key, materials);
  for (const oldest of [...recent.keys()].slice(0, -MOST_RECENT)) recent.delete(oldest);
  return materials;
}

/** The same arguments give the same plant. Its meshes and textures are made when `levels` is first read. */
export function growPlant(kind: PlantKind, options: PlantOptions = {}): PlantShape {
  const recipes = RECIPES[kinds.parse(kind, 'growPlant.kind')];
  const { seed, form, color } = settings.parse(options, 'growPlant');
  const recipe = recipes[MathUtils.euclideanModulo(seed, recipes.length)];
  const species = `${kind} ${seed}`;
  let levels: PlantLevel[] | undefined;
  return {
    trunk: { ...recipe.trunk },
    get levels() {
      levels ??= recipe.errors.map((error, level) => {
        const materials = materialsOf(recipe, species, color ?? recipe.color);
        const parts = recipe.grow(new Random(`${species} ${form}`), level).map((builder, part) => {
          const material = materials[part];
          return { geometry: builder.build(), material, leafy: material.values.doubleSided };
        });
        return { error, parts };
      });
      return levels;
    },
  };
}
