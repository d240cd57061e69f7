// Grass, ferns and flowers.

import { MathUtils, Vector3 } from 'three';
import type { Vec3 } from '../../../core/math.ts';
import type { Random } from '../../../core/random.ts';
import { Material } from '../../../scene/material.ts';
import { arch, Builder, type Curve, GOLDEN_ANGLE, heading, hue, TURN, UP } from './builder.ts';
import { FERN_FROND, paintBloom, paintFernFrond, paintSpire, paintTuft, SQUARE, TUFT } from './foliage.ts';
import type { Painting } from './painting.ts';
import { leafMaterial, NO_TRUNK, type Recipe } from './recipe.ts';

const { lerp } = MathUtils;
const HERB = { trunk: NO_TRUNK, errors: [0] };
const ROOTED = -0.03;
const STEM = [
  [0, 1],
  [0.55, 0.8],
  [1, 0],
] as const;

/** Nearly that of the ground, so that a meadow is lit as the land under it is. */
const skyward = (point: Vector3): Vector3 => new Vector3(point.x, 1, point.z);

/** It has about the colour of a terrain's grass, so that the edge of a meadow does not show. */
const grass = (color: Vec3): Recipe => ({
  ...HERB,
  color,
  materials: (random) => [leafMaterial(paintTuft(random), color, 1)],
  grow(random) {
    const blades = new Builder();
    const start = random.range(0, TURN);
    for (let i = 0; i < 3; i++) {
      const azimuth = start + (i * TURN) / 3 + random.range(-0.5, 0.5);
      const from = heading(azimuth + 1.2)
        .multiplyScalar(random.range(0.02, 0.12))
        .setY(ROOTED);
      const side = heading(azimuth + Math.PI / 2).multiplyScalar(random.pick([-1, 1]));
      const [warmth, light] = [random.range(-0.08, 0.12), random.range(0.86, 1.14)];
      blades.card({
        curve: arch(from, azimuth, random.range(0.4, 0.56), random.range(1.35, 1.6), random.range(0.4, 0.9)),
        outline: TUFT,
        side: () => side,
        width: 0.46,
        columns: [-1, 1],
        normal: skyward,
        shade: (_, t) => hue(warmth + 0.1 * t, light * lerp(0.35, 1.4, t ** 0.9)),
      });
    }
    return [blades];
  },
});

export const GRASSES = [grass([0.073, 0.115, 0.055]), grass([0.105, 0.132, 0.064])];

const FERN_GREEN: Vec3 = [0.075, 0.135, 0.042];

export const FERN: Recipe = {
  ...HERB,
  color: FERN_GREEN,
  materials: (random) => [leafMaterial(paintFernFrond(random), FERN_GREEN)],
  grow(random) {
    const fronds = new Builder();
    for (let i = 0; i < 15; i++) {
      const age = i / 14;
      const azimuth = i * GOLDEN_ANGLE + random.range(-0.3, 0.3);
      const length = random.range(0.85, 1.15);
      const out = heading(azimuth);
      const side = out.clone().cross(UP).applyAxisAngle(out, random.range(-0.3, 0.3));
      const from = out.clone().multiplyScalar(0.04).setY(ROOTED);
      const light = random.range(0.85, 1.15);
      fronds.card({
        curve: arch(from, azimuth, length, lerp(1.5, 1, age), lerp(1.1, 1.7, age) * random.range(0.85, 1.15)),
        outline: FERN_FROND,
        side: () => side,
        width: 0.3 * length,
        columns: [-1, 0, 1],
        fold: (from) => -0.25 * from,
        normal: (point, face) => skyward(point).addScaledVector(face, 0.5),
        shade: (_, t) => hue(0.4 * age ** 6 + 0.12 * t, light * lerp(0.55, 1.15, t)),
      });
    }
    return [fronds];
  },
};

function addHead(heads: Builder, centre: Vector3, along: Vector3, side: Vector3, width: number, light: number): void {
  heads.card({
    curve: (t) => centre.clone().addScaledVector(along, t - 0.5),
    outline: SQUARE,
    side: () => side,
    width,
    columns: [-1, 1],
    normal: skyward,
    shade: () => hue(0, light),
  });
}

/** `size` is the width of a head. A spire is `tall` times as high, and a bloom has none. */
const flowers = (color: Vec3, paint: (random: Random) => Painting, size: number, tall = 0): Recipe => ({
  ...HERB,
  color,
  materials: (random) => [
    new Material({ name: 'stems', color: [0.08, 0.13, 0.035], roughness: 0.9, doubleSided: true }),
    leafMaterial(paint(random), color, 0.9),
  ],
  grow(random) {
    const [stems, heads] = [new Builder(), new Builder()];
    for (let i = 0; i < (tall > 0 ? 8 : 12); i++) {
      const azimuth = i * GOLDEN_ANGLE + random.range(-0.5, 0.5);
      const from = heading(azimuth).multiplyScalar(random.range(0.03, 0.24)).setY(ROOTED);
      const curve: Curve = arch(from, azimuth, random.range(0.33, 0.55), random.range(1.4, 1.6), 0.35);
      const side = heading(random.range(0, TURN));
      const shade = (_: Vector3, t: number): Vec3 => hue(0, lerp(0.6, 1.1, t));
      stems.card({ curve, outline: STEM, side: () => side, width: 0.009, columns: [-1, 1], normal: skyward, shade });
      const [width, light] = [size * random.range(0.75, 1.15), random.range(0.85, 1)];
      const across = side.clone().cross(UP);
      if (tall > 0) {
        for (const way of [side, across]) addHead(heads, curve(1), UP.clone().setY(tall * width), way, width, light);
      } else {
        addHead(heads, curve(1), across.setY(random.range(0.3, 1.3)).setLength(width), side, width, light);
      }
    }
    return [stems, heads];
  },
});

/** Daisies, buttercups, lupins and poppies. */
export const FLOWERS = [
  flowers([0.8, 0.8, 0.76], (random) => paintBloom(random, 16, [0.95, 0.72, 0.1]), 0.058),
  flowers([0.8, 0.58, 0.02], (random) => paintBloom(random, 5, [0.8, 0.75, 0.3]), 0.042),
  flowers([0.22, 0.15, 0.42], paintSpire, 0.065, 3.4),
  flowers([0.62, 0.03, 0.015], (random) => paintBloom(random, 4, [0.15, 0.15, 0.15]), 0.065),
];
