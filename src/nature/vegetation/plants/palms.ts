import { MathUtils, Vector3 } from 'three';
import type { Vec3 } from '../../../core/math.ts';
import type { Random } from '../../../core/random.ts';
import { arch, Builder, type Curve, GOLDEN_ANGLE, heading, hue, steps, TURN, tangentOf, UP } from './builder.ts';
import { PALM_FROND, paintPalmFrond } from './foliage.ts';
import { leafMaterial, type Recipe, tintFor } from './recipe.ts';
import { surfaceMaterial } from './surfaces.ts';

const { lerp, smoothstep } = MathUtils;

/** Lengths are in metres. */
interface Habit {
  /** Of its trunk, and the most that its top stands off its foot. */
  readonly height: number;
  readonly radius: number;
  readonly lean: number;
  readonly fronds: number;
  readonly frond: number;
  /** In half widths, how far the tips of the leaflets hang on an old frond. */
  readonly limp: number;
  readonly nuts: number;
  readonly color: Vec3;
  readonly barkColor: Vec3;
}

/** These multiply the colours of the leaves and the bark. */
const DEAD: Vec3 = [2.1, 0.85, 1.7];
const NUT: Vec3 = [0.7, 0.8, 0.16];
const FIBRE: Vec3 = [0.5, 0.38, 0.2];
const ROUGH_FROND = PALM_FROND.filter((_, i) => i < 3 || i % 2 === 0);

function addFronds(leaves: Builder, top: Vector3, habit: Habit, random: Random, level: number): void {
  const { fronds, frond, limp } = habit;
  for (let i = 0; i < fronds; i++) {
    const age = i / (fronds - 1);
    const isDead = i >= fronds - 2;
    const azimuth = i * GOLDEN_ANGLE + random.range(-0.25, 0.25);
    const rise = isDead ? random.range(-1.15, -0.85) : lerp(1.45, -0.45, age) + random.range(-0.12, 0.12);
    const droop = isDead ? 0.5 : lerp(0.75, 1.3, Math.sin(age * 2.6)) * random.range(0.8, 1.2);
    const length = frond * random.range(0.85, 1.08) * (isDead ? 0.75 : lerp(0.72, 1, smoothstep(age, 0, 0.25)));
    const plain = arch(top.clone().addScaledVector(UP, -0.5 * age), azimuth, length, rise, droop);
    const flat = heading(azimuth).cross(UP);
    const [twist, light] = [random.range(-1.1, 1.1), random.range(0.88, 1.12)];
    const hang = isDead ? 1.3 : limp * lerp(0.35, 1, age);
    leaves.card({
      curve: plain,
      outline: level > 0 ? ROUGH_FROND : PALM_FROND,
      side: (t) => flat.clone().applyAxisAngle(tangentOf(plain, t), twist * t * t),
      width: length * (isDead ? 0.17 : 0.31),
      columns: level > 0 ? [-1, 0, 1] : [-1, -0.5, 0, 0.5, 1],
      fold: (out) => 0.35 * out - hang * out * out,
      normal: (point, face) =>
        point.clone().sub(top).clampLength(0, 0.6).addScaledVector(face, 0.5).addScaledVector(UP, 0.65),
      shade: (_, t) => (isDead ? DEAD : hue(0.55 * age ** 4 + 0.15 * t * t, light * lerp(0.75, 1.05, t))),
    });
  }
}

function grow(habit: Habit, random: Random, level: number): Builder[] {
  const [bark, leaves] = [new Builder(), new Builder()];
  const height = habit.height * random.range(0.92, 1.08);
  const lean = heading(random.range(0, TURN)).multiplyScalar(habit.lean * random.range(0.35, 1));
  // It leans low down and rights itself, and passes through what collides at chest height.
  const off = (t: number): number => Math.sin(1.75 * t) * (0.45 + 0.55 * t);
  const curve: Curve = (t) => new Vector3(0, t * height, 0).addScaledVector(lean, off(t) - off(0.1));
  const top = curve(1);
  bark.tube({
    curve,
    rings:
      level > 0
        ? [-0.06, 0.08, 0.35, 0.65, 0.9, 1]
        : [-0.06, 0, 0.03, 0.07, ...steps(8).map((t) => 0.13 + 0.77 * t), 0.94, 0.98, 1.02],
    sides: level > 0 ? 5 : 10,
    radius: (t) =>
      habit.radius *
      (t > 1 ? 0.3 : 1 - 0.3 * t + 0.8 * Math.exp(-Math.max(t, 0) * 24) + 0.6 * smoothstep(t, 0.9, 0.96)),
    shade: (_, t) => (t > 0.92 ? FIBRE : hue(0, lerp(0.7, 1, smoothstep(t, 0, 0.2)))),
    tiling: [1, 1.1],
  });
  addFronds(leaves, top, habit, random, level);
  for (let i = 0; level === 0 && i < habit.nuts; i++) {
    const centre = heading(i * GOLDEN_ANGLE)
      .multiplyScalar(random.range(0.27, 0.38))
      .add(top);
    centre.y -= random.range(0.55, 0.95);
    bark.tube({
      curve: (t) => centre.clone().addScaledVector(UP, -0.16 * Math.cos(Math.PI * lerp(0.02, 0.98, t))),
      rings: steps(4),
      sides: 6,
      radius: (t) => 0.13 * Math.sin(Math.PI * lerp(0.02, 0.98, t)),
      shade: () => NUT,
      tiling: [0.1, 9],
    });
  }
  return [bark, leaves];
}

function recipeOf(habit: Habit): Recipe {
  return {
    color: habit.color,
    trunk: { radius: habit.radius, height: 3 },
    errors: [0, (habit.height + habit.frond / 2) / 170],
    materials: (random) => [
      surfaceMaterial('ringed', tintFor(habit.barkColor)),
      leafMaterial(paintPalmFrond(random), habit.color, 0.5),
    ],
    grow: (random, level) => grow(habit, random, level),
  };
}

const COCONUT: Habit = {
  height: 9.3,
  radius: 0.17,
  lean: 2.4,
  fronds: 28,
  frond: 4.7,
  limp: 1.15,
  nuts: 8,
  color: [0.085, 0.13, 0.04],
  barkColor: [0.29, 0.245, 0.19],
};

const DATE: Habit = {
  height: 8.8,
  radius: 0.28,
  lean: 0.5,
  fronds: 42,
  frond: 3.8,
  limp: 0.1,
  nuts: 0,
  color: [0.075, 0.11, 0.052],
  barkColor: [0.2, 0.15, 0.1],
};

export const PALMS = [COCONUT, DATE].map(recipeOf);
