// Two flocks that wheel over the harbour.
import { type Engine, Random, type Vec3 } from 'cyclorama';
import { Walkable } from 'cyclorama/physics';
import { between, type Finish, finish, Mason } from './mason.ts';

const FEATHERS = finish('canvas', '#e8e6e0');
/** Their middles, and radians a second. */
// biome-ignore format: a table
const FLOCKS: [Vec3, number][] = [[[-72, 19, -8], 0.3], [[-25, 30, -70], 0.22]];

/** It flies along -Z. */
function gull(mason: Mason, lift: number): void {
  const pointAt = (u: number, v: number): Vec3 => {
    const out = Math.abs(2 * u - 1);
    return [1.7 * (u - 0.5), lift * Math.sin(2.2 * out), 0.3 * (out - 0.4) ** 2 + (0.5 - v) * 0.26 * (1 - out ** 3)];
  };
  const vary = (u: number): Finish => {
    const out = Math.abs(2 * u - 1);
    return { ...FEATHERS, color: between(FEATHERS.color, [0.04, 0.04, 0.04], out ** 2), life: 0.6 * out };
  };
  mason.sheet(6, 1, pointAt, FEATHERS, { both: true, vary });
  // biome-ignore format: one shape a line
  mason.tube([[0, 0, -0.28], [0, 0, -0.05], [0, 0, 0.4]], (t) => 0.08 * Math.sin(Math.PI * t), FEATHERS);
}

export function releaseGulls(engine: Engine): void {
  const random = new Random('gulls');
  for (const [position, rate] of FLOCKS) {
    const flock = Mason.build(
      engine.world.spawn({ name: 'gulls', position }, Walkable({ enabled: false })),
      (mason) => {
        for (let i = 0; i < 7; i++) {
          const place: Vec3 = [random.range(10, 24), random.range(-5, 7), 0];
          mason.at([0, 0, 0], random.range(0, 4), () =>
            mason.at(place, [0, 0, random.range(0.1, 0.6)], () => gull(mason, random.range(0.05, 0.35))),
          );
        }
      },
    );
    engine.on(
      'update',
      ({ time }) => flock.alive && flock.setRotation(0, Math.sin((rate * time) / 2), 0, Math.cos((rate * time) / 2)),
    );
  }
}
