// The shape of a bolt.
import { Vector3 } from 'three';
import { Random } from '../../core/random.ts';

export interface Twig {
  readonly from: Vector3;
  readonly to: Vector3;
  /** 1 in the main channel. */
  readonly strength: number;
}

export const MOST_TWIGS = 768;

/** A channel from a cloud at some height down to the origin, with branches that end in the air. */
export function boltOf(seed: number, height: number): Twig[] {
  const random = new Random(seed);
  const twigs: Twig[] = [];
  const astray = (length: number): Vector3 =>
    new Vector3(random.range(-1, 1), random.range(-0.4, 0.4), random.range(-1, 1)).multiplyScalar(length);
  const forks: [Vector3, Vector3, number, number][] = [];
  const split = (from: Vector3, to: Vector3, strength: number, times: number): void => {
    if (times === 0) {
      twigs.push({ from, to, strength });
      return;
    }
    const length = from.distanceTo(to);
    const middle = from
      .clone()
      .lerp(to, random.range(0.4, 0.6))
      .add(astray(0.17 * length));
    if (times > 2 && strength > 0.12 && random.next() < (times > 4 ? 0.9 : 0.35)) {
      const end = middle
        .clone()
        .addScaledVector(to.clone().sub(from), 0.45)
        .add(astray(0.5 * length));
      forks.push([
        middle,
        end.setY(Math.max(end.y, 0.4 * middle.y)),
        strength * random.range(0.2, 0.4),
        Math.min(times - 1, 5),
      ]);
    }
    split(from, middle, strength, times - 1);
    split(middle, to, strength, times - 1);
  };
  forks.push([astray(0.2 * height).setY(height), new Vector3(), 1, 7]);
  for (const fork of forks) if (twigs.length + 2 ** fork[3] <= MOST_TWIGS) split(...fork);
  return twigs;
}
