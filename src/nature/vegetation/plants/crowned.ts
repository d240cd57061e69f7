// Plants whose leaves stand in boughs on a branching frame: broadleaf trees, pines and bushes.

import { MathUtils, Vector3 } from 'three';
import type { Vec3 } from '../../../core/math.ts';
import type { Random } from '../../../core/random.ts';
import { Builder, bezier, type Curve, GOLDEN_ANGLE, heading, hue, steps, TURN, tangentOf, UP } from './builder.ts';
import { paintBrushes, paintSpray, SPRAY } from './foliage.ts';
import type { Painting } from './painting.ts';
import { leafMaterial, type Recipe, tintFor } from './recipe.ts';
import { type Surface, surfaceMaterial } from './surfaces.ts';
import { addTrunk } from './trunk.ts';

const { lerp, smoothstep } = MathUtils;

/** Lengths are in metres. */
interface Habit {
  readonly height: number;
  readonly width: number;
  /** Where its crown starts. */
  readonly base: number;
  /** How much narrower the crown is towards its top. */
  readonly point: number;
  /** Of its trunk. With 0 its stems spring from the ground. */
  readonly radius: number;
  readonly boughs: number;
  readonly boughRadius: number;
  /** Cards in a bough, and the length of one. */
  readonly sprays: number;
  readonly spray: number;
  /** How far sprays hang, from 0 to about 1. */
  readonly weep: number;
  readonly color: Vec3;
  readonly leaves: (random: Random) => Painting;
  readonly bark: Surface;
  readonly barkColor: Vec3;
}

interface Bough {
  readonly centre: Vector3;
  readonly radius: number;
}

interface Limb {
  readonly curve: Curve;
  readonly parent: Limb | null;
  /** How many boughs it bears. */
  load: number;
}

/** Of a spray from afar: two triangles. */
const ROUGH_SPRAY = [
  [0.12, 0.85],
  [0.93, 0.8],
] as const;

const anyWay = (random: Random): Vector3 => heading(random.range(0, TURN), Math.asin(random.range(-1, 1)));

/** Spread over a lumpy egg, with some inside it. */
function boughsOf({ height, width, base, point, boughs, boughRadius, spray }: Habit, random: Random): Bough[] {
  const lumps = Array.from({ length: 7 }, () => ({ way: anyWay(random), by: random.range(-0.3, 0.25) }));
  const inset = 0.5 * boughRadius + 0.3 * spray;
  const half = (height - base) / 2;
  const start = random.range(0, TURN);
  return Array.from({ length: boughs }, (_, i) => {
    const up = lerp(-0.85, 1, (i + 0.5) / boughs);
    const way = heading(start + i * GOLDEN_ANGLE + random.range(-0.45, 0.45), Math.asin(up));
    const swell = lumps.reduce((sum, lump) => sum + lump.by * Math.max(way.dot(lump.way), 0) ** 4, 1);
    const reach = Math.min(swell, 1.15) * (i % 5 === 2 ? random.range(0.35, 0.6) : random.range(0.82, 1.08));
    const out = (width / 2 - inset) * reach * (1 - point * up);
    const centre = new Vector3(way.x * out, base + half + up * (half - inset) * Math.min(reach, 1.03), way.z * out);
    return { centre, radius: boughRadius * random.range(0.7, 1.25) };
  });
}

/** Each bough is joined to the wood that is there already, where the way to it is short and rises. */
function limbsTo(boughs: readonly Bough[], stem: Curve, lowest: number, random: Random): Limb[] {
  const forks = steps(12).map((t) => {
    const along = lerp(lowest, 1, t);
    return { point: stem(along), way: UP.clone(), limb: null as Limb | null };
  });
  const outermost = [...boughs].sort((a, b) => b.centre.clone().setY(0).length() - a.centre.clone().setY(0).length());
  return outermost.map(({ centre }) => {
    const cost = ({ point, way }: (typeof forks)[number]): number => {
      const reach = centre.clone().sub(point);
      return reach.length() * (2.6 - (1.6 * reach.dot(way)) / reach.length());
    };
    const fork = forks.reduce((best, other) => (cost(other) < cost(best) ? other : best));
    const length = fork.point.distanceTo(centre);
    const by = fork.point
      .clone()
      .lerp(centre, 0.4)
      .addScaledVector(fork.way, 0.16 * length);
    const plain = bezier(fork.point, by, centre);
    const kink = anyWay(random).multiplyScalar(0.05 * length);
    const curve: Curve = (t) => plain(t).addScaledVector(kink, Math.sin(t * TURN));
    const limb = { curve, parent: fork.limb, load: 0 };
    for (let bearer: Limb | null = limb; bearer; bearer = bearer.parent) bearer.load++;
    for (const along of [0.25, 0.5, 0.75]) forks.push({ point: curve(along), way: tangentOf(curve, along), limb });
    return limb;
  });
}

function woodOf(habit: Habit, boughs: readonly Bough[], random: Random, level: number): Builder {
  const { height, base, radius } = habit;
  const bark = new Builder();
  const tall = radius > 0 ? 0.86 * height : 0.1;
  const [lean, wander] = [0, 1].map(() => heading(random.range(0, TURN)).multiplyScalar(0.025 * tall));
  const stem: Curve = (t) =>
    new Vector3(0, radius > 0 ? t * tall : -tall * (1 - t), 0)
      .addScaledVector(lean, t * t)
      .addScaledVector(wander, t * Math.sin(t * 8));
  const fork = radius > 0 ? (0.9 * base) / tall : 0;
  const light = (y: number): Vec3 => hue(0, lerp(1, 0.6, smoothstep(y, 0.7 * base, base + 0.2 * height)));
  const taper = (t: number): number => (1.02 - 0.25 * t) * lerp(1, 0.06, smoothstep(t, 0.7 * fork, 1.05));
  if (radius > 0) addTrunk(bark, { curve: stem, height: tall, radius, taper, shade: (t) => light(t * tall) }, level);
  const twig = radius > 0 ? 0.13 * radius : 0.009;
  for (const { curve, load } of limbsTo(boughs, stem, fork, random)) {
    if (level > 0 && load < 2) continue;
    const stoutness = level === 0 && radius > 0 ? Math.min(load, 3) : 1;
    bark.tube({
      curve,
      rings: steps(1 + stoutness),
      sides: 2 + stoutness,
      radius: (t) => twig * lerp(Math.min(load ** 0.65, 4) * 1.15, 0.4, t),
      shade: (point) => light(point.y),
      tiling: [1, 1.3],
    });
  }
  return bark;
}

function leavesOf(habit: Habit, boughs: readonly Bough[], random: Random, level: number): Builder {
  const { height, width, base, sprays, spray, weep } = habit;
  const leaves = new Builder();
  const middle = new Vector3(0, lerp(base, height, 0.42), 0);
  const radii = new Vector3(width / 2, (height - base) / 2, width / 2);
  const inCrown = (point: Vector3): Vector3 => point.clone().sub(middle).divide(radii);
  let count = 0;
  for (const { centre, radius } of boughs) {
    const outwards = inCrown(centre).normalize();
    const [warmth, light] = [random.range(-0.1, 0.16), random.range(0.88, 1.12)];
    for (let i = 0; i < sprays; i++) {
      const way = anyWay(random).addScaledVector(outwards, 0.55).normalize();
      const size = spray * random.range(0.75, 1.2) * (level > 0 ? 1.33 : 1);
      const at = way.clone().multiplyScalar(radius * random.range(0.35, 0.9) - (level > 0 ? 0.12 * size : 0));
      at.setY(at.y * (0.62 + 0.5 * weep)).add(centre);
      const along = way.clone().addScaledVector(anyWay(random), 0.6);
      along.setY(0.6 * along.y - weep).normalize();
      // Leaves turn to the light, which comes from above and from outside.
      const facing = anyWay(random).addScaledVector(UP, 0.45).addScaledVector(outwards, 0.6);
      const side = along.clone().cross(facing).normalize();
      const tone = hue(warmth + random.range(-0.06, 0.06), light * random.range(0.88, 1.12));
      if (level > 0 && count++ % 2 === 1) continue;
      const from = at.clone().addScaledVector(along, -0.5 * size);
      const to = at.clone().addScaledVector(along, 0.5 * size);
      leaves.card({
        curve: bezier(from, at.clone().addScaledVector(UP, 0.16 * size), to),
        outline: level > 0 ? ROUGH_SPRAY : SPRAY,
        side: () => side,
        width: size,
        columns: [-1, 1],
        normal: (point, face) =>
          inCrown(point)
            .setLength(0.7)
            .addScaledVector(point.clone().sub(centre), 0.55 / radius)
            .addScaledVector(face, 0.35 * Math.sign(face.dot(outwards) + face.y))
            .addScaledVector(UP, 0.45),
        shade(point) {
          const place = inCrown(point);
          const open = lerp(0.5, 1, smoothstep(place.length() + 0.25 * place.y, 0.3, 0.95));
          const above = lerp(0.75, 1.05, smoothstep((point.y - centre.y) / radius, -0.7, 0.4));
          return [tone[0] * open * above, tone[1] * open * above, tone[2] * open * above];
        },
      });
    }
  }
  return leaves;
}

function recipeOf(habit: Habit): Recipe {
  return {
    color: habit.color,
    trunk: { radius: habit.radius, height: habit.radius > 0 ? habit.height / 2 : 0 },
    errors: [0, habit.height / 170],
    materials: (random) => [
      surfaceMaterial(habit.bark, tintFor(habit.barkColor)),
      leafMaterial(habit.leaves(random), habit.color),
    ],
    grow(random, level) {
      const boughs = boughsOf(habit, random);
      return [woodOf(habit, boughs, random, level), leavesOf(habit, boughs, random, level)];
    },
  };
}

const OAK: Habit = {
  height: 14.5,
  width: 11.5,
  base: 2.8,
  point: 0.08,
  radius: 0.38,
  boughs: 44,
  boughRadius: 1.35,
  sprays: 11,
  spray: 1.8,
  weep: 0.1,
  color: [0.072, 0.115, 0.04],
  leaves: (random) => paintSpray(random, 'lobed', 0.072),
  bark: 'furrowed',
  barkColor: [0.15, 0.12, 0.09],
};

const BEECH: Habit = {
  ...OAK,
  height: 16,
  width: 10,
  base: 2.6,
  point: 0.25,
  radius: 0.3,
  weep: 0.3,
  color: [0.085, 0.135, 0.042],
  leaves: (random) => paintSpray(random, 'oval', 0.064),
  bark: 'smooth',
  barkColor: [0.19, 0.18, 0.155],
};

const BIRCH: Habit = {
  ...OAK,
  height: 15,
  width: 7,
  base: 3.5,
  point: 0.3,
  radius: 0.17,
  boughs: 40,
  boughRadius: 0.95,
  sprays: 12,
  spray: 1.3,
  weep: 1,
  color: [0.11, 0.155, 0.055],
  leaves: (random) => paintSpray(random, 'oval', 0.056),
  bark: 'papery',
  barkColor: [0.45, 0.43, 0.39],
};

const SHRUB: Habit = {
  ...OAK,
  height: 1.8,
  width: 2.4,
  base: -0.3,
  point: 0.15,
  radius: 0,
  boughs: 15,
  boughRadius: 0.36,
  sprays: 8,
  spray: 0.7,
  weep: -0.2,
  color: [0.075, 0.125, 0.043],
  leaves: (random) => paintSpray(random, 'oval', 0.085),
};

export const BROADLEAVES = [OAK, BEECH, BIRCH].map(recipeOf);

export const PINE = recipeOf({
  height: 19,
  width: 8.6,
  base: 7.5,
  point: 0.3,
  radius: 0.27,
  boughs: 34,
  boughRadius: 1.15,
  sprays: 15,
  spray: 1.6,
  weep: -0.3,
  color: [0.062, 0.098, 0.042],
  leaves: paintBrushes,
  bark: 'scaly',
  barkColor: [0.19, 0.12, 0.08],
});

const JUNIPER: Habit = {
  ...SHRUB,
  height: 1.5,
  width: 2.6,
  weep: -0.5,
  color: [0.062, 0.1, 0.045],
  leaves: paintBrushes,
};
const WILLOW: Habit = {
  ...SHRUB,
  height: 2,
  color: [0.11, 0.15, 0.05],
  leaves: (random) => paintSpray(random, 'oval', 0.06),
};

export const BUSHES = [SHRUB, JUNIPER, WILLOW].map(recipeOf);
