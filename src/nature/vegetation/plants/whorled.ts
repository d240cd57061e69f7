// Spruces and firs: one straight stem, with whorls of branches.

import { MathUtils, Vector3 } from 'three';
import type { Vec3 } from '../../../core/math.ts';
import type { Random } from '../../../core/random.ts';
import { arch, Builder, type Card, GOLDEN_ANGLE, heading, hue, steps, UP } from './builder.ts';
import { BOUGH, paintBough } from './foliage.ts';
import { leafMaterial, type Recipe, tintFor } from './recipe.ts';
import { surfaceMaterial } from './surfaces.ts';
import { addTrunk } from './trunk.ts';

const { lerp, smoothstep } = MathUtils;

interface Habit {
  /** In metres. */
  readonly height: number;
  readonly reach: number;
  readonly radius: number;
  /** In radians, how far the lowest branches hang. */
  readonly hang: number;
  readonly color: Vec3;
}

const BRANCHES = 180;
/** Of a branch from afar. */
const DIAMOND = [
  [0, 0],
  [0.5, 1.45],
  [1, 0],
] as const;

function grow({ height, reach, radius, hang }: Habit, random: Random, level: number): Builder[] {
  const [bark, leaves] = [new Builder(), new Builder()];
  const base = random.range(1.9, 3.4);
  const [lopsided, phase] = [random.range(0, 7), random.range(0, 7)];
  const shade = (t: number): Vec3 => hue(0, lerp(1, 0.5, smoothstep(t * height, 1, base + 2)));
  const curve = (t: number): Vector3 => new Vector3(0, t * (height - 0.5), 0);
  addTrunk(bark, { curve, height, radius, taper: (t) => 1.05 * (1 - t) ** 1.2 + 0.02, shade }, level);

  for (let i = 0; i < BRANCHES; i++) {
    const up = 1 - (1 - (Math.floor(i / 6) * 6 + random.range(0, 4)) / (BRANCHES + 2)) ** 1.18;
    const azimuth = phase + i * GOLDEN_ANGLE + random.range(-0.3, 0.3);
    const uneven = random.range(0.68, 1.14) * (1 + 0.12 * Math.sin(azimuth + lopsided + 9 * up));
    const length = (0.3 + reach * (1 - up) ** 0.9 * lerp(0.75, 1, smoothstep(up, 0, 0.14))) * uneven;
    const rise = lerp(-hang, 0.45, up ** 2) + random.range(-0.13, 0.13);
    const out = heading(azimuth);
    const spine = arch(new Vector3(0, lerp(base, height - 0.9, up), 0), azimuth, length, rise, -0.55);
    const flat = out.clone().cross(UP).applyAxisAngle(out, random.range(-0.35, 0.35));
    const [warmth, light] = [random.range(-0.08, 0.1), random.range(0.85, 1.15)];
    const card: Card = {
      curve: spine,
      outline: level > 0 ? DIAMOND : BOUGH,
      side: () => flat,
      width: Math.min(0.5 * length + 0.45, 1.1 * length),
      columns: [-1, 0, 1],
      fold: (from) => -0.75 * from,
      normal: (point) => point.clone().setY(0).addScaledVector(out, 0.2).normalize().addScaledVector(UP, 0.75),
      shade: (_, t) => hue(warmth + 0.18 * t * t, light * lerp(lerp(0.5, 0.85, up), 1.12, t) * lerp(0.85, 1, up)),
    };
    leaves.card(card);
    // An upright card, so that the branch is not lost from the side.
    if (level === 0)
      leaves.card({ ...card, side: () => UP, width: 0.28 * length + 0.25, columns: [-1, 0.3], fold: undefined });
  }

  for (const azimuth of [phase, phase + Math.PI / 2]) {
    leaves.card({
      curve: (t) => new Vector3(0, height - 1.8 * (1 - t), 0),
      outline: DIAMOND,
      side: () => heading(azimuth),
      width: 0.6,
      columns: [-1, 1],
      normal: (point) => point.clone().setY(0.3),
      shade: () => hue(0.1),
    });
  }

  for (let i = 0; level === 0 && i < 9; i++) {
    const from = new Vector3(0, random.range(1.4, base + 0.5), 0);
    bark.tube({
      curve: arch(from, i * GOLDEN_ANGLE, random.range(0.6, 1.5), random.range(-0.3, 0.1), 0.4),
      rings: steps(2),
      sides: 3,
      radius: (t) => lerp(0.025, 0.005, t),
      shade: () => hue(0, 0.7),
      tiling: [1, 1.3],
    });
  }
  return [bark, leaves];
}

function recipeOf(habit: Habit): Recipe {
  return {
    color: habit.color,
    trunk: { radius: habit.radius, height: habit.height / 2 },
    errors: [0, habit.height / 170],
    materials: (random) => [
      surfaceMaterial('scaly', tintFor([0.15, 0.11, 0.085])),
      leafMaterial(paintBough(random), habit.color, 0.8),
    ],
    grow: (random, level) => grow(habit, random, level),
  };
}

export const SPRUCE = recipeOf({ height: 19.5, reach: 4.2, radius: 0.27, hang: 0.7, color: [0.058, 0.092, 0.04] });
export const FIR = recipeOf({ height: 18.5, reach: 3.3, radius: 0.24, hang: 0.5, color: [0.05, 0.086, 0.042] });
