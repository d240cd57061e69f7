import type { Vec2 } from '../../core/math.ts';
import type { SOILS } from '../fields.ts';

export const PLANT_KINDS = ['broadleaf', 'conifer', 'palm', 'bush', 'fern', 'grass', 'flowers', 'rock'] as const;
export type PlantKind = (typeof PLANT_KINDS)[number];

/** What a species is like unless it says otherwise. Lengths are in metres. */
export interface Habit {
  readonly spacing: number;
  readonly viewDistance: number;
  /** In spacings: how far off all its plants are drawn. Beyond that they are thinned. */
  readonly dense: number;
  readonly scale: Vec2;
  readonly slopes: Vec2;
  readonly soils: readonly (typeof SOILS)[number][];
  /** In radians, about how far its top leans in a wind of 10 m/s. */
  readonly sway: number;
  /** From 0, upright, to 1, square to the ground. */
  readonly lean: number;
  /** In radians, the most that it leans by chance. */
  readonly wonk: number;
  readonly solid: boolean;
  readonly castShadow: boolean;
}

const TREE: Habit = {
  spacing: 8,
  viewDistance: 6000,
  dense: 128,
  scale: [0.7, 1.25],
  slopes: [0, 0.66],
  soils: ['grass', 'dirt'],
  sway: 0.04,
  lean: 0,
  wonk: 0.04,
  solid: true,
  castShadow: true,
};
const HERB: Habit = {
  ...TREE,
  dense: 56,
  soils: ['grass'],
  sway: 0.45,
  lean: 0.7,
  wonk: 0.1,
  solid: false,
  castShadow: false,
};

export const HABITS: Readonly<Record<PlantKind, Habit>> = {
  broadleaf: TREE,
  conifer: { ...TREE, spacing: 6, scale: [0.6, 1.25], slopes: [0, 0.72], sway: 0.025, wonk: 0.03 },
  palm: { ...TREE, soils: ['grass', 'dirt', 'sand'], sway: 0.08, wonk: 0.12 },
  bush: { ...TREE, spacing: 5, viewDistance: 800, dense: 64, scale: [0.5, 1.4], sway: 0.07, lean: 0.3, solid: false },
  fern: { ...HERB, spacing: 1.6, viewDistance: 150, dense: 40, soils: ['grass', 'dirt'], sway: 0.15, castShadow: true },
  grass: { ...HERB, spacing: 0.3, viewDistance: 130 },
  flowers: { ...HERB, spacing: 1, viewDistance: 110, sway: 0.3, lean: 0.3 },
  rock: {
    ...TREE,
    spacing: 14,
    viewDistance: 900,
    dense: 64,
    scale: [0.25, 1.6],
    slopes: [0, 0.8],
    soils: ['grass', 'dirt', 'sand', 'rock'],
    sway: 0,
    lean: 1,
    wonk: 0.25,
  },
};
