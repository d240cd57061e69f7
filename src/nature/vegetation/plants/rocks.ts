import { MathUtils, Vector3 } from 'three';
import type { Vec3 } from '../../../core/math.ts';
import type { Random } from '../../../core/random.ts';
import { Builder, GOLDEN_ANGLE, heading, steps } from './builder.ts';
import { type Recipe, tintFor } from './recipe.ts';
import { surfaceMaterial } from './surfaces.ts';

const { lerp, smoothstep } = MathUtils;
const FACES = 15;
const CELLS = 5;
const RADII = new Vector3(0.85, 0.62, 0.72);
/** Of its middle, which leaves a third of it buried. */
const LIFT = 0.18;

/** The point of a stone in each direction: the inside of some planes, with its edges worn off. */
function stoneOf(random: Random, sharpness: number): (way: Vector3) => Vector3 {
  const planes = Array.from({ length: FACES }, (_, i) => {
    const rise = Math.asin(((2 * i + 1) / FACES - 1) * 0.98) + random.range(-0.25, 0.25);
    return heading(i * GOLDEN_ANGLE + random.range(-0.5, 0.5), rise).divideScalar(random.range(0.68, 1));
  });
  return (way) => {
    const unit = way.clone().normalize();
    const sum = planes.reduce((all, plane) => all + Math.max(plane.dot(unit), 0) ** sharpness, 1);
    return unit.multiplyScalar(sum ** (-1 / sharpness) * 1.08).multiply(RADII);
  };
}

function grow(random: Random, sharpness: number): Builder[] {
  const stone = new Builder();
  const pointAt = stoneOf(random, sharpness);
  for (let face = 0; face < 6; face++) {
    const out = new Vector3().setComponent(face % 3, face < 3 ? 1 : -1);
    const right = new Vector3().setComponent((face + 1) % 3, 1);
    const up = out.clone().cross(right);
    const [left, top] = [random.next(), random.next()];
    const on = (u: number, v: number): Vector3 =>
      pointAt(
        out
          .clone()
          .addScaledVector(right, Math.tan(((u - 0.5) * Math.PI) / 2))
          .addScaledVector(up, Math.tan(((v - 0.5) * Math.PI) / 2)),
      );
    const vertexAt = (u: number, v: number): number => {
      const point = on(u, v);
      const normal = on(u + 0.001, v)
        .sub(point)
        .cross(on(u, v + 0.001).sub(point));
      point.y += LIFT;
      const damp = 1 - smoothstep(point.y + 0.1 * Math.sin(5 * point.x + 3 * point.z), 0, 0.35);
      const shade: Vec3 = [lerp(1, 0.5, damp), lerp(1, 0.56, damp), lerp(1, 0.36, damp)];
      return stone.vertex(point, normal, left + u, top - v, shade);
    };
    stone.sheet(steps(CELLS).map((v) => steps(CELLS).map((u) => vertexAt(u, v))));
  }
  return [stone];
}

const rock = (color: Vec3, sharpness: number): Recipe => ({
  color,
  trunk: { radius: 0.62, height: 0.7 },
  errors: [0],
  materials: (_, tint) => [surfaceMaterial('stone', tintFor(tint))],
  grow: (random) => grow(random, sharpness),
});

/** Broken, and worn by water. */
export const ROCKS = [rock([0.2, 0.195, 0.18], 36), rock([0.24, 0.21, 0.17], 9)];
