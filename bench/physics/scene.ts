import { seededRandom, type Vec3 } from '../stages/setting.ts';

export const FRICTION = 0.5;
export const STEP = 1 / 60;
/** The floor is a box whose top is at 0. */
export const FLOOR: Vec3 = [400, 2, 400];
const GAP = 1.5;

export interface Pile {
  side: number;
  layers: number;
}

export interface Contender {
  /** One step, and then every pose written to `poses` as a position and a quaternion. */
  step(): void;
  readonly poses: Float64Array;
  readonly threads: number;
}

export type Make = (places: readonly Vec3[], threads: number) => Promise<Contender>;

/** The centres of unit boxes. Odd layers are offset by half a gap, so that the pile interlocks. */
export function placesOf({ side, layers }: Pile): Vec3[] {
  const random = seededRandom();
  return Array.from({ length: side * side * layers }, (_, i): Vec3 => {
    const layer = Math.floor(i / side ** 2);
    const across = (cell: number): number => (cell - side / 2 + (layer % 2) / 2) * GAP + random(-0.225, 0.225);
    return [across(i % side), 1 + layer * GAP, across(Math.floor(i / side) % side)];
  });
}
